"""EOS's method lists and local account rules."""

from dataclasses import replace
from functools import cache, partial

from netmodel.hardening import Amount, Console, Flag, Lockout, Method, MethodKind, MethodList
from netmodel.management import PasswordScheme
from netmodel.source import Source, Unread
from platforms import ranges
from platforms.eos.management import servers
from platforms.indented.hardening import aaa
from platforms.indented.hardening.settings import amount, cited, lines_of, named_modes
from platforms.indented.hardening.survey import Survey
from platforms.indented.statements import Block, Statement

_COMMANDS = r"aaa {kind} commands (?P<key>(?P<levels>all|{levels}) default)(?: (?P<methods>.+))?"
_PRIVILEGED = 15
_ACCOUNT = r"username (?P<key>\S+)(?>(?: (?:privilege|role|shell) \S+)*)(?: (?P<credential>nopassword|secret).*)?"


class Lists:
    """Every remote service shares the default lists. Only eAPI can have a login list of its own."""

    def __init__(self, survey: Survey) -> None:
        self._top, self._management = survey.top, survey.device.management
        self._servers_of = cache(partial(servers, survey.top))
        self._logins = aaa.lists_of(survey.top, "authentication login")
        paths = self._management.login_paths
        self._remote = [] if isinstance(paths, Unread) else [path.name for path in paths]

    def _list(self, name: str, statement: Statement | None, kind: str) -> MethodList:
        return aaa.method_list(name, statement, self._servers_of, f"the config has no {kind} list")

    def _commands(self, kind: str) -> Statement | None:
        """The list for the commands of the highest level."""
        stated = self._top.listed(_COMMANDS.format(kind=kind, levels=ranges.NUMBER_LIST))
        covering = [one for one in stated if one["levels"] == "all" or _PRIVILEGED in ranges.expand(one["levels"])]
        return covering[-1] if covering else None

    def authentication(self) -> tuple[MethodList, ...]:
        default = self._logins.get("default")
        return tuple(self._list(name, self._logins.get(name, default), "login") for name in self._remote)

    def authorization(self) -> tuple[MethodList, ...]:
        stated = (aaa.lists_of(self._top, "authorization exec").get("default"), self._commands("authorization"))
        lists = [self._list("remote login", one, "authorization") for one in stated]
        return (aaa.most_central(*lists),) if self._remote else ()

    def accounting(self) -> tuple[MethodList, ...]:
        found = self._list("remote login", self._commands("accounting"), "command accounting")
        collectors = self._management.syslog_servers
        if not isinstance(collectors, Unread) and any(method.name == "logging" for method in found.methods):
            syslog = Method("logging", MethodKind.SYSLOG, tuple(one.value for one in collectors))
            lines = [one.source for one in collectors] or [Source("the config has no remote syslog server")]
            found = replace(found, methods=(*found.methods, syslog), sources=(*found.sources, *lines))
        return (found,) if self._remote else ()

    def change_logging(self) -> Flag:
        stated = self._commands("accounting")
        source = cited(stated, "without command accounting, EOS logs only who entered and left configuration mode")
        return Flag("changes", (source,), stated is not None and stated["methods"] != "none")

    def console(self) -> Console:
        stated = self._logins.get("console") or self._logins.get("default")
        sources = (cited(stated, "EOS logins use local accounts by default"),)
        tried = stated["methods"].split() if stated and stated["methods"] else ["local"]
        passwords = self._management.passwords
        if tried[0] != "local" or isinstance(passwords, Unread):
            return Console("console", sources, auxiliary=False, enabled=True, asks_login=tried[0] != "none")
        # A key does nothing at the console, so every account without a password is open there.
        open_accounts = [one.source for one in passwords if one.scheme is PasswordScheme.NONE]
        open_accounts += lines_of(*(one for one in self._top.listed(_ACCOUNT) if one["credential"] == "nopassword"))
        return Console(
            "console", tuple(open_accounts) or sources, auxiliary=False, enabled=True, asks_login=not open_accounts
        )

    def bash(self) -> Flag:
        stated = self._commands("authorization")
        if stated is None or stated["methods"] == "none":
            return Flag(
                "Bash", (cited(stated, "without command authorization, any administrator can start Bash"),), True
            )
        return Flag("Bash", (stated.source,), Unread("roles or the AAA server decide who may run `bash`"))


def root_login(top: Block) -> Flag:
    root = top.last(r"aaa root(?: (?P<how>nopassword|secret .+))?")
    key = top.value(r"aaa root ssh-?key(?: .+)?")
    is_on = key is not None or (root is not None and not root.negated and root["how"] != "secret *")
    return Flag("root", (cited(key or root, "the root account is disabled by default"),), is_on)


def password_min_length(top: Block) -> Amount:
    security, name = top.mode("management security"), "minimum password length"
    lengths = [amount(security, "password minimum length", name, 0, "EOS takes a password of any length by default")]
    if applied := top.mode("management accounts").value(r"password policy (?P<name>\S+)"):
        policy = named_modes(security, r"password policy (?P<key>\S+)").get(applied["name"])
        lengths += [amount(policy, "minimum length", name, 0, "the password policy sets no length")] if policy else []
    return max(lengths, key=lambda length: length.value if isinstance(length.value, int) else 0)


def lockout(top: Block) -> Lockout:
    pattern = r"aaa authentication policy lockout(?: failure (?P<attempts>\d{1,9}).* duration (?P<seconds>\d{1,10}).*)?"
    return aaa.lockout(top.value(pattern), "EOS locks no account by default")
