"""Brings feeds into the store. Everything is read first, so that a failure leaves the old data whole."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cmdb.feeds import downloaded_up_to, known_cves, list_feeds, take_delivery
from collectors.feeds.files import read_feed
from collectors.feeds.streams import IsWanted
from compliance_rules.lifecycle.matching import names_product
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.advisory import Advisory, Delivery, Feed, FeedKind, FeedSources
from netmodel.errors import BadInput
from netmodel.people import Right
from platforms.release_order import all_products


@dataclass(frozen=True, slots=True)
class Imported:
    feed: FeedKind
    origin: str
    as_of: datetime
    records: int
    changed: int
    notices: tuple[str, ...]


@needs(Right.ADMINISTER)
def import_feeds(workspace: Workspace, paths: Sequence[Path], reason: str | None = None) -> list[Imported]:
    with workspace.read() as store:
        is_wanted = wanting(known_cves(store))
    with _nothing_changed():
        deliveries = [delivery for path in paths for delivery in read_feed(path, is_wanted)]
    return _keep(workspace, deliveries, reason, downloaded=False)


@needs(Right.ADMINISTER)
def update_feeds(
    workspace: Workspace,
    sources: FeedSources,
    kinds: Collection[FeedKind],
    *,
    full: bool = False,
    report: Callable[[str], None] = lambda progress: None,
    reason: str | None = None,
) -> list[Imported]:
    """CVE records are fetched for those that NVD has not analysed."""
    from collectors.feeds.download import Downloader

    with workspace.read() as store:
        known, since = known_cves(store), None if full else downloaded_up_to(store, FeedKind.NVD)
    with _nothing_changed(), closing(Downloader(sources, wanting(known), report)) as downloader:
        deliveries = [downloader.kev()] if FeedKind.KEV in kinds else []
        if FeedKind.EOL in kinds:
            deliveries += [downloader.endoflife(product.endoflife) for product in all_products() if product.endoflife]
        if FeedKind.NVD in kinds:
            deliveries.append(nvd := downloader.nvd(since))
            bare = [one.cve for one in nvd.advisories if not (one.conditions or one.claims or one.rejected)]
            deliveries += [downloader.cve_records(dict.fromkeys(bare))] if bare and FeedKind.CVE in kinds else []
    return _keep(workspace, deliveries, reason, downloaded=True)


@needs(Right.READ, per_site=True)
def feed_status(workspace: Workspace) -> list[Feed]:
    with workspace.read() as store:
        return list_feeds(store)


def wanting(known: Collection[str]) -> IsWanted:
    """A record that is already kept is always taken again, since it may have been rejected or narrowed."""
    kept = set(known)

    def is_wanted(advisory: Advisory) -> bool:
        if advisory.cve not in kept and any(names_product(advisory, product) for product in all_products()):
            kept.add(advisory.cve)
        return advisory.cve in kept

    return is_wanted


def _keep(
    workspace: Workspace, deliveries: Sequence[Delivery], reason: str | None, *, downloaded: bool
) -> list[Imported]:
    with workspace.write(reason) as store:
        return [
            Imported(
                one.kind,
                one.origin,
                one.as_of,
                one.records,
                take_delivery(store, one, is_whole_download=downloaded),
                one.notices,
            )
            for one in deliveries
        ]


@contextmanager
def _nothing_changed() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        error.state = "The feeds in the store were not changed."
        raise
