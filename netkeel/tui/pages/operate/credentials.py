"""The logins that netkeel uses. A secret can be typed in, but is never shown or read back."""

from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from netkeel.reports.text import count, plain
from netkeel.tui.browser import Browser
from netkeel.tui.dialogs import Field
from netkeel.tui.forms import NEEDED_REASON, REASON, Answers, Change, offer
from netkeel.tui.page import Page, Section
from netkeel.tui.table import Column
from netmodel.access import Credential
from netmodel.errors import BadInput
from netmodel.secret import Secret

if TYPE_CHECKING:
    from netkeel.usecases.manage_credentials import CredentialSummary

_SECRETS = (
    Field("password", "Password", required=True, secret=True),
    Field("again", "The same again", required=True, secret=True),
    Field("enable", "Enable secret", secret=True),
)


class CredentialsPage(Page):
    NAME, TITLE, SECTION, ORDER = "credentials", "Credentials", Section.OPERATE, 40
    HELP = "The logins that netkeel uses, whose secrets are never shown. `netkeel credential add` also takes SSH keys."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "add", "Add", tooltip="Add a login with a password"),
        Binding("e", "replace", "Replace", tooltip="Replace this login in the vault"),
        Binding("d,delete", "remove", "Remove", tooltip="Remove this login"),
    ]

    def compose(self) -> ComposeResult:
        columns = [
            Column["CredentialSummary"]("Name", lambda one: one.name),
            Column["CredentialSummary"]("User", lambda one: one.username),
            Column["CredentialSummary"]("Devices", lambda one: one.devices, right=True),
            Column["CredentialSummary"]("Holds", lambda one: one.holds, prose=True),
        ]
        empty = "There is no login yet. Press a to add one: devices use `default` unless they name another."
        self._list = Browser(columns, title="Credentials", key=lambda one: one.name, empty=empty)
        yield self._list

    def load(self) -> None:
        def read() -> list["CredentialSummary"]:
            from netkeel.usecases.manage_credentials import list_credentials

            return list_credentials(self.workspace)

        note = plain("Secrets are sealed in the vault, and never shown.", "dim")
        self.work("Reading the vault", lambda task: read(), lambda rows: self._list.show(rows, note), self._list.fail)

    def action_add(self) -> None:
        fields = Field("name", "Name", hint="such as default", required=True), Field("user", "User", required=True)
        offer(self, Change("Add a login", (*fields, *_SECRETS, REASON), self._keep, "Add"))

    def action_replace(self) -> None:
        if one := self._list.current:
            fields = Field("user", "User", one.username, required=True), *_SECRETS, REASON
            body = [f"All that it holds is replaced: {', '.join(one.holds)}. No device is changed."]
            offer(self, Change(f"Replace {one.name}", fields, lambda said: self._keep(said, one.name), "Replace", body))

    def action_remove(self) -> None:
        from netkeel.usecases.manage_credentials import remove_credential

        if one := self._list.current:

            def make(answers: Answers) -> str:
                remove_credential(self.workspace, one.name, answers["reason"])
                return f"The login {one.name} was removed."

            body = [f"It is the login of {count(one.devices, 'device')}, and cannot be brought back."]
            offer(self, Change(f"Remove {one.name}", [NEEDED_REASON], make, "Remove", body))

    def _keep(self, answers: Answers, replaced: str | None = None) -> str:
        from netkeel.usecases.manage_credentials import add_credential

        if answers["password"] != answers["again"]:
            raise BadInput("The two passwords differ.")
        enable = Secret(answers["enable"]) if answers["enable"] else None
        login = Credential(replaced or answers["name"], answers["user"], Secret(answers["password"]), None, enable)
        add_credential(self.workspace, login, replace=replaced is not None, reason=answers["reason"] or None)
        return f"The login {login.name} is in the vault."
