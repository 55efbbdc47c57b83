"""What the routes are given: the signed-in workspace, kept results, paging and the common parameters."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Annotated, Generic, TypeVar, cast
from urllib.parse import urlencode

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import AfterValidator, StringConstraints

from netkeel.api.admission import Admission
from netkeel.api.memo import Memo
from netkeel.api.replies import Reply, extended
from netkeel.api.snapshots import Listing, Snapshots
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput, NotSignedIn
from netmodel.secret import Secret

T = TypeVar("T")

USUAL_PAGE, LARGEST_PAGE = 500, 5000
MOST_SELECTORS = 100
_PAGING = ("limit", "offset", "snapshot")
_BEARER = HTTPBearer(scheme_name="token", description="From `netkeel token add`.", auto_error=False)


def _printable(text: str) -> str:
    if not (text.isprintable() and text.strip()):
        raise ValueError("give one line of printable text")
    return text


Line = Annotated[str, StringConstraints(min_length=1, max_length=500), AfterValidator(_printable)]
Reason = Annotated[Line | None, Query(description="Why. It goes to the audit log.")]


@dataclass(frozen=True, slots=True)
class Shared:
    """One for the whole application."""

    admission: Admission
    memo: Memo = field(default_factory=Memo)
    snapshots: Snapshots = field(default_factory=Snapshots)


@dataclass(frozen=True, slots=True)
class Session:
    workspace: Workspace
    shared: Shared

    def once(self, question: Hashable, work: Callable[[], T]) -> T:
        return self.shared.memo.once(self.workspace, question, work)


def _session(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Session:
    if bearer is None:
        hint = "Send `Authorization: Bearer TOKEN`, with a token from `netkeel token add`."
        raise NotSignedIn("This needs a token.", hint=hint)
    shared = cast(Shared, request.app.state.shared)
    address = request.client.host if request.client else "an unknown address"
    workspace = shared.admission.sign_in(Secret(bearer.credentials), address)
    _refuse_unknown_parameters(request)
    return Session(workspace, shared)


def _refuse_unknown_parameters(request: Request) -> None:
    """A misspelt filter would otherwise answer another question than the one that was meant."""
    known = request.app.state.parameters[request.scope["endpoint"].__name__]
    if unknown := [name for name in request.query_params if name not in known]:
        hint = f"It takes: {', '.join(known)}." if known else "It takes none."
        raise BadInput(f"This route has no parameter {unknown[0][:20]!r}.", hint=hint)


Caller = Annotated[Session, Depends(_session)]


def _selectors(
    select: Annotated[
        tuple[Line, ...], Query(max_length=MOST_SELECTORS, description="A device's name, a glob or `key=value`.")
    ] = (),
    site: Annotated[tuple[Line, ...], Query(max_length=MOST_SELECTORS, description="Short for `select=site=`.")] = (),
    role: Annotated[tuple[Line, ...], Query(max_length=MOST_SELECTORS, description="Short for `select=role=`.")] = (),
) -> tuple[str, ...]:
    return *select, *(f"site={one}" for one in site), *(f"role={one}" for one in role)


Selectors = Annotated[tuple[str, ...], Depends(_selectors)]


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    """Follow `next` until it is null. `cautions` says what is not known: an empty list is no all clear without it."""

    items: list[T]
    total: int
    offset: int
    limit: int
    next: str | None
    cautions: list[str]


@dataclass(frozen=True, slots=True)
class Paging:
    request: Request
    caller: Caller
    limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE, description="Items on a page.")] = USUAL_PAGE
    offset: Annotated[int, Query(ge=0, le=10**9, description="Items to skip.")] = 0
    snapshot: Annotated[Line | None, Query(description="As `next` gives it. It holds the list still.")] = None

    def of(self, work: Callable[[], Listing]) -> Reply:
        workspace, snapshots = self.caller.workspace, self.caller.shared.snapshots
        path = self.request.scope["raw_path"].decode().partition("?")[0]
        filters = tuple(pair for pair in self.request.query_params.multi_items() if pair[0] not in _PAGING)
        owner = workspace.actor, workspace.grant, self.request.scope["path"], filters
        listing = snapshots.find(owner, self.snapshot) if self.snapshot else work()
        end, following = self.offset + self.limit, None
        if end < len(listing.items):
            paging = self.limit, end, self.snapshot or snapshots.hold(owner, listing)
            following = f"{path}?{urlencode([*filters, *zip(_PAGING, paging, strict=True)])}"
        items, cautions = list(listing.items[self.offset : end]), list(listing.cautions)
        if workspace.grant.sites:
            cautions.append(f"This token sees only these sites: {', '.join(workspace.grant.sites)}.")
        page = Page(items, len(listing.items), self.offset, self.limit, following, cautions)
        return Reply(extended(page, **listing.more))


Pages = Annotated[Paging, Depends()]
