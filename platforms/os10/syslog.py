"""What OS10 sends to syslog when its config changes."""

from platforms.change_messages import USER, ChangeMessages

# It has no message for a change as such. With `logging audit enable` it logs every command.
_RAN = rf"\bUser {USER} on \S+ (?:from \S+ )?used cmd: '"

FEATURE = ChangeMessages(
    done=(rf"{_RAN}(?:end|commit|write memory|copy \S+ running-configuration)' - (?:completed|success)",),
    begun=(rf"{_RAN}configure terminal' - (?:completed|success)",),
)
