"""What IOS XR sends to syslog when its config changes."""

from platforms.change_messages import USER, ChangeMessages

# Its CONFIG_I only says that someone left the configuration mode, with or without a commit.
FEATURE = ChangeMessages(done=(rf"%MGBL-CONFIG-6-DB_COMMIT ?: Configuration committed(?: by user '{USER}')?",))
