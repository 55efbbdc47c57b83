"""What Junos sends to syslog when its config changes."""

from platforms.change_messages import USER, ChangeMessages

FEATURE = ChangeMessages(
    done=(r"\bUI_COMMIT_(?:COMPLETED|NOT_CONFIRMED)\b",),
    begun=(
        rf'\bUI_COMMIT \[junos@[0-9.]+ username="{USER}"',
        rf"\bUI_COMMIT\b.{{0,400}}?User '{USER}' requested 'commit",
    ),
)
