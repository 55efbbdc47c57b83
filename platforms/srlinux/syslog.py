"""What SR Linux sends to syslog when its config changes."""

from platforms.change_messages import USER, ChangeMessages

FEATURE = ChangeMessages(done=(rf"All changes have been committed successfully by user '?{USER}",))
