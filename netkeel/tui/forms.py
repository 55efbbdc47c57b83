"""A form whose answers change the store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from rich.console import RenderableType

from netkeel.tui.dialogs import Field
from netkeel.tui.marks import Tone, mark
from netkeel.tui.page import Page
from netkeel.usecases.rights import require
from netmodel.people import Right

Answers = Mapping[str, str]

REASON = Field("reason", "Reason", hint="for the audit log")
NEEDED_REASON = replace(REASON, required=True)  # For what cannot be undone, so that Enter alone does not do it.


@dataclass(frozen=True, slots=True)
class Change:
    title: str
    fields: Sequence[Field]
    make: Callable[[Answers], str]  # Calls the use case, off the screen's thread, and says what was done.
    verb: str
    body: Sequence[RenderableType] = ()
    right: Right = Right.ADMINISTER
    per_site: bool = False


def offer(page: Page, change: Change) -> None:
    """Someone without the right is told before they fill it in. If it fails, it comes back filled, with the reason."""

    def ask(fields: Sequence[Field], *complaint: RenderableType) -> None:
        page.ask(change.title, fields, *complaint, *change.body, then=make, verb=change.verb)

    def make(answers: Answers) -> None:
        filled = [field if field.secret else replace(field, value=answers[field.name]) for field in change.fields]
        page.work(
            change.title,
            lambda task: change.make(answers),
            page.notify,
            lambda reason: ask(filled, mark(reason, Tone.BAD)),
            writes=True,
        )

    page.work(
        "",
        lambda task: require(page.workspace, change.right, change.title.lower(), per_site=change.per_site),
        lambda _: ask(change.fields),
        group="right",
    )
