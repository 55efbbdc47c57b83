"""The hub's side of setting up: the broker, and which key works for which site."""

from dataclasses import dataclass

from cmdb import site_workers
from cmdb.host_keys import release_site_keys
from cmdb.records import get_record
from cmdb.site_workers import BrokerSettings, Enrolled, enrolled_workers
from cmdb.snapshot import Transaction
from collectors.remote.address import read_address
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.records import RecordKind
from netmodel.secret import Secret
from netmodel.site_workers import DEFAULT_PATIENCE, PATIENCE_RANGE
from vault.envelopes import PublicKeys


@dataclass(frozen=True, slots=True)
class Enrolment:
    site: str
    fingerprint: str
    hub_key: str
    hub_fingerprint: str
    has_broker: bool


@needs(Right.ADMINISTER)
def set_broker(
    workspace: Workspace, url: Secret, patience: float = DEFAULT_PATIENCE, reason: str | None = None
) -> None:
    address, (least, most) = read_address(url), PATIENCE_RANGE
    if not least <= patience <= most:
        raise BadInput(f"The patience cannot be {patience:g} s.", hint=f"Give from {least} to {most} seconds.")
    with workspace.write(reason) as store:
        site_workers.put_broker(store, BrokerSettings(url, patience))
        store.audit("broker.set", str(address), f"patience {patience:g} s")


@needs(Right.ADMINISTER)
def remove_broker(workspace: Workspace, reason: str | None = None) -> None:
    """The workers stay enrolled, for the next broker."""
    with workspace.write(reason) as store:
        if not site_workers.drop_broker(store):
            raise NotFound("No broker is set.", hint="Every site is reached from this machine already.")
        for worker in enrolled_workers(store):
            release_site_keys(store, worker.label)


@needs(Right.ADMINISTER)
def enrol_worker(
    workspace: Workspace, site: str, key: str, fingerprint: str, *, replace: bool = False, reason: str | None = None
) -> Enrolment:
    """`fingerprint` is the admin's approval. Enrolling the same key again only shows the hub's key again."""
    keys = PublicKeys.approved(key, fingerprint)
    with workspace.write(reason) as store:
        site, hub = (
            str(get_record(store, RecordKind.SITE, {"name": site})["name"]),
            site_workers.ensure_hub_keys(store).public,
        )
        workers = enrolled_workers(store)
        if keys == hub or any(worker.keys == keys and worker.site != site for worker in workers):
            hint = f"Run `netkeel worker init --site {site}` at that site, and enrol the key that it prints."
            raise BadInput("That key is the hub's own, or another site's.", state="Nothing was changed.", hint=hint)
        if renamed := [worker for worker in workers if worker.label == site.lower() and worker.site != site]:
            hint = "Enrol a worker under that site's new name first, with --replace."
            raise BadInput(f"The worker of site {renamed[0].site} still goes by the name {site}.", hint=hint)
        old = next((worker for worker in workers if worker.site == site), None)
        if old is None or old.keys != keys:
            if old and not replace:
                message = f"Site {site} has a worker already, {old.keys.fingerprint}."
                raise BadInput(message, state="Nothing was changed.", hint="Add --replace to revoke that one.")
            if old:
                _revoke(store, old, keeps_name=old.label == site.lower())
            site_workers.put_worker(store, site, keys)
            store.audit("worker.enrol", site, keys.fingerprint)
        has_broker = site_workers.broker_settings(store) is not None
    return Enrolment(site, keys.fingerprint, str(hub), hub.fingerprint, has_broker)


@needs(Right.ADMINISTER)
def revoke_worker(workspace: Workspace, site: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        worker = next((worker for worker in enrolled_workers(store) if worker.site.lower() == site.lower()), None)
        if worker is None:
            raise NotFound(f"Site {site} has no worker.", hint="`netkeel worker list` shows those that have.")
        _revoke(store, worker, keeps_name=False)


def _revoke(store: Transaction, worker: Enrolled, *, keeps_name: bool) -> None:
    site_workers.drop_worker(store, worker)
    store.audit("worker.revoke", worker.site, worker.keys.fingerprint)
    if not keeps_name:
        release_site_keys(store, worker.label)
