"""From a device's syslog message about a change to a job that backs it up."""

import socket
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import islice

from cmdb import jobs, mentions
from collectors.syslog_listener import SyslogListener
from netkeel.usecases.jobs.logins import own_users
from netkeel.usecases.jobs.senders import Senders
from netkeel.usecases.leases import is_in_flux
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.history import is_ahead_of_clock
from netmodel.jobs import JobKind, JobOrigin, JobState, Task
from netmodel.people import KEY_HOLDER
from platforms.change_messages import Announcement

ACTOR = "syslog"
_MOST_AT_ONCE = 500  # Devices, so that a change to the whole estate does not keep other writers from the store.
_LATE_BY = timedelta(seconds=2)  # How long after our own session a device may still be telling of it.


@dataclass(frozen=True, slots=True)
class Debounce:
    quiet: timedelta = timedelta(seconds=2)
    after_early: timedelta = timedelta(seconds=8)  # For a change that is announced as it begins.
    longest: timedelta = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class _Burst:
    first: datetime
    last: datetime
    is_early: bool  # The last message.
    users: frozenset[str]

    def joined(self, later: "_Burst") -> "_Burst":
        users = self.users | later.users if len(self.users) < mentions.MOST_USERS else self.users
        return replace(later, first=self.first, users=users)

    def is_due(self, debounce: Debounce, now: datetime) -> bool:
        quiet_from = self.last + (debounce.after_early if self.is_early else debounce.quiet)
        return quiet_from <= now or abs(now - self.first) >= debounce.longest  # The clock may have stepped back.


class Triggers:
    """`hear` touches only memory, so a busy store loses no message. `flush` runs in another thread."""

    def __init__(self, workspace: Workspace, relays: Sequence[str] = (), debounce: Debounce | None = None) -> None:
        self._workspace, self._debounce = replace(workspace, actor=ACTOR), debounce or Debounce()
        self.senders = Senders(workspace, relays)
        outcomes = ("change", "other", "unknown_device", "unknown_sender", "too_long", "too_many")
        self.counts = Counter({f"syslog_{outcome}": 0 for outcome in outcomes})
        self._lock = threading.Lock()
        self._heard: dict[int, _Burst] = {}  # By device id: not yet in the store.
        self._doubted: set[int] = set()
        with workspace.read() as store:  # What was heard before a restart is still owed its backup.
            now = datetime.now(UTC)
            self._waiting = {key: _Burst(now, now, False, frozenset([""])) for key in mentions.unanswered(store)}

    def listener(self, tcp: socket.socket) -> SyslogListener:
        self.senders.refresh()
        try:
            return SyslogListener(tcp, self.senders.knows, self.hear, self.counts)
        except OSError as error:
            hint = "Give --syslog another address."
            raise BadInput(f"Cannot listen for syslog over UDP: {error.strerror}.", hint=hint) from None

    def hear(self, address: str, message: str, now: datetime | None = None) -> None:
        sender = self.senders.find(address, message)
        said = sender.messages.read(message) if sender else None
        self.counts["syslog_change" if said else "syslog_other" if sender else "syslog_unknown_device"] += 1
        if sender and said:
            with self._lock:
                _add(self._heard, sender.device_id, _burst_of(said, now or datetime.now(UTC)))

    def flush(self, now: datetime | None = None) -> None:
        with self._lock:
            heard = dict(islice(self._heard.items(), _MOST_AT_ONCE))
        if heard:
            self._keep(heard)
        with self._lock:
            self._heard = {key: burst for key, burst in self._heard.items() if heard.get(key) is not burst}
        now = now or datetime.now(UTC)
        if due := [key for key, burst in self._waiting.items() if burst.is_due(self._debounce, now)]:
            self._fire(due[:_MOST_AT_ONCE], now)

    def _keep(self, heard: dict[int, _Burst]) -> None:
        """At once, so that whichever backup comes first is credited. netkeel's own account never is."""
        with self._workspace.read() as store:  # Not in the write, which a secret manager must not hold up.
            names = {key: mentions.name_and_last_attempt(store, key)[0] for key in heard}
            ours = own_users(self._workspace, store, names.values())
        with self._workspace.write() as store:
            for device_id, burst in heard.items():
                users = frozenset(user for user in burst.users if user.lower() != ours.get(names[device_id]))
                mentions.add_mentions(store, device_id, users)
                _add(self._waiting, device_id, replace(burst, users=users))

    def _fire(self, due: list[int], now: datetime) -> None:
        names, held = [], set()
        with self._workspace.write() as store:
            earlier = [job for job in jobs.unfinished_jobs(store) if job.origin is JobOrigin.TRIGGER]
            if any(job.state is JobState.QUEUED for job in earlier):
                return  # So a flood makes one long job, not a long queue.
            being_read = {name for job in earlier for name in job.selectors}
            for device_id in due:
                name, last_attempt = mentions.name_and_last_attempt(store, device_id)
                may_be_ours = not any(self._waiting[device_id].users)
                if is_in_flux(self._workspace, store, name, now) or (may_be_ours and name in being_read):
                    held.add(device_id)
                elif not (may_be_ours and self._is_echo(device_id, last_attempt)):
                    names.append(name)
            if names:
                jobs.add_job(store, Task(JobKind.BACKUP, tuple(names)), JobOrigin.TRIGGER, ACTOR, KEY_HOLDER)
        for device_id in set(due) - held:
            del self._waiting[device_id]

    def _is_echo(self, device_id: int, last_attempt: datetime | None) -> bool:
        """Whether it only told of our own session. A message that names nobody has the benefit of the doubt, once."""
        burst, was_doubted = self._waiting[device_id], device_id in self._doubted
        self._doubted.discard(device_id)
        if last_attempt is None or last_attempt < burst.last - _LATE_BY or is_ahead_of_clock(last_attempt):
            return False
        if burst.users and not was_doubted:
            self._doubted.add(device_id)
            return False
        return True


def _burst_of(said: Announcement, now: datetime) -> _Burst:
    return _Burst(now, now, said.is_early, frozenset([said.user]))


def _add(bursts: dict[int, _Burst], device_id: int, burst: _Burst) -> None:
    bursts[device_id] = bursts[device_id].joined(burst) if device_id in bursts else burst
