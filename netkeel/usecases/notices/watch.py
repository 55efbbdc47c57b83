"""Looks at the store, and puts what is news to each channel in the outbox, together with the note that it was told."""

import time
from collections.abc import Collection
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from cmdb import jobs, news, outbox
from cmdb.devices import list_assets
from cmdb.snapshot import Snapshot
from netkeel.usecases.investigate.changes import Change, list_changes
from netkeel.usecases.jobs.tasks import reason_for
from netkeel.usecases.notices.stored import Told, channels_in, put_told, read_told
from netkeel.usecases.notices.telling import Telling, is_digest_due
from netkeel.usecases.notices.troubles import SURVEYS, Seen
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.asset import Asset
from netmodel.errors import NetkeelError
from netmodel.jobs import JobKind, JobOrigin, JobState
from netmodel.notices import Channel, NoticeKind
from netmodel.people import Right
from netmodel.plant_records import PlantKind

_FAMILIAR = ("device.add", "device.edit", "device.re", "notice-channel.")
_CABLING = ("link.", "device.observe", "module.", "port.edit", "site.", *(f"{kind}." for kind in PlantKind))
_SAID = ("declarations.", "nic-report.", "exception.", "policy.")
# The audit actions after which each kind is surveyed again. It is in any case every so often, as time alone can tell.
_STIRRED_BY = {
    NoticeKind.BACKUP: ("backup", "change.", "policy.", *_FAMILIAR),
    NoticeKind.JOB: ("schedule.", *_FAMILIAR),
    NoticeKind.EXCEPTION: ("exception.", "policy.", *_FAMILIAR),
    NoticeKind.CVE: ("version.add", "device.observe", "feed.", "cve.", *_FAMILIAR),
    NoticeKind.LOSSLESS: ("version.add", *_CABLING, *_SAID, *_FAMILIAR),
}
# These two go through the whole estate, and little in them changes with time alone.
_ANYWAY_SECONDS = dict.fromkeys(SURVEYS, 600) | dict.fromkeys((NoticeKind.CVE, NoticeKind.LOSSLESS), 6 * 3600)
_REST_FACTOR = 4  # So that looking takes at most a quarter of a core.
_LONGEST_DEFERRAL_SECONDS = 150


@needs(Right.ADMINISTER)
def look(workspace: Workspace, now: datetime, kinds: Collection[NoticeKind] = tuple(SURVEYS)) -> dict[NoticeKind, str]:
    """Changes and digests are always seen to. Returns the kinds that could not be surveyed, with the reason."""
    with workspace.read() as store:
        channels = [(one, told) for one in channels_in(store) if (told := read_told(store, one.name))]
        newest = news.newest_version_id(store)
    digests = {channel.name for channel, told in channels if is_digest_due(channel, told, now)}
    wanted = set(SURVEYS) if digests else {kind for one, _ in channels for kind in one.kinds if kind in kinds}
    behind = {told.last_version for one, told in channels if NoticeKind.CHANGE in one.kinds} - {newest}
    if not (wanted or behind):
        return {}
    assets, seen = survey(workspace, wanted, now)
    for channel, before in channels:
        told = deepcopy(before)
        telling, notices = Telling(channel, told, assets, now), []
        if NoticeKind.CHANGE in channel.kinds:
            notices += telling.changes(_changes(workspace, told.last_version, newest, told.since))
            told.last_version = newest
        notices += [notice for kind, found in seen.items() for notice in telling.troubles(kind, found)]
        if channel.name in digests:
            since = max(told.last_digest, now - timedelta(days=7))
            notices.append(telling.digest(_changes(workspace, 0, newest, since), seen))
        if notices or told != before:
            with workspace.write() as store:
                if read_told(store, channel.name) == before:  # Or it was removed, or another process has told it.
                    put_told(store, channel.name, told)
                    for notice in notices:
                        outbox.post(store, channel.name, notice)
    return {kind: found.blind for kind, found in seen.items() if found.blind}


