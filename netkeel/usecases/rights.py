"""Holds each use case to the rights of whoever calls it, whichever front end they came through."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

from netmodel.errors import Forbidden, NotFound, OutsideSites, StoreUnavailable
from netmodel.people import Right, Role

if TYPE_CHECKING:
    from netkeel.usecases.workspace import Workspace

log = logging.getLogger("netkeel")

UseCase = TypeVar("UseCase", bound=Callable[..., Any])

_WHO_MAY = {
    Right.READ: f"the role {Role.VIEWER}",
    Right.OPERATE: f"the role {Role.OPERATOR} or {Role.ADMIN}",
    Right.ADMINISTER: f"the role {Role.ADMIN}",
    Right.REVEAL: "the right to reveal secrets",
}


def needs(right: Right, *, per_site: bool = False) -> Callable[[UseCase], UseCase]:
    """For a function whose first argument is the workspace.

    People limited to sites are refused, unless `per_site` promises that it reads and changes nothing but what belongs
    to the devices that the workspace shows.
    """

    def guard(use_case: UseCase) -> UseCase:
        action = use_case.__name__.replace("_", " ")

        @wraps(use_case)
        def guarded(workspace: "Workspace", *arguments: Any, **options: Any) -> Any:
            require(workspace, right, action, per_site=per_site)
            log.debug("%s, for %s (%s)", action, workspace.actor, workspace.grant)
            try:
                return use_case(workspace, *arguments, **options)
            except OutsideSites as error:
                note_refusal(workspace, action, f"outside {', '.join(workspace.grant.sites)}: {error.message}")
                raise NotFound(error.message, state=error.state, hint=error.hint) from None

        guarded.__dict__["needs"] = (right, per_site)
        return cast(UseCase, guarded)

    return guard


def require(workspace: "Workspace", right: Right, action: str, *, per_site: bool = True) -> None:
    """Call it outside any write, since a refusal is written to the audit log."""
    if not workspace.grant.allows(right):
        refuse(workspace, action, f"it needs {_WHO_MAY[right]}")
    if workspace.grant.sites and not per_site:
        refuse(workspace, action, f"it concerns every site, not only {', '.join(workspace.grant.sites)}")


def refuse(workspace: "Workspace", action: str, why: str) -> NoReturn:
    note_refusal(workspace, action, why)
    raise Forbidden(f"{workspace.actor} may not do this ({action}): {why}.", hint="Ask an admin of this store.")


def note_refusal(workspace: "Workspace", action: str, why: str) -> None:
    # A store that cannot be written is no reason to allow it, or to hide the refusal.
    with suppress(StoreUnavailable), workspace.write() as store:
        store.audit("refused", action, why)
