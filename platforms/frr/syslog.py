"""What FRR sends to syslog when its config changes."""

from platforms.change_messages import FRR_CHANGED, ChangeMessages

FEATURE = ChangeMessages(done=FRR_CHANGED)
