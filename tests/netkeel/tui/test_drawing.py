import re
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from fabric_model import Fabric, Node
from netkeel.tui.drawing.atlas import Atlas, State
from netkeel.tui.drawing.canvas import HEAVY, LIGHT, Canvas, Stroke
from netkeel.tui.drawing.layout import MOST_LONG_HAULS, lay_out
from netkeel.tui.drawing.painting import paint, trace
from netkeel.tui.drawing.plot import draw_plot
from netmodel.asset import Asset
from netmodel.link import Endpoint, Link
from netmodel.source import Unread


def atlas_of(names, cables):
    """A name is SITE-ROLE and a number."""
    unread = Unread("not read")
    nodes = {name: Node(Asset(name, site=name.partition("-")[0]), unread, unread) for name in names}
    links = [Link(Endpoint(a, f"e{n}"), Endpoint(b, f"e{n}"), speed_gbps=400) for n, (a, b) in enumerate(cables)]
    return Atlas(Fabric(nodes, tuple(links)), ())


def drawn(atlas, room, chosen=(), selected=None):
    anchors = {atlas.tier_of(selected): selected} if selected else None
    layout = lay_out(atlas.sites, atlas.links, atlas.caption, room, dict.fromkeys(chosen, True), anchors=anchors)
    return layout, lines_of(paint(atlas, layout, layout.box_of.get(selected)), layout.width, layout.height)


def lines_of(canvas, width, height):
    return ["".join(text for text, _ in canvas.runs(y, 0, width)) for y in range(height)]


def pods(site, count, leaves):
    tops, names, cables = [f"{site}-superspine{n}" for n in (1, 2)], [], []
    for pod in range(1, count + 1):
        spines = [f"{site}-pod{pod}-spine{n}" for n in (1, 2)]
        below = [f"{site}-pod{pod}-leaf{n}" for n in range(1, leaves + 1)]
        names += [*spines, *below]
        cables += [*product(tops, spines), *product(spines, below)]
    return [*tops, *names], cables


NAMES = [f"{site}-{role}{n}" for site in "abc" for role in ("border", "spine", "leaf", "oob") for n in (1, 2, 3)]


@settings(max_examples=20, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=50), st.sampled_from((79, 200)))
def test_the_lines_of_any_cabling_tell_the_truth(cables, width):
    layout, _ = drawn(atlas_of(NAMES, cables), (width, 60))
    joined = {frozenset(map(layout.box_of.get, cable)) for cable in cables}
    inside = {(x, box.y + 1) for box in layout.boxes for x in range(box.x + 1, box.x + box.width - 1)}
    strokes = []
    for net in layout.routes:
        assert net.is_partial or all({a, b} in joined for a, b in product(net.near, net.far))
        trace(stroke := Stroke(), layout, net, net.boxes, LIGHT)
        assert inside.isdisjoint(stroke.arms)
        strokes.append(stroke.arms)
    for one, other in combinations(strokes, 2):
        for cell in one.keys() & other.keys():
            assert sorted((one[cell], other[cell])) == [[0, 1, 0, 1], [1, 0, 1, 0]], "lines may only cross"
    if not layout.undrawn_long_hauls:
        assert sum(len(net.links) for net in layout.routes) == sum(
            layout.box_of[a] is not layout.box_of[b] for a, b in cables
        )


def test_five_hundred_switches_fit_a_small_terminal_and_open_by_pod():
    (west, inner_west), (east, inner_east) = pods("ams", 8, 30), pods("fra", 8, 30)
    atlas = atlas_of([*west, *east], [*inner_west, *inner_east, (west[0], east[0])])
    layout, lines = drawn(atlas, (79, 14))
    assert (len(atlas.switches), layout.width <= 79, layout.height <= 14) == (516, True, True)
    assert "pod*-leaf* [240]" in "".join(lines)
    assert "400 Gb/s" in lines[0]

    leaves = atlas.sites[0].tiers[-1]
    assert [part.label for part in leaves.parts] == [f"pod{n}-leaf1…30" for n in range(1, 9)]
    layout, lines = drawn(atlas, (79, 14), atlas.switches["ams-pod3-leaf17"].ancestors(), "ams-pod3-leaf17")
    assert re.search(r"more \[\d+\].*┃\? pod3-leaf17┃.*more \[\d+\]", lines[-3][:79])
    assert layout.frames[0].right < 79
    assert layout.box_of.keys() == atlas.switches.keys()


def test_only_the_selected_switchs_links_are_heavy():
    names = ["a-spine1", "a-spine2", "a-leaf1", "a-leaf2"]
    _, lines = drawn(atlas_of(names, product(names[:2], names[2:])), (34, 5), selected="a-leaf1")
    spines, wires, leaves = lines[1:-1]
    assert "▶? leaf1◀" in leaves
    assert [wires[spines.index(name) + 2] for name in ("spine1", "spine2")] == ["┣", "┩"]


def test_the_long_hauls_of_many_sites_are_counted_where_they_are_not_drawn():
    names = [f"s{n}-border1" for n in range(12)]
    atlas = atlas_of(names, combinations(names, 2))
    layout = lay_out(atlas.sites, atlas.links, atlas.caption, (79, 14), {}, focus=11)
    assert (len(layout.routes), layout.undrawn_long_hauls) == (MOST_LONG_HAULS, 66 - MOST_LONG_HAULS)
    assert all(11 in net.sites for net in layout.routes)


def test_an_unread_switch_is_never_clear_and_its_name_stays_text():
    atlas = atlas_of(["東京-\x1b[31m葉1", "東京-[b]葉2"], [])
    _, lines = drawn(atlas, (60, 20))
    assert set(atlas.states.values()) == {State.UNKNOWN}
    assert "? ^[[31m葉1" in "".join(lines)
    assert len(set(map(cell_len, lines))) == 1


def test_lines_join_within_a_stroke_and_cross_between_strokes():
    canvas, one, other = Canvas(), Stroke(), Stroke()
    one.line((0, 1), (4, 1))
    one.line((1, 0), (1, 1), HEAVY)
    other.line((3, 0), (3, 2))
    canvas.draw(other, "")
    canvas.draw(one, "")
    assert lines_of(canvas, 5, 2)[1] == "╶┸─│╴"


@pytest.mark.parametrize("width", [30, 200])
def test_a_plot_has_its_units_and_keeps_a_spike(width):
    spike = [0.0] * 400
    spike[201] = 380
    lines = lines_of(draw_plot([spike, [100.0] * 400], "{:g} Gb/s".format, 8.3, width, 10), width, 10)
    assert lines[0].startswith(" 400 Gb/s┤")
    assert lines[0][10:].strip().strip("⠀")
    assert lines[8].startswith("   0 Gb/s┼")
    assert " ms" in lines[9]
    assert "B" in lines[6] + lines[5]
