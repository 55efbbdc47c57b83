"""What Cumulus Linux sends to syslog when its config changes."""

from platforms.change_messages import FRR_CHANGED, ChangeMessages, by_sudo

FEATURE = ChangeMessages(
    done=FRR_CHANGED,
    begun=(by_sudo(r"(?:nv config apply|net commit|ifreload)\b"), r"\bnvued\b.{0,60}?INFO: apply_config\.py:"),
)
