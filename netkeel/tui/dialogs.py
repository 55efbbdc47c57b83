"""Questions. Nothing is confirmed by Enter alone, so a key pressed once too often changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.suggester import SuggestFromList
from textual.widgets import Button, Input, Label, Select, Static

from netkeel.reports.text import plain, printable
from netkeel.tui.marks import Tone, mark
from netkeel.tui.panels import entitle, stacked

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; }
    Dialog > Vertical {
        width: 76; max-width: 100%; height: auto; max-height: 100%; padding: 1 2 0 2;
        background: $surface; border: round $primary; border-title-style: bold;
    }
    Dialog VerticalScroll { height: auto; max-height: 70vh; scrollbar-size-vertical: 1; }
    Dialog .buttons { height: 1; margin-top: 1; align-horizontal: right; }
    Dialog Button { margin-left: 2; padding: 0 1; background: $panel; }
    Dialog .field { height: 1; margin-top: 1; }
    Dialog .field > Label { width: 20; }
    Dialog .field > Input, Dialog .field > Select { width: 1fr; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical()
        entitle(self.box, title)


def _buttons(yes: str, no: str, *, danger: bool = False) -> Horizontal:
    return Horizontal(
        Button(plain(no), id="no", compact=True),
        Button(plain(yes), "error" if danger else "primary", id="yes", compact=True),
        classes="buttons",
    )


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)"), Binding("n", "dismiss(False)")]

    def __init__(self, title: str, *body: RenderableType, verb: str = "Yes", danger: bool = False) -> None:
        super().__init__(title)
        self._body, self._verb, self._danger = body, verb, danger

    def compose(self) -> ComposeResult:
        with self.box:
            yield VerticalScroll(Static(stacked(*self._body)))
            yield _buttons(f"y {self._verb}", "n Cancel", danger=self._danger)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    value: str = ""
    hint: str = ""
    required: bool = False
    secret: bool = False  # Never shown, and not stripped of spaces.
    choices: Sequence[str] = ()  # One of these, from a menu.
    suggestions: Sequence[str] = ()  # Completed as one types.


class Form(Dialog[Mapping[str, str]]):
    """Enter moves to the next field, and in the last one submits."""

    AUTO_FOCUS = "Input, Select"

    def __init__(self, title: str, fields: Sequence[Field], *body: RenderableType, verb: str = "Save") -> None:
        super().__init__(title)
        self._fields, self._body, self._verb = fields, body, verb
        self._controls = [_control(field) for field in fields]
        self._complaint = Static()
        self._complaint.display = False

    def compose(self) -> ComposeResult:
        with self.box:
            with VerticalScroll(can_focus=False):
                if self._body:
                    yield Static(stacked(*self._body))
                for field, control in zip(self._fields, self._controls, strict=True):
                    yield Horizontal(Label(plain(field.label + " *" * field.required)), control, classes="field")
            yield self._complaint
            yield _buttons(f"⏎ {self._verb}", "esc Cancel")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input is self._controls[-1]:
            self._submit()
        else:
            self.focus_next()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "yes":
            self._submit()
        else:
            self.dismiss()

    def _submit(self) -> None:
        answers = {}
        for field, control in zip(self._fields, self._controls, strict=True):
            answers[field.name] = str(control.value) if field.secret else str(control.value).strip()
            if field.required and not answers[field.name]:
                self._complaint.update(mark(f"{field.label} is needed.", Tone.BAD))
                self._complaint.display = True
                control.focus()
                return
        self.dismiss(answers)


def _control(field: Field) -> Input | Select[str]:
    if field.choices:
        options = [(plain(choice), choice) for choice in field.choices]
        chosen = field.value if field.value in field.choices else field.choices[0]
        return Select(options, value=chosen, allow_blank=False, compact=True)
    suggester = SuggestFromList(map(printable, field.suggestions), case_sensitive=False) if field.suggestions else None
    return Input(
        printable(field.value), printable(field.hint), password=field.secret, suggester=suggester, compact=True
    )
