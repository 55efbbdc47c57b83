"""What happens on a worker's own machine. Nothing here opens the store."""

import logging
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from collectors import values
from collectors.remote.address import read_address
from collectors.remote.post import Post
from netmodel.errors import BadInput
from netmodel.secret import Secret
from vault.envelopes import Envelopes, PrivateKeys, PublicKeys
from vault.worker_files import Membership, WorkerFiles

log = logging.getLogger("netkeel")


@dataclass(frozen=True, slots=True)
class OwnKey:
    site: str
    key: str
    fingerprint: str
    folder: str


@dataclass(frozen=True, slots=True)
class Joined:
    site: str
    hub_fingerprint: str
    broker: str
    trouble: str | None


def make_key(site: str) -> OwnKey:
    """Or shows the one that was made before."""
    files = _files(site)
    files.create_key()
    public = _key(site, files).public
    return OwnKey(site, str(public), public.fingerprint, str(files.folder))


def fingerprint_of(key: str) -> str:
    return PublicKeys.parse(key).fingerprint


def join_hub(site: str, key: str, fingerprint: str, broker: Secret, *, replace: bool = False) -> Joined:
    """Pins the hub's key. With the same key, it only changes the broker."""
    from collectors.remote.broker import trouble_with

    files, hub, address = _files(site), PublicKeys.approved(key, fingerprint), read_address(broker)
    if hub == _key(site, files).public:
        raise BadInput("That is this worker's own key.", hint="`netkeel worker enrol`, on the hub, prints the hub's.")
    if not replace and (old := files.membership()) and old.hub != hub:
        message = f"This worker has pinned another hub's key, {old.hub.fingerprint}."
        raise BadInput(message, state="Nothing was changed.", hint="If the hub has a new store, add --replace.")
    files.join(Membership(hub, broker))
    return Joined(site, hub.fingerprint, str(address), trouble_with(address))


def work_for(site: str, stop: threading.Event) -> None:
    """Until `stop` is set and the changes that are under way have ended."""
    files = _files(site)
    own, membership = _key(site, files), files.membership()
    if membership is None:
        hint = f"Enrol it on the hub, then run `netkeel worker join --site {site} HUB_KEY` here."
        raise BadInput(f"The worker of site {site} has not joined a hub.", hint=hint)
    post = Post(site, own.public, Envelopes(site, own, membership.hub), read_address(membership.broker))
    with files.held():
        from collectors.remote.serving import serve

        log.info("Working for site %s as %s, on queue %s.", site, own.public.fingerprint, post.queue)
        serve(post, files, stop)


def _files(site: str) -> WorkerFiles:
    try:
        name = values.name(site).lower()
    except ValueError as error:
        raise BadInput(f"That is not a site's name: {error}.", hint="`netkeel site list` shows them.") from None
    usual = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "netkeel" / "workers"
    return WorkerFiles(Path(os.environ.get("NETKEEL_WORKER_HOME") or usual).expanduser().absolute() / name)


def _key(site: str, files: WorkerFiles) -> PrivateKeys:
    if (key := files.key()) is None:
        hint = f"Run `netkeel worker init --site {site}`, or set NETKEEL_WORKER_HOME."
        raise BadInput(f"{files.folder} holds no worker's key.", hint=hint)
    return key
