"""What the fabric carries between sites, and the room that is left in it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, ClassVar

from rich.console import RenderableType
from textual.binding import Binding, BindingType

from netkeel.reports.planning.figures import rate, section
from netkeel.tui.dialogs import Field
from netkeel.tui.page import Section
from netkeel.tui.pages.fabric.planning import PlanningPage, share_bar

if TYPE_CHECKING:
    from netkeel.usecases.planning.estate import Estate


class CapacityPage(PlanningPage):
    NAME, TITLE, SECTION, ORDER = "capacity", "Capacity", Section.FABRIC, 60
    HELP = "The flow between sites, what the worst single failure leaves, and the ports, power and space that are free."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "maintenance", "Maintenance", tooltip="Take switches out first, as for maintenance"),
        Binding("a", "everything", "Each switch", tooltip="List each switch and rack, or only the sites"),
    ]

    _maintenance: tuple[str, ...] = ()
    _everything = False

    def load(self) -> None:
        self.report("Working out the capacity", self._parts)

    def action_everything(self) -> None:
        self._everything = not self._everything
        self.load()

    def action_maintenance(self) -> None:
        def take_out(answers: Mapping[str, str]) -> None:
            self._maintenance = tuple(answers["devices"].replace(",", " ").split())
            self.load()

        field = Field("devices", "Switches", " ".join(self._maintenance), "names, with spaces between; or none")
        self.ask("Capacity during maintenance", [field], "No switch is changed.", then=take_out, verb="Work out")

    def _parts(self, estate: "Estate") -> Iterator[RenderableType]:
        from netkeel.reports.planning.capacity import capacity_report
        from netkeel.usecases.planning.capacity import find_capacity

        out = self._maintenance
        found = self.shared.remember(("capacity", out), lambda: find_capacity(estate, out))
        rows = (
            (
                f"{one.a} <-> {one.b}",
                share_bar(worst.after_gbps, one.in_service_gbps),
                f"{rate(worst.after_gbps)} of {rate(one.in_service_gbps)}",
            )
            for one in found.site_capacity
            for worst in one.worst[:1]
            if not (one.lower_bound or worst.lower_bound)
        )
        yield from section("After the worst single failure", ("sites", "left", ""), rows)
        yield from capacity_report(found, everything=self._everything)
