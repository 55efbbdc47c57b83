"""What the console asks for first and most often. None of it reads a config."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from cmdb import census
from cmdb.journal import open_entries
from netkeel.usecases.leases import is_held
from netkeel.usecases.report_status import DEFAULT_MAX_AGE, State
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.people import Right

# They are audited, but leave every answer as it was.
_ONLY_LOGGED = ("refused", "login", "login.refused", "version.reveal")


@dataclass(frozen=True, slots=True)
class Census:
    by_site: Mapping[str | None, int]  # The largest first.
    troubles: Mapping[tuple[State, str], int]  # By state and cause, worst first. A device counts once.

    @property
    def devices(self) -> int:
        return sum(self.by_site.values())

    @property
    def healthy(self) -> int:
        return self.devices - sum(self.troubles.values())

    @property
    def by_state(self) -> Counter[State]:
        totals = Counter[State]()
        for (state, _), number in self.troubles.items():
            totals[state] += number
        return totals


@needs(Right.READ, per_site=True)
def take_census(workspace: Workspace) -> Census:
    """The totals of `report_status`, without reading each device."""
    with workspace.read() as store:
        interrupted = [entry.device for entry in open_entries(store) if not is_held(workspace, entry)]
        sites = census.devices_by_site(store)
        counted = census.backups_by_trouble(store, datetime.now(UTC) - DEFAULT_MAX_AGE, interrupted)
    troubles = {(State(state), str(cause)): number for state, cause, number in counted if state}
    return Census(
        dict(sorted(sites.items(), key=lambda site: (-site[1], site[0] or ""))),
        dict(sorted(troubles.items(), key=lambda one: (list(State).index(one[0][0]), -one[1], one[0][1]))),
    )


@needs(Right.READ, per_site=True)
def store_revision(workspace: Workspace) -> int:
    """Grows with every change to the store, whichever process made it."""
    with workspace.read() as store:
        return census.last_entry_number(store, _ONLY_LOGGED)


@needs(Right.READ, per_site=True)
def device_names(workspace: Workspace) -> list[str]:
    with workspace.read() as store:
        return census.names_in_service(store)
