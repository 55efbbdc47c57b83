"""What NX-OS sends to syslog when its config changes."""

from platforms.change_messages import CONFIGURED_BY, ChangeMessages

FEATURE = ChangeMessages(done=(rf"%VSHD-5-VSHD_SYSLOG_CONFIG_I: {CONFIGURED_BY}",))
