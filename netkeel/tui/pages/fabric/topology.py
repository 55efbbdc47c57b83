"""The map, with the selected switch's links and troubles under it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from fabric_model import natural_key
from netkeel.reports.text import count, plain, table
from netkeel.tui.drawing.atlas import PACKS, Atlas, State
from netkeel.tui.drawing.wiring import Box
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page, Section
from netkeel.tui.pages.fabric.map_view import MapView
from netkeel.tui.panels import Panel, entitle
from netmodel.link import Link

_STYLES = {State.MISCABLED: "bold yellow", State.FAILING: "bold red", State.UNKNOWN: "magenta", State.CLEAR: "green"}
_MOST_TROUBLES, _MOST_LINKS = 8, 128


class TopologyPage(Page):
    NAME, TITLE, SECTION, ORDER = "topology", "Map", Section.FABRIC, 10
    HELP = (
        "The switches by site and tier, and the links between them. The selected box's links are heavy. A box with a "
        "count, such as [8], is a group and has the sign of its worst switch; going to `more` slides a long tier "
        "along. A dashed line stands for several links that do not join every box on it. The signs are those of the "
        "cabling and lossless checks: ≠ miscabled, ✗ failing, ? unknown, ✓ clear. Tiers are inferred from roles, "
        "names and cabling."
    )
    DEFAULT_CSS = """
    TopologyPage > .summary { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
    TopologyPage > Input { margin: 0 1; }
    TopologyPage > Panel { height: 1fr; }
    TopologyPage.-zoomed > MapView { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "find", "Find", tooltip="Find a switch by name as you type"),
        Binding("n", "next", "Next", tooltip="Go to the next match, or with no search the next switch in trouble"),
        Binding("t", "trace", "Trace", tooltip="Trace RoCE from this switch"),
        Binding("f", "fail", "Fail", tooltip="Show what the loss of this switch or group would do"),
        Binding("z", "zoom", "Zoom", show=False, tooltip="Give the list of links the whole page"),
        Binding("escape", "leave", show=False),
    ]

    def compose(self) -> ComposeResult:
        self._summary = Static(classes="summary", markup=False)
        self._input = Input(placeholder="Find a switch by name", compact=True)
        self._input.display = False
        self._map = MapView(self._describe, lambda name: self.open("device", device=name))
        self._detail, self._cautions = Panel(), tuple[str, ...]()
        yield from (self._summary, self._input, self._map, self._detail)

    def load(self) -> None:
        def read() -> tuple[Atlas, tuple[str, ...]]:
            from compliance_rules import run_rules
            from fabric_model.roce import prove
            from netkeel.usecases.check import NO_ROCE
            from netkeel.usecases.report_status import State as Backup
            from netkeel.usecases.report_status import report_status

            survey = self.shared.survey()
            cautions = survey.cautions if prove(survey.fabric).found else (NO_ROCE, *survey.cautions)
            groups = (one for one in report_status(self.workspace).groups if one.state in (Backup.FAILED, Backup.STALE))
            outdated = [
                (one.device, one.reason)
                for group in groups
                for one in group.devices
                if one.last_success or group.state is Backup.FAILED
            ]
            return Atlas(survey.fabric, run_rules(survey.fabric, PACKS), outdated), cautions

        self.work("Mapping", lambda task: self.shared.remember("atlas", read), self._fill, self._fail)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave":
            return self._input.display or self.has_class("-zoomed")
        return action not in ("find", "next", "trace", "fail", "zoom") or self._map.selected is not None

    def action_find(self) -> None:
        self.remove_class("-zoomed")
        self._input.display = True
        self.screen.set_focus(self._input)

    def action_leave(self) -> None:
        self.screen.set_focus(None)
        self.remove_class("-zoomed")
        self._input.value, self._input.display = "", False
        self.screen.set_focus(self._map)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.screen.set_focus(self._detail if self.has_class("-zoomed") else self._map)

    def action_next(self) -> None:
        if (atlas := self._map.atlas) and (box := self._map.selected):
            troubled = [name for name, state in atlas.states.items() if state is not State.CLEAR]
            names = atlas.find(self._input.value) if self._input.value.strip() else troubled
            here = None if box.group.parts else box.group.devices[0]
            if names:
                self._map.reveal(names[(names.index(here) + 1) % len(names) if here in names else 0])
            elif not self._input.value.strip():
                self.notify("The cabling and lossless checks mark no switch.")

    def action_trace(self) -> None:
        if self._map.selected:
            self.open("trace", source=self._map.selected.group.devices[0])

    def action_fail(self) -> None:
        if self._map.selected:
            self.open("aftermath", devices=self._map.selected.group.devices)

    def on_resize(self) -> None:
        self._map.fit()

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._map.atlas and event.value.strip() and (found := self._map.atlas.find(event.value)):
            self._map.reveal(found[0])
        self._summarize()

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self._map)
        self._input.display = bool(self._input.value)

    def _fill(self, found: tuple[Atlas, tuple[str, ...]]) -> None:
        atlas, self._cautions = found
        self._map.show(atlas)
        self.refresh_bindings()

    def _fail(self, reason: str) -> None:
        self._map.fail(Text.assemble(mark("unknown"), "  ", plain(reason)))
        self.refresh_bindings()

    def _summarize(self) -> None:
        atlas, plan, parts = self._map.atlas, self._map.plan, []
        if atlas and self._input.value.strip():
            found = len(atlas.find(self._input.value))
            parts = [plain(count(found, "match", "matches"), "bold") if found else mark("No switch matches", Tone.WARN)]
        elif atlas and plan:
            # "Clear" says nothing of hardening or CVEs, so the line begins with what it does cover.
            parts = [plain("Links, RoCE:", "bold"), _tally(atlas, list(atlas.switches))]
            if plan.undrawn_long_hauls:
                parts.append(mark(f"{plan.undrawn_long_hauls:,} long hauls hidden", Tone.WARN))
            if self._cautions:
                parts.append(mark(count(len(self._cautions), "caution"), Tone.WARN))
        self._summary.update(Text("  ").join(parts))

    def _describe(self) -> None:
        atlas, plan, box = self._map.atlas, self._map.plan, self._map.selected
        self._summarize()
        self._detail.display = box is not None
        if atlas and plan and box:
            names, asset = box.group.devices, atlas.fabric.nodes[box.group.devices[0]].asset
            about = " · ".join(filter(None, (asset.role, asset.platform, asset.model)))
            title = f"{count(len(names), 'switch', 'switches')}: {names[0]} to {names[-1]}" if names[1:] else names[0]
            entitle(self._detail, title, "Enter opens the group" if names[1:] else about)
            links = _bundles(atlas, box, plan.box_of) if names[1:] else _ports(atlas, names[0])
            cautions = (mark(caution, Tone.WARN) for caution in self._cautions)
            self._detail.show(*_troubles(atlas, names), *links, *cautions)


