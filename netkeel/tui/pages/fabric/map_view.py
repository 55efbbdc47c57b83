"""The drawn map: a cursor that moves between boxes, and groups that open and fold."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from netkeel.reports.text import plain
from netkeel.tui.drawing.atlas import Atlas
from netkeel.tui.drawing.canvas import Canvas
from netkeel.tui.drawing.folding import Group
from netkeel.tui.drawing.layout import Layout, lay_out
from netkeel.tui.drawing.painting import paint
from netkeel.tui.drawing.wiring import Box
from netkeel.tui.inks import inked_line
from netkeel.tui.page import Page
from netkeel.tui.table import strip_of


class MapView(ScrollView, can_focus=True):
    DEFAULT_CSS = "MapView { height: 6; max-height: 72%; scrollbar-size: 1 1; background: $background; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", show=False),
        Binding("right,l", "step(1)", show=False),
        Binding("up,k", "climb(-1)", show=False),
        Binding("down,j", "climb(1)", show=False),
        Binding("enter", "choose", "Open", tooltip="Open the group, or the switch's page"),
        Binding("backspace,minus", "fold", "Fold", key_display="-", tooltip="Fold the switch into its group"),
        Binding("comma", "hop(-1)", "Previous site", show=False, tooltip="Go to the previous site"),
        Binding("full_stop", "hop(1)", "Next site", show=False, tooltip="Go to the next site"),
    ]

    def __init__(self, highlight: Callable[[], object], choose: Callable[[str], object]) -> None:
        super().__init__()
        self.atlas: Atlas | None = None
        self.plan: Layout | None = None
        self.selected: Box | None = None
        self._highlight, self._choose = highlight, choose
        self._chosen: dict[Group, bool] = {}
        self._anchors: dict[Group, str] = {}
        self._canvas, self._note = Canvas(), plain("Loading…", "dim")
        self._cursor = ""  # A switch in the selected box.

    def show(self, atlas: Atlas) -> None:
        """Groups stay open or folded if they still have the same switches."""
        was = {group.devices: is_open for group, is_open in self._chosen.items()}
        groups = {group for switch in atlas.switches.values() for group in switch.ancestors()} if was else ()
        self.atlas, self._chosen = atlas, {group: was[group.devices] for group in groups if group.devices in was}
        self._anchors = {atlas.tier_of(name): name for name in self._anchors.values() if name in atlas.switches}
        self._arrange(self._cursor if self._cursor in atlas.switches else next(iter(atlas.switches)))

    def fail(self, note: Text) -> None:
        self.atlas = self.plan = self.selected = None
        self._note, self.virtual_size = note, Size(0, 0)
        self.refresh()
        self._highlight()

    def reveal(self, name: str) -> None:
        """Folds again what was opened for another switch, so that a search does not leave the map wide open."""
        if self.atlas:
            self._chosen = dict.fromkeys(self.atlas.switches[name].ancestors(), True)
            self._arrange(name)

    def action_step(self, by: int) -> None:
        if self.plan and (here := self.selected):
            beside = [box for box in self.plan.boxes if (box.x - here.x) * by > 0]
            self._go(min(beside, key=lambda box: _steps(here, box), default=here))

    def action_climb(self, by: int) -> None:
        if self.plan and (here := self.selected):
            tier = [box for box in self.plan.boxes if (box.site, box.tier) == (here.site, here.tier + by)]
            self._go(min(tier, key=lambda box: (box not in here.peers, abs(box.centre - here.centre)), default=here))

    def action_hop(self, by: int) -> None:
        if self.plan and self.selected:
            site = (self.selected.site + by) % len(self.plan.frames)
            self._go(next(box for box in self.plan.boxes if box.site == site))

    def action_choose(self) -> None:
        if self.selected and (group := self.selected.group).parts:
            self._chosen |= dict.fromkeys((group, *group.ancestors()), True)
            self._arrange(group.devices[0])
        elif self.selected:
            self._choose(self._cursor)

    def action_fold(self) -> None:
        if self.selected and (parent := self.selected.group.parent):
            self._chosen = {
                group: is_open for group, is_open in self._chosen.items() if parent not in group.ancestors()
            }
            self._chosen[parent] = False
            self._arrange(self._cursor)

    def on_click(self, event: events.Click) -> None:
        """A click selects a box, and a click on the selected box opens it."""
        if self.plan and (offset := event.get_content_offset(self)):
            point = offset + self.scroll_offset
            box = next((box for box in self.plan.boxes if self._region(box).contains_point(point)), None)
            if box is self.selected:
                self.action_choose()
            elif box:
                self._go(box)

    def fit(self) -> None:
        self._arrange(self._cursor)

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        if self.plan:
            return inked_line(self, self._canvas, y + self.scroll_offset.y, self.scroll_offset.x, width)
        lines = self._note.wrap(self.app.console, max(1, width - 2))
        text = Text(" ") + lines[y] if y < len(lines) else Text()
        return strip_of(self, text, self.rich_style).adjust_cell_length(width, self.rich_style)

    def _go(self, box: Box) -> None:
        """Going to the rest of a tier slides that into view."""
        if not (self.plan and self.selected):
            return
        name = box.group.devices[-1 if box.group.is_rest and box.x < self.selected.x else 0]
        if box.group.is_rest or (self.plan.undrawn_long_hauls and box.site != self.selected.site):
            self._arrange(name)
        else:
            self._select(name)

    def _arrange(self, cursor: str) -> None:
        if not (atlas := self.atlas):
            return
        page = self.query_ancestor(Page).size
        room = page.width - 1, page.height * 72 // 100 - 1  # A column and a line are kept for scroll bars.
        self._anchors[atlas.tier_of(cursor)] = cursor
        self.plan = lay_out(
            atlas.sites, atlas.links, atlas.caption, room, self._chosen, atlas.site_of(cursor), self._anchors
        )
        self.virtual_size = Size(self.plan.width, self.plan.height)
        self.styles.height = self.plan.height + (self.plan.width > room[0])
        self._select(cursor)

    def _select(self, cursor: str) -> None:
        if self.atlas and self.plan:
            self._cursor, self.selected = cursor, self.plan.box_of[cursor]
            self._canvas = paint(self.atlas, self.plan, self.selected)
            self.refresh()
            self.call_after_refresh(self._follow)
            self._highlight()

    def _follow(self) -> None:
        if self.plan and (box := self.selected):
            frame = self.plan.frames[box.site]
            whole = Region(frame.left, box.y, frame.right + 1 - frame.left, 1)
            self.scroll_to_region(whole, animate=False, immediate=True, y_axis=False)
            above = box.y if box.tier == 0 and box.y + 4 < self.size.height else 2
            self.scroll_to_region(self._region(box).grow((above, 2, 1, 2)), animate=False, immediate=True)

    def _region(self, box: Box) -> Region:
        return Region(box.x, box.y, box.width, self.plan.box_height if self.plan else 1)


def _steps(here: Box, box: Box) -> tuple[bool, int, int, int]:
    """Along the tier first, and from its end to the nearest tier of the next site."""
    is_aside = box.site == here.site and box.tier != here.tier
    return is_aside, abs(box.site - here.site), abs(box.tier - here.tier), abs(box.x - here.x)
