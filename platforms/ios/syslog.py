"""What IOS sends to syslog when its config changes."""

from platforms.change_messages import CONFIGURED_BY, USER, ChangeMessages

FEATURE = ChangeMessages(
    done=(
        rf"%(?:SYS|DMI)-5-CONFIG_I: .{{0,40}}?{CONFIGURED_BY}",
        r"%SYS-5-CONFIG_P: ",  # By a process of its own.
        # With `archive log config`, which also logs `enable` as a comment.
        rf"%PARSER-5-CFGLOG_LOGGEDCMD: User:(?:console|unknown user|{USER}) +logged command:(?!!)",
    )
)
