"""What SONiC sends to syslog when its config changes."""

from platforms.change_messages import FRR_CHANGED, ChangeMessages, by_sudo

# It has no message for a change as such, but `config` needs sudo.
FEATURE = ChangeMessages(done=FRR_CHANGED, begun=(by_sudo(r"config (?!.{0,400}(?:--help|-[h?])$)\w"),))
