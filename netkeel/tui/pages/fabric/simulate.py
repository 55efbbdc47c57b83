"""An incast or a link failure on one path, as plots over time."""

import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Vertical, VerticalScroll
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Static

from netkeel.reports.text import count, plain
from netkeel.tui.dialogs import Field
from netkeel.tui.drawing.canvas import Canvas
from netkeel.tui.drawing.plot import PENS, draw_plot, tag
from netkeel.tui.inks import PEN_COLOURS, inked_line
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.fabric.ends import Ends, end_fields, ends_of, places_in
from netkeel.tui.panels import entitle, stacked
from netkeel.tui.work import Task
from netmodel.errors import BadInput

if TYPE_CHECKING:
    from netkeel.reports.simulation import Plot
    from netkeel.usecases.simulation.traffic import Simulated, Traffic


class _Curves(Widget):
    def __init__(self, plot: "Plot", end_ms: float) -> None:
        super().__init__()
        self._plot, self._end_ms, self._canvas = plot, end_ms, Canvas()

    def on_resize(self) -> None:
        lines = [series.tolist() for series in self._plot.lines.values()]
        self._canvas = draw_plot(lines, self._plot.spell, self._end_ms, *self.size)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return inked_line(self, self._canvas, y, 0, self.size.width)


def _chart(plot: "Plot", end_ms: float) -> Widget:
    keys = (
        Text.assemble(
            (f"{tag(n)} ", f"bold {PEN_COLOURS[n % PENS]}"), plain(name), (f" {plot.spell(float(one.max()))}", "dim")
        )
        for n, (name, one) in enumerate(plot.lines.items())
    )
    chart = Vertical(_Curves(plot, end_ms), Static(Text("  ").join(keys)), classes="framed")
    entitle(chart, plot.title, "the key gives each peak")
    return chart


