"""Takes the README's screenshots from the running demo: `make screenshots`."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from netkeel.usecases.back_up import back_up
from netkeel.usecases.run_demo import running_demo
from tests.netkeel.tui.driver import Driver

SIZE = (132, 38)
FONTS = '"DejaVu Sans Mono", Menlo, Consolas, monospace'


def self_contained(svg):
    """rich links to a font on the web."""
    svg = re.sub(r"\s*@font-face \{[^}]*\}", "", svg)
    svg = re.sub(r"<!--.*?-->", "", svg)
    return svg.replace("Fira Code, monospace", FONTS)


def scenes(console):
    """Yields each one's name when it is on the screen."""
    console.settle()
    yield "overview"
    console.press("ctrl+t")
    yield "overview-light"
    console.press("ctrl+t")
    console.open("topology")
    yield "map"
    console.open("trace", a="ams", b="fra")
    yield "trace"
    console.open("simulate", a="ams", b="fra")
    yield "simulate"
    console.open("compliance")
    yield "compliance"
    console.open("drift")
    yield "drift"
    console.open("compare", before="fra-leaf3@1", after="fra-leaf3@2")
    console.press("w n n")
    yield "compare"
    console.open("rollback", device="ams-leaf1", version=1)
    yield "rollback-plan"
    console.press("y")
    console.type("INC-4711")
    assert "Proof:" in console.press("enter")
    yield "rollback-proof"


def main(folder):
    folder.mkdir(exist_ok=True)
    with running_demo() as demo:
        back_up(demo.workspace)
        demo.approve_configs()
        demo.plant_faults()
        back_up(demo.workspace)
        console = Driver(replace(demo.workspace, actor="demo"), SIZE)
        for name in scenes(console):
            (folder / f"{name}.svg").write_text(self_contained(console.screenshot()), "utf-8")
        console.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
