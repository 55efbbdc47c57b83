"""What one channel has not been told yet. Nothing here reads or writes the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from fabric_model.roce import NO_SITE
from netkeel.usecases.investigate.changes import Change
from netkeel.usecases.jobs.timing import next_due
from netkeel.usecases.notices import wording
from netkeel.usecases.notices.stored import Told
from netkeel.usecases.notices.troubles import LOSSLESS_ADVICE, Member, Seen, Trouble
from netkeel.usecases.select import is_selected
from netmodel.asset import Asset
from netmodel.notices import Channel, Notice, NoticeKind

# An outage comes to light a few devices at a time. Those that follow its first notice share a later one.
FOLLOW_UP_AFTER = timedelta(hours=1)


def is_digest_due(channel: Channel, told: Told, now: datetime) -> bool:
    line = f"{channel.digest_at.minute} {channel.digest_at.hour} * * *"
    return NoticeKind.DIGEST in channel.kinds and next_due(line, channel.timezone, told.last_digest, now) <= now


class Telling:
    """Its methods bring `told` up to date."""

    def __init__(self, channel: Channel, told: Told, assets: Sequence[Asset], now: datetime) -> None:
        self._channel, self._told, self._now = channel, told, now
        chosen = [asset for asset in assets if not asset.retired and is_selected(asset, channel.selectors)]
        self._devices, self._sites = {one.name for one in chosen}, {one.site or NO_SITE for one in chosen}

    def troubles(self, kind: NoticeKind, seen: Seen, *, is_new_channel: bool = False) -> Iterator[Notice]:
        if seen.blind or kind not in self._channel.kinds:
            return
        self._forget_cleared(kind, seen)
        for trouble in seen.troubles:
            key = f"{kind} {trouble.key}"
            known, members = set(self._told.members.get(key, ())), self._own(trouble.members)
            fresh = [one for one in members if one.id not in known]
            if not fresh or trouble.only_in_digest or (is_new_channel and trouble.is_to_come):
                continue
            last = self._told.when.get(key)
            if kind is NoticeKind.BACKUP and last and last <= self._now < last + FOLLOW_UP_AFTER:
                continue
            self._told.members[key] = sorted(known | {one.id for one in fresh})
            if not is_new_channel:
                self._told.when[key] = self._now
                yield wording.of_trouble(kind, self._now, trouble, fresh, len(members) - len(fresh))
        if kind is NoticeKind.LOSSLESS:
            yield from self._lost_proofs(seen)

    def changes(self, changes: Sequence[Change]) -> list[Notice]:
        return wording.of_changes(self._now, self._own_changes(changes))

    def digest(self, changes: Sequence[Change], seen: Mapping[NoticeKind, Seen]) -> Notice:
        changed = [one.device for change in self._own_changes(changes) for one in change.devices]
        every = (trouble for one in seen.values() for trouble in one.troubles)
        standing = [(trouble, members) for trouble in every if (members := self._own(trouble.members))]
        blind = [f"Nothing is known of the kind {kind}: {one.blind}" for kind, one in seen.items() if one.blind]
        blind += [] if self._devices else ["No device in service is selected, so nothing is being watched."]
        since, self._told.last_digest = self._told.last_digest, self._now
        return wording.of_digest(self._now, since, len(self._devices), changed, standing, blind)

    def _forget_cleared(self, kind: NoticeKind, seen: Seen) -> None:
        current = {f"{kind} {trouble.key}": {one.id for one in trouble.members} for trouble in seen.troubles}
        for key in [key for key in self._told.members if key.startswith(f"{kind} ")]:
            still = current.get(key, set()) | seen.unsure
            self._told.members[key] = [member for member in self._told.members[key] if member in still]
            if not self._told.members[key]:
                del self._told.members[key]
                self._told.when.pop(key, None)

    def _lost_proofs(self, seen: Seen) -> Iterator[Notice]:
        """A pair can also lose its proof by vanishing, as when PFC is taken off every port."""
        standing = {one.id: (trouble, one) for trouble in seen.troubles for one in trouble.members}
        lost = [
            standing[pair][1] if pair in standing else Member(pair, pair, "it is no longer lossless at all", (), sites)
            for pair, sites in self._told.proven.items()
            if pair not in seen.proven and (pair not in standing or standing[pair][0].only_in_digest)
        ]
        self._told.proven = dict(seen.proven)
        if members := self._own(lost):
            trouble = Trouble("lost", "A lossless path is no longer proven", (), LOSSLESS_ADVICE)
            yield wording.of_trouble(NoticeKind.LOSSLESS, self._now, trouble, members)

    def _own(self, members: Sequence[Member]) -> list[Member]:
        if not self._channel.selectors:
            return list(members)
        return [
            replace(one, devices=devices)
            for one in members
            if (devices := tuple(name for name in one.devices if name in self._devices))
            or self._sites.intersection(one.sites)
            or not (one.devices or one.sites)
        ]

    def _own_changes(self, changes: Sequence[Change]) -> list[Change]:
        return [
            replace(change, devices=own)
            for change in changes
            if (own := tuple(one for one in change.devices if one.device in self._devices))
        ]
