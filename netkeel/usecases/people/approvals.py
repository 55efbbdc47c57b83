"""Where it is required, a second person approves each change before it is sent."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from cmdb.devices import device_ids
from cmdb.documents import document_text, list_documents, put_document, remove_document
from cmdb.snapshot import Snapshot, Transaction
from netkeel.usecases.rights import needs, refuse
from netkeel.usecases.workspace import Workspace
from netmodel.change import DiffLine
from netmodel.errors import ApprovalNeeded, NotFound
from netmodel.people import Right

if TYPE_CHECKING:
    from netkeel.usecases.changing.plans import Plan

LIFETIME = timedelta(hours=24)  # Of a request, and again of its approval.
_KIND, _SETTING = "approval", ("setting", "second person")


@dataclass(frozen=True, slots=True)
class AskedChange:
    device: str
    diff: tuple[DiffLine, ...]  # Redacted.
    cautions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    label: str
    requester: str
    reason: str | None
    expires: datetime
    changes: tuple[AskedChange, ...]
    objections: tuple[str, ...]  # Of the checks on the fabric model, which the requester overrides.
    approver: str | None = None


@dataclass(frozen=True, slots=True)
class _Kept:
    request: Request
    digest: str  # Never shown: it would let guesses at a secret be tested.
    device_ids: tuple[int, ...]


_KEPT = TypeAdapter(_Kept)


@needs(Right.ADMINISTER)
def require_approvals(workspace: Workspace, required: bool, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        put_document(store, *_SETTING, json.dumps(required), "required" if required else "not required")


@needs(Right.READ, per_site=True)
def approvals_required(workspace: Workspace) -> bool:
    with workspace.read() as store:
        return document_text(store, *_SETTING) == "true"


@needs(Right.READ, per_site=True)
def list_requests(workspace: Workspace) -> list[Request]:
    """Those that wait, and those that are approved but not yet sent."""
    with workspace.read() as store:
        return sorted((kept.request for kept in _open_requests(store)), key=lambda request: request.expires)


@needs(Right.READ, per_site=True)
def get_request(workspace: Workspace, request_id: str) -> Request:
    with workspace.read() as store:
        return _find(store, request_id).request


@needs(Right.OPERATE, per_site=True)
def approve(workspace: Workspace, request_id: str, reason: str | None = None) -> Request:
    request = get_request(workspace, request_id)
    if not (workspace.badge and workspace.badge.user):
        why = "an approver signs in as a user, by setting NETKEEL_TOKEN to a token made with --user"
        refuse(workspace, f"approve {request.id}", why)
    if workspace.actor.lower() == request.requester.lower():
        refuse(workspace, f"approve {request.id}", "it takes a second person")
    with workspace.write(reason) as store:
        kept = _find(store, request_id)
        approved = replace(kept.request, approver=workspace.actor, expires=store.time + LIFETIME)
        _keep(store, replace(kept, request=approved), f"approved, for {approved.requester}")
    return approved


@needs(Right.OPERATE, per_site=True)
def reject(workspace: Workspace, request_id: str, reason: str | None = None) -> None:
    with workspace.write(reason) as store:
        remove_document(store, _KIND, _find(store, request_id).request.id)


def spend_approval(
    workspace: Workspace, label: str, plans: Sequence["Plan"], reason: str | None, objections: Sequence[str] = ()
) -> None:
    """Uses up the approval of exactly these plans. Where one is required and there is none, asks for it and raises."""
    if not plans or not approvals_required(workspace):
        return
    digest = _digest(workspace.actor, plans, objections)
    with workspace.write(reason) as store:
        _drop_lapsed(store)
        request = next((kept.request for kept in _open_requests(store) if kept.digest == digest), None)
        if request and request.approver:
            store.audit("approval.use", request.id, f"{label}; approved by {request.approver}")
            remove_document(store, _KIND, request.id)
            return
        if not request:
            changes = tuple(AskedChange(plan.device, plan.diff, _cautions(plan)) for plan in plans)
            terms = (label, workspace.actor, reason, store.time + LIFETIME, changes, tuple(objections))
            request, ids = Request(f"ap-{secrets.token_hex(4)}", *terms), device_ids(store)
            kept = _Kept(request, digest, tuple(ids[plan.device] for plan in plans))
            _keep(store, kept, f"{label}, devices to change: {len(plans)}")
        store.audit("refused", label, f"{request.id} is not approved yet")
    raise ApprovalNeeded(
        f"A second person must approve this change. It waits as {request.id}.",
        state="Nothing was sent.",
        hint=f"Ask another operator to run `netkeel approval grant {request.id}`, then send it again.",
    )


def _cautions(plan: "Plan") -> tuple[str, ...]:
    return (*plan.cautions, *dict.fromkeys(plan.risks.values()))


def _digest(actor: str, plans: Sequence["Plan"], objections: Sequence[str]) -> str:
    """An approval is for one person, one change, and the versions that it was planned on."""
    sent = sorted([str(plan.before), plan.intent.after, plan.intent.snippet or ""] for plan in plans)
    return hashlib.sha256(json.dumps([actor, sent, sorted(objections)]).encode()).hexdigest()


def _keep(store: Transaction, kept: _Kept, detail: str) -> None:
    put_document(store, _KIND, kept.request.id, _KEPT.dump_json(kept).decode(), detail)


def _all(store: Snapshot) -> list[_Kept]:
    return [_KEPT.validate_json(document.text) for document in list_documents(store, _KIND)]


def _open_requests(store: Snapshot) -> list[_Kept]:
    """Only those whose every device is in the actor's sites."""
    now, shown = datetime.now(UTC), set(device_ids(store).values())
    return [kept for kept in _all(store) if kept.request.expires > now and shown.issuperset(kept.device_ids)]


def _drop_lapsed(store: Transaction) -> None:
    for kept in _all(store):
        if kept.request.expires <= store.time:
            remove_document(store, _KIND, kept.request.id)


def _find(store: Snapshot, request_id: str) -> _Kept:
    if found := next((kept for kept in _open_requests(store) if kept.request.id == request_id.lower()), None):
        return found
    raise NotFound(f"No request {request_id} is open.", hint="`netkeel approval list` shows those that are.")
