"""The steps that change a local user's password, from each platform's module `password`.

A device is only ever sent a salted hash, so its command log, and the accounting server's, never see the password.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from netmodel.capture import Completeness, Config
from netmodel.device import Device
from netmodel.errors import BadInput
from netmodel.procedure import Manners, Script, Send, Steps, Upload
from netmodel.secret import Secret
from netmodel.source import Source, Unread
from platforms.features import feature
from platforms.platform import Platform
from platforms.procedures import procedure_of
from platforms.reading import read_facts
from platforms.scripting import Order, attempt
from platforms.tree import Kind, Node

# It is typed into command lines and shells.
_USER = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.@-]{0,63}")
_CRYPT = re.compile(r"\$\w{1,8}\$[\w$./=+,]+")
_CRYPT_KINDS = ("sha512_crypt", "sha256_crypt", "md5_crypt")
_ROUNDS = 5000  # The only number that a hash does not spell out, and the only one that every switch takes.
_SHELL = Manners(errors=r"^(?:sudo|chpasswd): (?!unable to resolve host)")


@dataclass(frozen=True, slots=True)
class Account:
    platform: Platform
    name: str  # Unique to this change, and fit to name a file.
    config: str = field(repr=False)
    user: str

    def script(self) -> Script:
        """Of a change that changes nothing: it tells how the device is spoken to, saved, and asked for a timer."""
        order = Order(self.platform, self.name, self.config, self.config, (), 60, True, tuple, tuple)
        return procedure_of(self.platform).script(order)

    def statement(self, *path: str) -> re.Match[str]:
        """The statement that matches the last pattern, under those that match the others."""
        nodes: Sequence[Node] = self.platform.read_tree(self.config)
        for pattern in path:
            pattern = pattern.replace("USER", re.escape(self.user))
            matches = [(node, re.fullmatch(pattern, node.text)) for node in nodes if node.kind is Kind.STATEMENT]
            found = next((match for _, match in matches if match), None)
            nodes = [child for node, match in matches if match for child in node.children]
        if found is None:
            raise self.not_local()
        return found

    def local_hash(self) -> str | None:
        """None if the config hides it. A user that the config lacks is refused, since a password would add it."""
        facts = read_facts(self.platform, Config(self.config, Completeness.VERIFIED), brief=True)
        if _source_of(facts, self.user) is None:
            raise self.not_local()
        line = user_line(facts, self.config, self.user)
        return line.hash if line else None

    def not_local(self) -> BadInput:
        hint = "If it is a TACACS+ or RADIUS account, change it there and use `netkeel credential add --replace`."
        return BadInput(f"Its config has no local user {self.user} with a hashed password.", hint=hint)


@dataclass(frozen=True, slots=True)
class UserLine:
    """Where a config has a local user's password."""

    index: int  # Of the line, from 0.
    hash: str | None = field(repr=False)  # None if it is hidden, or is no crypt hash.

    def fits(self, password: Secret) -> bool | None:
        """None for a kind of hash that netkeel never sets. One that names its rounds could take hours to check."""
        from passlib.context import CryptContext

        if self.hash is None:
            return None
        _, kind, salt, *rest = self.hash.split("$")
        with suppress(ValueError):
            if kind == "9":
                from netutils.password import encrypt_cisco_type9

                return encrypt_cisco_type9(password.reveal(), salt) == self.hash
            if len(rest) == 1:
                return bool(CryptContext(_CRYPT_KINDS).verify(password.reveal(), self.hash))
        return None


def user_line(facts: Device, config: str, user: str) -> UserLine | None:
    if (source := _source_of(facts, user)) is None or not source.line:
        return None
    hashes = _CRYPT.findall(config.split("\n")[source.line - 1])
    return UserLine(source.line - 1, hashes[0] if len(hashes) == 1 else None)


def _source_of(facts: Device, user: str) -> Source | None:
    passwords = () if isinstance(facts.management.passwords, Unread) else facts.management.passwords
    return next((one.source for one in passwords if one.account == f"user {user}"), None)


@dataclass(frozen=True, slots=True)
class PasswordChange:
    manners: Manners
    set_to: Callable[[Secret], Steps]  # Takes effect at once, and leaves the session fit for more.
    put_back: Steps | None = None  # The hash that it has now, where the config shows it.
    save: Steps = ()
    discard: Steps = ()  # After a refusal, in a new session.
    timer_runs: Send | None = None  # Such a timer would take the new password back.


@dataclass(frozen=True, slots=True)
class PasswordFeature:
    """The module `password`."""

    change: Callable[[Account], PasswordChange]


def password_change(platform: Platform, name: str, config: str, user: str) -> PasswordChange:
    if (found := feature(platform, "password", PasswordFeature)) is None:
        raise BadInput(f"netkeel cannot change passwords on {platform.title}.", hint="Give it a credential of its own.")
    if not _USER.fullmatch(user):
        raise BadInput("The user's name has a character that is not safe to type into a device.")
    return found.change(Account(platform, name, config, user))


def by_steps(
    account: Account, steps: Callable[[str], Steps], hashed: Callable[[Secret], str], before: str | None = None
) -> PasswordChange:
    """`steps` sets a hash, as `hashed` writes it or as it was `before`."""
    script = account.script()
    put_back = steps(before) if before and "$" in before else None
    return PasswordChange(
        script.manners, lambda password: steps(hashed(password)), put_back, script.save, timer_runs=script.status
    )


def by_user_line(account: Account, pattern: str, hashed: Callable[[Secret], str]) -> PasswordChange:
    """Types the user's line again, so that its role and privilege stay. The pattern's group `hash` is replaced."""
    found = account.statement(pattern)

    def steps(value: str) -> Steps:
        line = found.string[: found.start("hash")] + value + found.string[found.end("hash") :]
        return (Send("configure terminal"), Send(line, line=1), Send("end"))

    return by_steps(account, steps, hashed, found["hash"])


def by_chpasswd(account: Account) -> PasswordChange:
    """For a Linux account, which is in no config and needs no saving. A file keeps the hash out of `ps`."""
    file, sudo = f"/tmp/{account.name}", "" if account.user == "root" else "sudo "
    remove = attempt(f"rm -f {file}")

    def set_to(password: Secret) -> Steps:
        return (Upload(file, f"{account.user}:{sha512(password)}\n"), Send(f"{sudo}chpasswd -e < {file}"), *remove)

    return PasswordChange(_SHELL, set_to, discard=remove)


def sha512(password: Secret) -> str:
    from passlib.hash import sha512_crypt

    return str(sha512_crypt.using(rounds=_ROUNDS).hash(password.reveal()))


def sha256(password: Secret, salt_size: int) -> str:
    from passlib.hash import sha256_crypt

    return str(sha256_crypt.using(rounds=_ROUNDS, salt_size=salt_size).hash(password.reveal()))


def cisco_md5(password: Secret) -> str:
    """Only for an account that has this kind now, since its release may know no better one."""
    from passlib.hash import md5_crypt

    return str(md5_crypt.using(salt_size=4).hash(password.reveal()))
