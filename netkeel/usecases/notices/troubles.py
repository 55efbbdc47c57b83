"""What is wrong now, by cause. One survey serves every channel."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from cmdb.devices import device_ids
from netkeel.usecases.audits.policy import policy_in_store
from netkeel.usecases.audits.waivers import list_waivers
from netkeel.usecases.jobs.dispatch import broken_schedules
from netkeel.usecases.lifecycle.vulnerabilities import Assessment, assess
from netkeel.usecases.measure import backup_max_age
from netkeel.usecases.report_status import State, report_status
from netkeel.usecases.workspace import Workspace
from netmodel.access import Cause
from netmodel.advisory import FeedKind
from netmodel.audit import Deadlines
from netmodel.lifecycle import Match
from netmodel.notices import NoticeKind
from netmodel.source import Unread
from netmodel.verdict import Pack

WARNING_DAYS = 14
LOSSLESS_ADVICE = ("`netkeel check --pack lossless` gives the evidence.",)
_ASIDES = {State.UNSAVED: "The running config is not saved", State.UNKNOWN: "It is unknown whether the config is saved"}


@dataclass(frozen=True, slots=True)
class Member:
    """One of those that a trouble hits. A channel hears of it if it selects one of its devices or sites."""

    id: str  # A device's stays the same when it is renamed.
    name: str
    detail: str = ""
    devices: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()  # With neither, it concerns every channel.


@dataclass(frozen=True, slots=True)
class Trouble:
    key: str  # Unique within its kind.
    title: str  # The members' names follow it.
    members: tuple[Member, ...]
    advice: tuple[str, ...] = ()
    only_in_digest: bool = False
    is_to_come: bool = False  # So a new channel is told too.


@dataclass(frozen=True, slots=True)
class Seen:
    troubles: tuple[Trouble, ...] = ()
    unsure: frozenset[str] = frozenset()  # Members whose trouble cannot be said to have cleared.
    proven: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # Lossless pairs, with their sites.
    blind: str | None = None  # Why this kind could not be surveyed at all.


def _backups(workspace: Workspace, _now: datetime) -> Seen:
    with workspace.read() as store:
        ids, max_age = device_ids(store), backup_max_age(store)
    asides = []
    members: dict[tuple[State, str], list[Member]] = defaultdict(list)
    for group in report_status(workspace, max_age=max_age).groups:
        if group.state in (State.FAILED, State.STALE):
            # Those that were spared a refused password fail for that same reason.
            key = group.state, Cause.LOGIN_REFUSED if group.cause == Cause.CREDENTIAL_SUSPENDED else group.cause
            members[key] += [_device(ids, one.device, one.reason) for one in group.devices]
        else:
            hit = tuple(_device(ids, one.device, one.reason) for one in group.devices)
            asides.append(Trouble(group.cause, _ASIDES[group.state], hit, only_in_digest=True))
    troubles = tuple(
        Trouble(
            cause,
            f"Backups are {'failing' if state is State.FAILED else 'stale'} ({cause})",
            tuple(hit),
            ("`netkeel status` says what to do about each.",),
            only_in_digest=cause == "never-backed-up",  # As every device is when it has just been added.
        )
        for (state, cause), hit in members.items()
    )
    # A device that goes from one kind of failure to another and back has not recovered in between.
    return Seen((*troubles, *asides), frozenset(one.id for trouble in troubles for one in trouble.members))


def _lossless(workspace: Workspace, _now: datetime) -> Seen:
    from compliance_rules.lossless import PairVerdict
    from netkeel.usecases.check import check
    from netkeel.usecases.survey_store import survey_store

    pairs: dict[PairVerdict, list[Member]] = defaultdict(list)
    for pair in check(survey_store(workspace), [Pack.LOSSLESS], workspace=workspace).pairs or ():
        name = f"{pair.a} <-> {pair.b}"
        pairs[pair.verdict].append(Member(name, name, "; ".join(pair.reasons[:2]), sites=(pair.a, pair.b)))
    troubles = (
        Trouble("broken", "A lossless path is broken", tuple(pairs[PairVerdict.VIOLATED]), LOSSLESS_ADVICE),
        Trouble("unproven", "A lossless path is not proven", tuple(pairs[PairVerdict.UNKNOWN]), only_in_digest=True),
    )
    unsure = frozenset(one.id for one in pairs[PairVerdict.UNKNOWN])
    return Seen(troubles, unsure, {one.id: one.sites for one in pairs[PairVerdict.PROVEN]})


def _exploited(workspace: Workspace, now: datetime) -> Seen:
    assessment = assess(workspace)
    with workspace.read() as store:
        ids, days = device_ids(store), policy_in_store(store).thresholds.get("feed_max_days")
    members: dict[str, list[Member]] = defaultdict(list)
    summaries = {}
    for device, found in assessment.ranked():
        if found.kev and found.match is not Match.NOT_AFFECTED:
            members[found.cve].append(_device(ids, device.asset.name, f"{found.match}: {found.reason}"))
            summaries[found.cve] = found.summary
    troubles = [
        Trouble(cve, f"{cve} is being exploited", tuple(hit), (summaries[cve], f"See `netkeel cve show {cve}`."))
        for cve, hit in members.items()
    ]
    unread = [
        _device(ids, one.asset.name, one.found.reason) for one in assessment.devices if isinstance(one.found, Unread)
    ]
    troubles.append(Trouble("unknown", "Exposure to CVEs is unknown", tuple(unread), only_in_digest=True))
    behind = _feeds_behind(assessment, now, days if isinstance(days, int) else Deadlines().feed_max_days)
    troubles.append(Trouble("feeds", "Newly exploited CVEs would be missed", behind, only_in_digest=True))
    return Seen(tuple(troubles), frozenset(one.id for one in unread))


def _feeds_behind(assessment: Assessment, now: datetime, most_days: int) -> tuple[Member, ...]:
    ages = {feed.kind: (now - feed.as_of).days for feed in assessment.feeds}
    needed = {
        "the CVE feed": ages.get(FeedKind.NVD, ages.get(FeedKind.CVE)),
        "the KEV catalogue": ages.get(FeedKind.KEV),
    }
    return tuple(
        Member(name, f"{name} is not imported" if days is None else f"{name} is {days} days old")
        for name, days in needed.items()
        if days is None or days > most_days
    )


def _exceptions(workspace: Workspace, now: datetime) -> Seen:
    lapsing: list[Member] = []
    lapsed: list[Member] = []
    for waiver in list_waivers(workspace):
        # Not by its id, which for a policy's exception is its line number.
        key = f"{waiver.rule} {' '.join(waiver.selectors)} {waiver.interface} {waiver.expires}"
        detail = f"{waiver.id} on {' '.join(waiver.selectors)}, last day {waiver.expires}, asked by {waiver.requester}"
        if waiver.devices and (waiver.expires - now.date()).days < WARNING_DAYS:
            (lapsing if waiver.holds_on(now.date()) else lapsed).append(
                Member(key, waiver.rule, detail, waiver.devices)
            )
    advice = ("Mend the failure, or ask for a new exception. See `netkeel exception list`.",)
    return Seen(
        (
            Trouble("lapsing", "An exception is about to lapse", tuple(lapsing), advice, is_to_come=True),
            Trouble("lapsed", "An exception has lapsed", tuple(lapsed), advice),
        )
    )


def _jobs(workspace: Workspace, _now: datetime) -> Seen:
    members = [Member(job.asked_by, job.asked_by, f"job {job.id}: {job.error}") for job in broken_schedules(workspace)]
    return Seen((Trouble("failing", "A scheduled job is failing", tuple(members), ("See `netkeel job list`.",)),))


def _device(ids: Mapping[str, int], name: str, detail: str) -> Member:
    return Member(str(ids.get(name, name)), name, detail, (name,))


SURVEYS: Mapping[NoticeKind, Callable[[Workspace, datetime], Seen]] = {
    NoticeKind.BACKUP: _backups,
    NoticeKind.LOSSLESS: _lossless,
    NoticeKind.CVE: _exploited,
    NoticeKind.EXCEPTION: _exceptions,
    NoticeKind.JOB: _jobs,
}
