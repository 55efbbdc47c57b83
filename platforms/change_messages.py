"""How a platform tells syslog that its config was changed. Each folder's `syslog` module lists its messages."""

import re
from dataclasses import dataclass
from functools import cached_property

_READ_CHARACTERS = 1024
# Only what can be an account's name, since the text ends up in history.
USER = r"(?P<user>\w[\w.@\\/+-]{0,63})(?![\w.@\\/+-])"


@dataclass(frozen=True, slots=True)
class Announcement:
    user: str  # Empty where the message names nobody.
    is_early: bool  # It is sent as the change begins, so a backup at once would miss it.


@dataclass(frozen=True)
class ChangeMessages:
    """Patterns, searched for in order. Each may have a group named `user`."""

    done: tuple[str, ...] = ()
    begun: tuple[str, ...] = ()

    def read(self, message: str) -> Announcement | None:
        for pattern, is_early in self._compiled:
            if found := pattern.search(message, 0, _READ_CHARACTERS):
                return Announcement(found.groupdict().get("user") or "", is_early)
        return None

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], bool]]:
        return [(re.compile(one), early) for some, early in ((self.done, False), (self.begun, True)) for one in some]


def by_sudo(command: str) -> str:
    """sudo logs a command before it runs it. One that it refuses has its reason where the terminal would be."""
    header = r"^(?>.{0,200}?\bsudo\b)"
    return rf"{header}[^;]{{0,40}}?\s{USER} : (?:TTY|PWD)=.{{0,400}}?; COMMAND=(?:/[\w/]{{0,40}}/)?{command}"


# Cisco's and Arista's. With no login, the line's own name stands where the user's would.
CONFIGURED_BY = rf"Configured from \S{{1,200}}(?: by (?!(?:console|[av]ty[0-9]*|unknown|UnknownUser)(?: |$)){USER})?"
# FRR logs the first when vtysh has loaded a file, and the second under `log commands`. Neither names a user.
FRR_CHANGED = (r"\bConfiguration Read in Took\b", r"\bvty\[[0-9]+\]@\S{0,64}?\(config[\w-]{0,40}\)# ")
