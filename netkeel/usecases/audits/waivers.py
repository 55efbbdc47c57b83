"""Grants, lists and removes exceptions."""

import json
import secrets
from dataclasses import asdict, replace
from datetime import date

from cmdb.devices import device_ids
from cmdb.documents import list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot
from netkeel.usecases.audits.policy import policy_in_store, rule_ids, tied, waiver_faults
from netkeel.usecases.rights import needs
from netkeel.usecases.select import required, select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.audit import Waiver
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right

_KIND = "exception"


@needs(Right.ADMINISTER)
def add_waiver(workspace: Workspace, asked: Waiver) -> Waiver:
    """It covers the devices that its selectors fit now: an approval does not stretch to those bought later."""
    for fault in waiver_faults(asked, rule_ids(workspace)):
        raise BadInput(f"The exception was not added: {fault}.", hint="`netkeel rules list` shows the rules.")
    if asked.approver.casefold().split() == asked.requester.casefold().split():
        raise BadInput(f"{asked.requester} cannot approve their own request.", hint="Name someone else as --approver.")
    required(asked.selectors)
    with workspace.write(asked.reason) as store:
        if not asked.holds_on(store.time.date()):
            raise BadInput(f"{asked.expires} is in the past.", hint="Give the last day on which the exception holds.")
        names, ids = [asset.name for asset in select_assets(store, asked.selectors)], device_ids(store)
        waiver = replace(asked, id=f"ex-{secrets.token_hex(4)}", devices=tuple(names))
        kept = asdict(waiver) | {"devices": [ids[name] for name in names]}
        put_document(store, _KIND, waiver.id, json.dumps(kept, default=str))
        terms = f"{waiver.rule} on {' '.join(waiver.selectors)} until {waiver.expires}"
        named = f"who named {waiver.requester} as requester and {waiver.approver} as approver"
        store.audit("exception.terms", waiver.id, f"{terms}; entered by {workspace.actor}, {named}")
    return waiver


@needs(Right.READ, per_site=True)
def list_waivers(workspace: Workspace) -> list[Waiver]:
    """Those of the store's policy too, the first to run out first."""
    with workspace.read() as store:
        found = [*waivers_in(store), *tied(policy_in_store(store).waivers, select_assets(store, ()))]
    if workspace.grant.sites:
        # Its selectors may name devices of other sites.
        found = [replace(waiver, selectors=waiver.devices) for waiver in found if waiver.devices]
    return sorted(found, key=lambda one: (one.expires, one.id))


@needs(Right.ADMINISTER)
def remove_waiver(workspace: Workspace, waiver_id: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        if not remove_document(store, _KIND, waiver_id):
            hint = "`netkeel exception list` shows them. One named line-N goes when you take it out of the policy."
            raise NotFound(f"No exception was added as {waiver_id}.", hint=hint)


def waivers_in(store: Snapshot) -> list[Waiver]:
    names = {device_id: name for name, device_id in device_ids(store).items()}
    waivers = []
    for document in list_documents(store, _KIND):
        kept = json.loads(document.text)
        kept["devices"] = tuple(names[device_id] for device_id in kept["devices"] if device_id in names)
        kept |= {"selectors": tuple(kept["selectors"]), "expires": date.fromisoformat(kept["expires"])}
        waivers.append(Waiver(**kept))
    return waivers