class SimulatePage(Page):
    NAME, TITLE, SECTION, ORDER = "simulate", "Simulate", Section.FABRIC, 40
    HELP = (
        "An incast or a link failure on one path: throughput, buffers, pauses, ECN marks and drops over time. "
        "It is a fluid model, not a measurement. What it assumes is listed under the plots."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    SimulatePage > VerticalScroll { scrollbar-size-vertical: 1; }
    SimulatePage Grid { height: auto; grid-size: 1; grid-rows: auto; }
    .-wide SimulatePage Grid { grid-size: 2; }
    SimulatePage Grid > Vertical { height: auto; padding: 0 1; }
    .-wide SimulatePage Grid Static { min-height: 2; }
    SimulatePage _Curves { height: 8; }
    .-wide SimulatePage _Curves { height: 14; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "edit", "Scenario", tooltip="Change the ends, the senders or what fails"),
        Binding("t", "trace", "Trace", tooltip="Trace this path hop by hop"),
    ]

    def compose(self) -> ComposeResult:
        self._summary, self._notes = (Static(classes="summary", markup=False) for _ in range(2))
        self._charts = Grid()
        self._ends, self._places = Ends("", ""), list[str]()
        yield VerticalScroll(self._summary, self._charts, self._notes)

    def load(self) -> None:
        given = self.arguments
        if not self._charts.children:
            self._summary.update(plain("Simulating…", "dim"))
        self.work("Simulating", lambda task: self._simulate(task, given), self._fill, self._fail)
        self.work("", lambda task: places_in(self.shared), self._keep_places, lambda _: None, group="places")

    def arrive(self) -> None:
        self._clear()

    def action_edit(self) -> None:
        was = self.arguments.get
        fields = [
            *end_fields(self._ends, self._places),
            Field("senders", "Senders", was("senders", ""), "8, or with a failure enough to fill the path"),
            Field("drain", "Receivers take, %", was("drain", ""), "100; at 0 they have stalled"),
            Field("fail", "Link that fails", was("fail", ""), "SWITCH:PORT, in place of an incast"),
            Field("dcqcn", "Senders heed ECN", was("dcqcn", "yes"), choices=("yes", "no")),
            Field("duration", "Duration, ms", was("duration", ""), "ten round trips"),
        ]
        self.ask("Simulate", fields, then=self._run, verb="Run")

    def action_trace(self) -> None:
        self.open("trace", source=self._ends.source, target=self._ends.target)

    def _keep_places(self, places: list[str]) -> None:
        self._places = places

    def _run(self, given: Mapping[str, str]) -> None:
        self.arguments, self._ends = given, Ends(given["source"], given["target"])
        self._clear()
        self.load()

    def _simulate(self, task: Task, given: Mapping[str, Any]) -> tuple[Ends, "Simulated", str | None]:
        from netkeel.usecases.simulation.traffic import run_traffic

        choices = ends_of(self.shared, given)
        if "a" in given and given.get("source"):  # The ends only stand for their sites.
            choices += ends_of(self.shared, {"a": given["a"], "b": given["b"]})
        task.tell(lambda: setattr(self, "_ends", choices[0]))  # The form starts from them, even if no run works.
        traffic, errors = _traffic(given), list[BadInput]()
        for ends in choices:  # A path that lacks a length or a speed cannot be simulated, where the next may be.
            try:
                simulated = run_traffic(self.shared.survey(), ends.source, ends.target, traffic)
            except BadInput as error:
                errors.append(error)
            else:
                is_other = errors and given.get("source")
                return ends, simulated, f"This is not the path asked for. {errors[0].message}" if is_other else None
        raise errors[0]

    def _clear(self) -> None:
        self._charts.remove_children()
        self._summary.update(plain("Simulating…", "dim"))
        self._notes.update("")

    def _fail(self, reason: str) -> None:
        self._clear()
        self._summary.update(Text.assemble(mark("unknown"), "  ", plain(reason)))
        self._notes.update(plain("" if "Press e" in reason else "Press e to try another path or scenario.", "dim"))

    def _fill(self, found: tuple[Ends, "Simulated", str | None]) -> None:
        from netkeel.reports.simulation import LIMITS, plots

        self._ends, simulated, caution = found
        drawn, end_ms = plots(simulated), float(simulated.outcome.time_us[-1]) / 1000
        self._clear()
        self._summary.update(stacked(*_verdict(simulated), *([mark(caution, Tone.WARN)] if caution else [])))
        self._charts.mount_all(_chart(plot, end_ms) for plot in drawn if plot.lines)
        flat = (plain(f"{plot.title}: none in this run.") for plot in drawn if not plot.lines)
        assumed = (plain(f"assumed: {assumption}", "dim") for assumption in (*simulated.assumptions, LIMITS))
        self._notes.update(stacked(*flat, *(mark(doubt, Tone.UNKNOWN) for doubt in simulated.doubts), *assumed))


def _verdict(simulated: "Simulated") -> Iterator[RenderableType]:
    from netkeel.reports.simulation import summary

    yield Text.assemble(plain(f"{simulated.title}  ", "bold"), mark(simulated.status))
    yield plain(summary(simulated))
    if simulated.doubts:
        yield mark(f"{count(len(simulated.doubts), 'doubt')} about this run, under the plots.", Tone.UNKNOWN)


def _traffic(given: Mapping[str, Any]) -> "Traffic":
    from netkeel.usecases.simulation.traffic import Traffic

    def number(key: str, least: float, most: float) -> float | None:
        if not (text := given.get(key)):
            return None
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise BadInput(f"The {key} must be from {least:g} to {most:,g}, not {text}.")
        return value

    senders, drain, duration = number("senders", 1, 100_000), number("drain", 0, 100), number("duration", 0.05, 10_000)
    return Traffic(
        round(senders) if senders else None,
        100 if drain is None else drain,
        duration and duration * 1000,
        given.get("dcqcn") != "no",
        fail=given.get("fail") or None,
    )