def told_already(workspace: Workspace, channel: Channel, now: datetime) -> Told:
    """A new channel starts from how things are."""
    with workspace.read() as store:
        told = Told(now, news.newest_version_id(store), now)
    assets, seen = survey(workspace, channel.kinds, now)
    telling = Telling(channel, told, assets, now)
    for kind, found in seen.items():
        list(telling.troubles(kind, found, is_new_channel=True))
    return told


def survey(
    workspace: Workspace, kinds: Collection[NoticeKind], now: datetime
) -> tuple[list[Asset], dict[NoticeKind, Seen]]:
    """One kind's fault spoils no other."""
    with workspace.read() as store:
        assets = list_assets(store)
    has_devices, seen = any(not asset.retired for asset in assets), {}
    for kind in (kind for kind in SURVEYS if kind in kinds):
        try:
            seen[kind] = SURVEYS[kind](workspace, now) if has_devices or kind is NoticeKind.JOB else Seen()
        except Exception as error:
            seen[kind] = Seen(blind=reason_for(error))
    return assets, seen


class Watcher:
    """For the service: it surveys only what may have changed, and lets a run of backups end first."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._surveyed: dict[NoticeKind, tuple[int, float]] = {}  # The audit entry and the time of each last survey.
        self._blind: dict[NoticeKind, str] = {}
        self._rested = 0.0
        self._newest: int | None = None
        self._awaited: tuple[float, set[int]] | None = None  # Since when it has put off looking, and for which jobs.

    def __call__(self) -> None:
        if (began := time.monotonic()) >= self._rested:
            used = time.thread_time()
            self._look(began)
            self._rested = began + (time.thread_time() - used) * _REST_FACTOR
        if self._blind:
            raise NetkeelError("; ".join(f"{kind}: {reason}" for kind, reason in self._blind.items()))

    def _look(self, began: float) -> None:
        with self._workspace.read() as store:
            if self._is_unsettled(store, began):
                return
            entry, kinds = news.newest_entry(store), [kind for kind in SURVEYS if self._is_stirred(store, kind, began)]
        blind = look(self._workspace, datetime.now(UTC), kinds)
        self._blind = {kind: reason for kind, reason in self._blind.items() if kind not in kinds} | blind
        self._surveyed |= {kind: (entry, began if kind in kinds else self._surveyed[kind][1]) for kind in SURVEYS}

    def _is_stirred(self, store: Snapshot, kind: NoticeKind, now: float) -> bool:
        if kind not in self._surveyed or now - self._surveyed[kind][1] > _ANYWAY_SECONDS[kind]:
            return True
        return news.has_entry_after(store, self._surveyed[kind][0], _STIRRED_BY[kind])

    def _is_unsettled(self, store: Snapshot, now: float) -> bool:
        """Only the backups that were running at first are waited for, since others may follow without a pause."""
        running = {
            job.id
            for job in jobs.unfinished_jobs(store)
            if job.kind is JobKind.BACKUP and job.state is JobState.RUNNING and job.origin is not JobOrigin.TRIGGER
        }
        since, awaited = self._awaited or (now, running)
        before, self._newest = self._newest, news.newest_version_id(store)
        is_busy = bool(awaited & running) or before not in (None, self._newest)
        self._awaited = (since, awaited) if is_busy and now - since < _LONGEST_DEFERRAL_SECONDS else None
        return self._awaited is not None


def _changes(workspace: Workspace, after_id: int, last_id: int, since: datetime) -> list[Change]:
    """History that is brought in from another tool has new ids, but old times."""
    with workspace.read() as store:
        fresh = news.versions_between(store, after_id, last_id, since)
    if not fresh:
        return []
    found = list_changes(workspace, sorted({name for name, _ in fresh}), min(fresh.values()), max(fresh.values()))
    return [
        replace(change, devices=members)
        for change in found.changes
        if (members := tuple(one for one in change.devices if (one.device, one.version) in fresh))
    ]
