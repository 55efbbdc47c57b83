"""Ranks the changes before an incident: those that turned a verdict, then those on the path, then the rest."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from cmdb.timeline import end_of
from fabric_model import Fabric, natural_key
from netkeel.usecases.investigate.changes import Change, list_changes
from netkeel.usecases.investigate.paths import find_place, path_between
from netkeel.usecases.investigate.replay import Replay, Stretch
from netkeel.usecases.rights import needs
from netkeel.usecases.survey_store import caution_about, survey_store
from netkeel.usecases.what_if import Key, Turned, key_of
from netkeel.usecases.workspace import Workspace
from netmodel.people import Right
from netmodel.source import Unread
from netmodel.verdict import Result, Severity, devices_concerned

_NOTHING = Turned((), (), ())
_WORDS = re.compile(r"[\w/.:-]*\w")


class Tier(StrEnum):
    """Most suspect first."""

    VERDICT = "turned-a-verdict"
    PATH = "on-the-path"
    REST = "elsewhere"


@dataclass(frozen=True, slots=True)
class Suspect:
    rank: int
    tier: Tier
    reasons: tuple[str, ...]
    turned: Turned
    change: Change


@dataclass(frozen=True, slots=True)
class Incident:
    at: datetime
    since: datetime
    between: tuple[str, str]
    path: tuple[str, ...]  # Before the changes or after them, since one may have moved it.
    suspects: tuple[Suspect, ...]
    proofs: int
    cautions: tuple[str, ...]
    has_path: bool  # Otherwise `path` holds only the ends.


@needs(Right.READ, per_site=True)
def rank_changes(
    workspace: Workspace, at: datetime, between: tuple[str, str], window: timedelta, most_proofs: int
) -> Incident:
    survey = survey_store(workspace, (), at)
    a, b = (find_place(survey.fabric, place) for place in between)
    listed = list_changes(workspace, (), at - window, at, seen_later=True)
    known = [change for change in listed.changes if not change.unknown]
    # An end that is a device counts as on the path even when no path is found.
    path = {place.devices[0]: {place.port} if place.port else set() for place in (a, b) if not place.is_site}
    has_path = []

    def follow(fabric: Fabric) -> None:
        has_path.append(bool(found := path_between(fabric, a, b)))
        for device, ports in found.items():
            path.setdefault(device, set()).update(ports)

    replay = Replay(workspace, survey, at, known)
    stretches = replay.run(most_proofs, follow)
    judge = _Judge(at, path, {key_of(result) for result in replay.failing_at_incident()})
    judged = [judge.weigh(known[index], stretch) for stretch in stretches for index in stretch.changes]
    judged += [judge.weigh(change, None) for change in listed.changes if change.unknown]
    ranked = (suspect for _, suspect in sorted(judged, key=lambda pair: pair[0]))
    unread = [name for name, node in survey.fabric.nodes.items() if isinstance(node.facts, Unread)]
    cautions = [*survey.cautions, *listed.cautions, *caution_about(unread, "No verdict can turn, for want of facts")]
    cautions += caution_about(sorted(replay.left_out), "Not replayed, because the platform was another one")
    if not all(has_path):
        when = "at some point in this period" if any(has_path) else "in the known cabling, so only the ends count"
        cautions.append(f"There is no path between {between[0]} and {between[1]} {when}.")
    if any(len(stretch.changes) > 1 and stretch.turned for stretch in stretches):
        cautions.append(f"{replay.proofs} proofs did not tell all changes apart. Raise --proofs, or narrow --window.")
    suspects = tuple(replace(suspect, rank=rank) for rank, suspect in enumerate(ranked, 1))
    devices = tuple(sorted(path, key=natural_key))
    return Incident(at, listed.since, between, devices, suspects, replay.proofs, tuple(cautions), any(has_path))


@dataclass(frozen=True, slots=True)
class _Judge:
    at: datetime
    path: Mapping[str, set[str]]
    failing: set[Key]  # At the time of the incident.

    def weigh(self, change: Change, stretch: Stretch | None) -> tuple[tuple[float, ...], Suspect]:
        """With its place in the order."""
        turned = _share_of(change, stretch) if stretch else _NOTHING
        is_late = change.time > end_of(self.at)
        standing = [result for result in turned.broken if is_late or key_of(result) in self.failing]
        near = [result for result in standing if not self.path.keys().isdisjoint(devices_concerned(result))]
        devices = [member.device for member in change.devices if member.device in self.path]
        words = {word for line in change.lines for word in _WORDS.findall(f"{line.text} {line.note}")}
        ports = [f"{device} {port}" for device in devices for port in sorted(self.path[device] & words)]
        tier = Tier.VERDICT if turned else Tier.PATH if devices else Tier.REST
        reasons = [
            *_verdict_reasons(turned, standing, near),
            *_doubts(change, stretch, turned),
            _path_reason(devices, ports),
            *(["It was seen only after the incident, and may have been made before it."] if is_late else []),
        ]
        worst = min((list(Severity).index(result.severity) for result in near or standing), default=len(Severity))
        signs = (not near, not standing, worst, not turned.broken, not turned.clouded, not ports, not devices, is_late)
        order = (list(Tier).index(tier), *signs, abs((self.at - change.time).total_seconds()))
        return order, Suspect(0, tier, tuple(reasons), turned, change)


def _share_of(change: Change, stretch: Stretch) -> Turned:
    """Of what several changes turned together, each answers for the verdicts about its own devices."""
    if len(stretch.changes) == 1:
        return stretch.turned
    devices, whole = {member.device for member in change.devices}, stretch.turned
    kinds = (whole.broken, whole.mended, whole.clouded)
    return Turned(*(tuple(result for result in kind if devices & devices_concerned(result)) for kind in kinds))


def _verdict_reasons(turned: Turned, standing: list[Result], near: list[Result]) -> Iterable[str]:
    on_path, still = set(map(key_of, near)), set(map(key_of, standing))
    for results, wording in (
        (near, "It made {} fail, on the path."),
        ([result for result in standing if key_of(result) not in on_path], "It made {} fail, off the path."),
        ([result for result in turned.broken if key_of(result) not in still], "It made {} fail, but only for a while."),
        (turned.clouded, "It made {} unknown."),
        (turned.mended, "It ended a failure of {}."),
    ):
        if results:
            yield wording.format(", ".join(dict.fromkeys(result.rule for result in results)))


def _doubts(change: Change, stretch: Stretch | None, turned: Turned) -> Iterable[str]:
    if stretch is None:
        yield f"Whether it turned a verdict is unknown: {change.unknown}."
    elif len(stretch.changes) > 1:
        outcome = "any of which may be the cause" if stretch.turned else "which together turned no verdict"
        yield f"It was proved as one of {len(stretch.changes)} changes, {outcome}."
    elif not turned:
        yield "It turned no verdict."


def _path_reason(devices: list[str], ports: list[str]) -> str:
    if ports:
        return next(caution_about(ports, "It changed a port on the path"))
    return next(caution_about(devices, "It changed a device on the path"), "It changed no device on the path.")
