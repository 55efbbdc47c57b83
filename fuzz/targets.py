"""What is fuzzed. A target may refuse its text with a `NetkeelError`; any other exception is a finding."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import typer

import platforms
from collectors.declarations import read_declarations
from collectors.feeds.files import read_feed
from collectors.inventory import read_records
from collectors.plant.files import read_plant_files
from collectors.policy import read_policy
from collectors.rule_files import read_rule_file
from collectors.sources.recognition import read_recognised
from collectors.syslog_frames import Frames, hosts_named
from collectors.variables import read_variables
from fuzz import seeds
from netkeel.cli.options import duration
from netkeel.cli.times import parse_time
from netkeel.usecases.investigate.pipes import read_pipeline
from netkeel.usecases.jobs.timing import next_match
from netkeel.usecases.select import is_selected
from netmodel.asset import Asset
from netmodel.capture import Completeness, Config, Output
from netmodel.errors import NetkeelError
from netmodel.records import RecordKind
from platforms.change_messages import ChangeMessages
from platforms.editing import merge, plan
from platforms.features import HardeningFeature, QosFeature, feature
from platforms.platform import Platform
from platforms.reading import Reading

_NOW = datetime(2030, 3, 31, 0, 30, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    read: Callable[[str], object]
    seeds: Sequence[str]
    weight: int = 1  # Its share of the runs.

    def run(self, text: str) -> None:
        with suppress(NetkeelError, typer.BadParameter):
            self.read(text)


def all_targets(scratch: Path) -> list[Target]:
    """Files are written to `scratch`."""
    of_platforms = [target for platform in seeds.lab_platforms() for target in _of_platform(platform)]
    return [*of_platforms, *_of_files(scratch), *_of_lines()]


def read_all_facts(platform: Platform, text: str) -> None:
    """As `read_facts` does, but without the net that turns a crash into an unknown."""
    reading = Reading(platform, Config(text, Completeness.VERIFIED))
    device = platform.read_device(reading)
    for part in (feature(platform, "qos", QosFeature), feature(platform, "hardening", HardeningFeature)):
        if part:
            part.read(reading, device)


def _of_platform(platform: Platform) -> Iterator[Target]:
    configs, outputs = seeds.configs(platform), seeds.outputs(platform)
    base = configs[0]
    yield Target(f"facts-{platform.id}", partial(read_all_facts, platform), configs, 12)
    yield Target(f"capture-{platform.id}", partial(_capture, platform), configs)
    yield Target(f"diff-{platform.id}", partial(platforms.diff, platform, base), [base], 2)
    yield Target(f"plan-{platform.id}", partial(plan, platform, base), [base], 2)
    yield Target(f"merge-{platform.id}", partial(merge, platform, base), seeds.snippets(platform), 4)
    for output, texts in outputs.items():
        yield Target(f"{output}-{platform.id}", partial(_output, platform, output), texts)


def _capture(platform: Platform, text: str) -> None:
    platforms.detect(text)
    platforms.redact(platform, text)
    platforms.extract(platform, text)


def _output(platform: Platform, output: Output, text: str) -> None:
    platforms.read_outputs(platform, {output: text})


def _of_files(scratch: Path) -> Iterator[Target]:
    def from_file(read: Callable[[Path], object], text: str) -> None:
        (path := scratch / "input.txt").write_text(text)
        read(path)

    def inventory(path: Path) -> None:
        read_recognised(path) or read_records(RecordKind.DEVICE, path)

    readers = {
        "devices": (inventory, seeds.inventories()),
        "links": (partial(read_records, RecordKind.LINK), [seeds.LINKS]),
        "feeds": (lambda path: read_feed(path, lambda _: True), seeds.FEEDS),
        "plant": (lambda path: read_plant_files([path]), [seeds.example("plant")]),
        "variables": (read_variables, seeds.VARIABLES),
    }
    for name, (read, texts) in readers.items():
        yield Target(name, partial(from_file, read), texts, 4 * len(texts))
    for name, read_text in {"lossless": read_declarations, "audits": read_policy, "own_rules": read_rule_file}.items():
        yield Target(name, partial(read_text, Path("input.yaml")), [seeds.example(name)], 6)


def _of_lines() -> Iterator[Target]:
    asset = Asset("ams-leaf1", "ams", "eos", "leaf")
    yield Target("syslog", _syslog, seeds.SYSLOG, 10)
    yield Target("selectors", lambda text: is_selected(asset, text.split()), ["ams-* site=[a-f]ms role=l?af tag="], 5)
    yield Target("times", lambda text: parse_time(text, _NOW), seeds.TIMES, 20)
    yield Target("durations", duration, ["15m", "3650 d"], 2)
    yield Target("cron", lambda text: next_match(text, "Europe/Amsterdam", _NOW), ["*/15 2-4,6 1 jan-jun mon"], 10)
    yield Target("pipes", _pipeline, ["show ip route | include up|down | grep -iv x | count"], 5)


def _pipeline(text: str) -> None:
    read_pipeline(text).filtered("Et1 up\nEt2 down\n")


def _syslog(text: str) -> None:
    frames, data = Frames(), text.encode()
    for frame in filter(None, [*frames.feed(data[:20]), *frames.feed(data[20:] + b"\n")]):
        hosts_named(message := frame.decode(errors="replace"))
        for platform in seeds.lab_platforms():
            if messages := feature(platform, "syslog", ChangeMessages):
                messages.read(message)
