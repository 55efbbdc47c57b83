"""The way to each device: in this process, or through its site's worker. With no worker, Celery is never imported."""

import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import platforms
from cmdb.host_keys import pinned_keys
from cmdb.reaching import keys_on_the_way
from cmdb.site_workers import Enrolled, broker_settings, enrolled_workers, hub_keys
from cmdb.snapshot import Snapshot
from collectors.devices import Collected, collect
from collectors.devices.asking import Question, Reply, ask
from collectors.devices.runner import check_limits
from collectors.remote.address import read_address
from collectors.remote.merging import Emit, merged
from collectors.remote.pins import SitePins
from collectors.remote.post import Post
from netmodel.access import Limits, Target, site_scope
from netmodel.asset import Asset
from netmodel.procedure import Manners
from platforms.procedures import secret_hider
from vault.envelopes import Envelopes

if TYPE_CHECKING:
    from collectors.devices.link import Link
    from collectors.remote.link import RemoteLink

AnyLink: TypeAlias = "Link | RemoteLink"


@dataclass(frozen=True, slots=True)
class Remote:
    worker: Enrolled
    post: Post
    patience: float


@dataclass(frozen=True, slots=True)
class Routes:
    pinned: Mapping[str, str] = field(repr=False)
    remotes: Mapping[str, Remote | None]  # By device. None is this process.
    strangers: Remote | None = None  # For devices that are not in the inventory.

    def collect(
        self, targets: Sequence[Target], limits: Limits, stop: threading.Event | None = None
    ) -> Generator[Collected, None, None]:
        """One result a target, as each finishes. The sites work side by side, so none waits for another."""
        groups = self._grouped(targets)
        if not any(groups):
            return collect(targets, self.pinned, limits, stop)
        shared = _shared(limits, len(groups))
        return merged([partial(self._collect, remote, group, shared) for remote, group in groups.items()], stop)

    def ask(self, questions: Sequence[Question], limits: Limits, on_reply: Callable[[Reply], None]) -> None:
        by_name = {question.target.name: question for question in questions}
        groups = self._grouped(question.target for question in questions)
        if not any(groups):
            ask(questions, self.pinned, limits, on_reply)
            return
        shared = _shared(limits, len(groups))
        sources = [partial(self._ask, way, [by_name[t.name] for t in group], shared) for way, group in groups.items()]
        with closing(merged(sources)) as replies:
            for reply in replies:
                on_reply(reply)

    def _grouped(self, targets: Iterable[Target]) -> dict[Remote | None, list[Target]]:
        groups = defaultdict(list)
        for target in targets:
            groups[self.remotes.get(target.name, self.strangers)].append(target)
        return groups

    def _collect(
        self, remote: Remote | None, targets: list[Target], limits: Limits, emit: Emit[Collected], stop: threading.Event
    ) -> None:
        from collectors.remote import reading

        if remote:
            pins = SitePins(remote.post.site, self.pinned)
            answers = reading.collect(remote.post, remote.patience, targets, pins, limits, stop)
        else:
            answers = collect(targets, self.pinned, limits, stop)
        with closing(answers):
            for answer in answers:
                emit(answer)

    def _ask(
        self, remote: Remote | None, questions: list[Question], limits: Limits, emit: Emit[Reply], stop: threading.Event
    ) -> None:
        from collectors.remote import reading

        if remote is None:
            ask(questions, self.pinned, limits, emit)
            return
        pins = SitePins(remote.post.site, self.pinned)
        with closing(reading.ask(remote.post, remote.patience, questions, pins, limits, stop)) as replies:
            for reply in replies:
                emit(reply)


def plan_routes(store: Snapshot, assets: Iterable[Asset], *, strangers_like: Asset | None = None) -> Routes:
    sites = remote_sites(store)
    remotes = {asset.name: _remote_of(sites, asset) for asset in assets}
    return Routes(pinned_keys(store), remotes, _remote_of(sites, strangers_like) if strangers_like else None)


def link_to(store: Snapshot, asset: Asset, target: Target, manners: Manners, configs: tuple[str, ...]) -> AnyLink:
    """The secrets in `configs` are taken out of what the device says. No connection is made yet."""
    pinned = keys_on_the_way(store, target)
    if (remote := _remote_of(remote_sites(store), asset)) is None:
        from collectors.devices.link import Link  # Brings in asyncssh, which `status` seldom needs.

        return Link(target, pinned, manners, secret_hider(platforms.get(target.platform), *configs))
    from collectors.remote.line import Line
    from collectors.remote.link import RemoteLink

    pins = SitePins(remote.post.site, pinned | keys_on_the_way(store, target, site_scope(remote.post.site)))
    return RemoteLink(Line(remote.post, remote.patience), target, pins, manners, configs)


def remote_sites(store: Snapshot) -> dict[str, Remote]:
    """The sites whose devices only their worker contacts, by their names in lower case."""
    if (settings := broker_settings(store)) is None or (own := hub_keys(store)) is None:
        return {}
    address = read_address(settings.url)
    return {
        worker.site.lower(): Remote(
            worker,
            Post(worker.label, worker.keys, Envelopes(worker.label, own, worker.keys), address),
            settings.patience,
        )
        for worker in enrolled_workers(store)
    }


def _remote_of(sites: Mapping[str, Remote], asset: Asset) -> Remote | None:
    return sites.get((asset.site or "").lower())


def _shared(limits: Limits, ways: int) -> Limits:
    """The login rate protects an AAA server that all sites may use."""
    check_limits(limits)
    return replace(limits, logins_per_second=limits.logins_per_second and limits.logins_per_second / ways)
