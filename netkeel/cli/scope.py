"""The argument that names what to look at: a folder, a containerlab topology, or devices in the store."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netkeel.cli.unlock import unlocked_store
from netmodel.errors import BadInput, StoreUnavailable

if TYPE_CHECKING:
    from netkeel.usecases.results import CheckReport
    from netkeel.usecases.survey import Survey
    from netkeel.usecases.workspace import Workspace

Scope = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[FOLDER | SELECTOR...]",
        help="A folder of configs or a .clab.yml, which need no store; or devices in the store. Nothing means all.",
    ),
]


def is_files(scope: Sequence[str]) -> bool:
    return len(scope) == 1 and Path(scope[0]).exists()


def means_files(scope: Sequence[str]) -> bool:
    """Also where the path is mistyped, which `opened` then says."""
    return is_files(scope) or bool(_paths(scope))


def _paths(scope: Sequence[str]) -> list[str]:
    return [word for word in scope if "/" in word and "=" not in word]


@contextmanager
def surveyed(scope: Sequence[str], platform: str | None = None, at: datetime | None = None) -> Iterator["Survey"]:
    with opened(scope, platform, at) as (survey, _):
        yield survey


@contextmanager
def opened(
    scope: Sequence[str], platform: str | None = None, at: datetime | None = None, *, plan_suffices: bool = False
) -> Iterator[tuple["Survey", "Workspace | None"]]:
    """With the store that it came from, if any."""
    if is_files(scope) and at:
        raise BadInput("Files have no past: --at is for the store.", hint="Leave out --at, or the folder.")
    if is_files(scope):
        from netkeel.usecases.survey_folder import survey_folder

        yield survey_folder(Path(scope[0]), platform, plan_suffices=plan_suffices), None
        return
    if paths := _paths(scope):
        if Path(paths[0]).exists():
            raise BadInput("Only one folder can be read at a time.", hint="Give the folder that holds them all.")
        raise BadInput(f"{paths[0]} does not exist.", hint="Check the path.")
    if platform:
        raise BadInput("--platform is for a folder of files.", hint=f"Select from the store with platform={platform}.")
    from netkeel.usecases.survey_store import survey_store

    with ExitStack() as stack:
        try:
            workspace = stack.enter_context(unlocked_store())
        except StoreUnavailable as error:
            error.state = f"There is no folder named {scope[0]} either." if len(scope) == 1 else error.state
            raise
        yield survey_store(workspace, scope, at), workspace


def gaps(source: "Survey | CheckReport") -> list[str]:
    from netkeel.reports import findings

    return findings.gaps(source)