def _signed(state: State, text: str) -> Text:
    return plain(f"{state.value} {text}", _STYLES[state])


def _tally(atlas: Atlas, names: Sequence[str]) -> Text:
    return Text("  ").join(_signed(state, f"{n:,} {state.word}") for state, n in atlas.tally(names).items())


def _troubles(atlas: Atlas, names: Sequence[str]) -> Iterator[RenderableType]:
    if names[1:]:
        yield _tally(atlas, names)
    found = [(state, name, text) for name in names for state, text in atlas.troubles[name]]
    found.sort(key=lambda trouble: list(State).index(trouble[0]))
    for state, name, text in found[:_MOST_TROUBLES]:
        yield Text.assemble(_signed(state, name if names[1:] else state.word), "  ", plain(text))
    if found[_MOST_TROUBLES:]:
        yield plain(f"…and {len(found) - _MOST_TROUBLES:,} more, among the findings.", "dim")


def _ports(atlas: Atlas, name: str) -> Iterator[RenderableType]:
    def own_port(link: Link) -> str:
        return link.a.interface if link.a.device == name else link.b.interface

    rows, links = [], sorted(atlas.links_of[name], key=lambda link: natural_key(own_port(link)))
    for link in links[:_MOST_LINKS]:
        near, far = link.ends if link.a.device == name else link.ends[::-1]
        _, long, fast = (
            figure.replace("length unknown", "?").replace("speed unknown", "?") for figure in atlas.describe([link])
        )
        rows.append(
            (near.interface, _signed(atlas.states[far.device], far.device), far.interface, fast, long, link.sources[0])
        )
    yield (
        table(("port", "to", "its port", "speed", "length", "from"), rows)
        if rows
        else mark("No link to another switch is known.", Tone.UNKNOWN)
    )
    if links[_MOST_LINKS:]:
        yield plain(f"…and {len(links) - _MOST_LINKS:,} more, on the switch's page.", "dim")


def _bundles(atlas: Atlas, box: Box, box_of: dict[str, Box]) -> Iterator[RenderableType]:
    by_peer: defaultdict[Box, list[Link]] = defaultdict(list)
    for link in {id(link): link for name in box.group.devices for link in atlas.links_of[name]}.values():
        a, b = (box_of[end.device] for end in link.ends)
        by_peer[b if a is box else a].append(link)
    rows = [
        (
            atlas.sites[peer.site].title,
            "within the group" if peer is box else atlas.caption(peer.group),
            *atlas.describe(by_peer[peer]),
        )
        for peer in sorted(by_peer, key=lambda peer: peer.order)[:_MOST_LINKS]
    ]
    yield (
        table(("site", "to", "links", "length", "capacity"), rows) if rows else mark("No link is known.", Tone.UNKNOWN)
    )
