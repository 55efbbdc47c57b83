"""What EOS sends to syslog when its config changes."""

from platforms.change_messages import CONFIGURED_BY, USER, ChangeMessages

FEATURE = ChangeMessages(
    done=(
        rf"%SYS-5-CONFIG_I: {CONFIGURED_BY}",
        rf"%SYS-5-CONFIG_(?:SESSION_COMMIT|REPLACE)_SUCCESS:(?: User {USER})?",
    )
)
