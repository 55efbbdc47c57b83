"""Paints a laid-out map. The selected box's links are heavy as well as coloured."""

from collections.abc import Collection, Iterator, Sequence

from rich.cells import cell_len

from netkeel.reports.text import count
from netkeel.tui.drawing.atlas import Atlas
from netkeel.tui.drawing.canvas import HEAVY, LIGHT, Canvas, Point, Stroke
from netkeel.tui.drawing.layout import SKY, Frame, Lane, Layout, Track
from netkeel.tui.drawing.wiring import Box, Net


def paint(atlas: Atlas, layout: Layout, selected: Box | None) -> Canvas:
    canvas = Canvas()
    for frame in layout.frames:
        outline = Stroke()
        outline.rectangle(frame.left, layout.top, frame.right, layout.height - 1)
        canvas.draw(outline, "frame")
    outlines = {box: _outline(box, layout, HEAVY if box is selected else LIGHT) for box in layout.boxes}
    lit = []
    for net in layout.routes:
        stroke = Stroke()
        trace(stroke, layout, net, net.boxes, LIGHT)
        canvas.draw(stroke, "long-haul" if net.is_long_haul else "wire", dashed=net.is_partial)
        if selected in net.boxes:
            trace(stroke, layout, net, [selected, *_reached(net, selected)], HEAVY)
            lit.append(stroke)
        for box in net.boxes:
            _plug(outlines[box], stroke)
    for stroke in lit:
        canvas.draw(stroke, "lit", heavy_only=True)
    for box in layout.boxes:
        _paint_box(canvas, atlas, layout, box, outlines[box], selected)
    for frame in layout.frames:
        _label(canvas, frame.left + 1, frame.right, layout.top, _titles(frame), "title", centred=False)
    for net, route in layout.routes.items():
        if net.is_long_haul:
            links, long, fast = atlas.describe(net.links)
            labels = f"{links} · {long} · {fast}", f"{long} · {fast}", fast
            (left, right), y = route[SKY].span, route[SKY].y
            if not _label(canvas, left, right, y, labels[:2], "label", centred=True):
                _label_beside(canvas, right + 2, layout.width, y, labels)
    return canvas


def _reached(net: Net, box: Box) -> list[Box]:
    others = [*(net.far if box in net.near else ()), *(net.near if box in net.far else ())]
    return [other for other in others if other in box.peers]


def _outline(box: Box, layout: Layout, weight: int) -> Stroke:
    outline = Stroke()
    if layout.box_height > 1:
        outline.rectangle(box.x, box.y, box.x + box.width - 1, box.y + layout.box_height - 1, weight)
    return outline


def _plug(outline: Stroke, wire: Stroke) -> None:
    for point in outline.arms.keys() & wire.arms.keys():
        outline.arms[point] = list(map(max, outline.arms[point], wire.arms[point]))


def trace(stroke: Stroke, layout: Layout, net: Net, boxes: Collection[Box], weight: int) -> None:
    if net.is_short:
        a, b = net.boxes
        middle = a.y + layout.box_height // 2
        stroke.line((a.x + a.width - 1, middle), (b.x, middle), weight)
    lanes: dict[Lane, Point] = {}
    for track in layout.routes[net].values():
        columns = []
        for end, x, y in _pins(track, layout, boxes):
            columns.append(x)
            start = lanes.setdefault(end, (x, track.y)) if isinstance(end, Lane) else (x, y)
            stroke.line(start, (x, track.y), weight)
        if columns:
            stroke.line((min(columns), track.y), (max(columns), track.y), weight)


def _pins(track: Track, layout: Layout, boxes: Collection[Box]) -> Iterator[tuple[Box | Lane, int, int]]:
    for side, depth in ((track.above, layout.box_height - 1), (track.below, 0)):
        for end, x in side.items():
            if isinstance(end, Lane):
                if not end.beyond.isdisjoint(boxes) and not end.beyond.issuperset(boxes):
                    yield end, x, track.y
            elif end in boxes:
                yield end, x, end.y + depth


def _paint_box(canvas: Canvas, atlas: Atlas, layout: Layout, box: Box, outline: Stroke, selected: Box | None) -> None:
    caption, state = atlas.caption(box.group), atlas.state(box.group).word
    canvas.draw(outline, "lit" if selected and (box is selected or box in selected.peers) else "box")
    y, spare = box.y + layout.box_height // 2, box.width - 2 - cell_len(caption)
    face = "selected" if box is selected else "name" if outline.arms else "chip"
    if not outline.arms:
        left, right = "▶◀" if box is selected else "  "
        canvas.write(box.x, y, left, face)
        canvas.write(box.x + box.width - 1, y, right, face)
    x = canvas.write(box.x + 1, y, " " * (spare // 2), face)
    x = canvas.write(x, y, caption[0], face if box is selected else f"{face} {state}")
    canvas.write(x, y, caption[1:] + " " * (spare - spare // 2), face)


def _titles(frame: Frame) -> tuple[str, ...]:
    title, switches = frame.site.title, sum(len(tier.devices) for tier in frame.site.tiers)
    return f"{title} · {count(switches, 'switch', 'switches')}", title, *(f"{title[:most]}…" for most in (16, 8, 3))


def _label(canvas: Canvas, left: int, right: int, y: int, texts: Sequence[str], ink: str, *, centred: bool) -> bool:
    """Writes the first of the texts that fits on the line without hiding a crossing."""
    is_plain = [canvas.character(x, y) in "─━╌" for x in range(left, right)]
    for text in texts:
        width = cell_len(text) + 2
        starts = [at for at in range(len(is_plain) - width + 1) if all(is_plain[at : at + width])]
        # A title stays by its corner, where it is looked for, if a shorter one fits there.
        if starts and (centred or starts[0] == 0 or text != texts[0]):
            middle = (len(is_plain) - width) // 2
            canvas.write(
                left + (min(starts, key=lambda at: abs(at - middle)) if centred else starts[0]), y, f" {text} ", ink
            )
            return True
    return False


def _label_beside(canvas: Canvas, left: int, right: int, y: int, texts: Sequence[str]) -> None:
    room = next((x for x in range(left, right) if canvas.character(x, y) != " "), right) - left
    canvas.write(left, y, next((text for text in texts if cell_len(text) < room), ""), "label")
