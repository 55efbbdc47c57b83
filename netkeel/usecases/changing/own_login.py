"""Notices that a version would give netkeel's own account another password, as one from before a rotation does."""

from dataclasses import replace

from cmdb.versions import StoredConfig
from netkeel.usecases.read_facts import facts_of
from netmodel.access import Credential
from netmodel.capture import Config
from netmodel.device import Device
from netmodel.errors import BadInput
from netmodel.history import Version
from platforms.passwords import UserLine, user_line

_WAY_ROUND = "Add --keep-login, which leaves that user's line as the device has it now."


def login_cautions(
    login: Credential, live: StoredConfig, after: Config, version: Version, *, reverts: bool
) -> list[str]:
    """Raises where it would certainly lock us out, with no timer to let us back in."""
    if not (login.password and (now := _line_of(login, live, live.config)) and now.hash):
        return []
    then = _line_of(login, live, after)
    if then and (then.hash == now.hash or then.fits(login.password)):
        return []
    if (works := now.fits(login.password)) is False:
        return []  # Logins do not go by the local account, since it has another password than ours.
    what = f"{version} gives {login.username}, the user that netkeel logs in as, {'another' if then else 'no'} password"
    if not (then and then.hash and works) or login.private_key:
        return [f"{what}. That may lock netkeel out." + (f" {_WAY_ROUND}" if then else "")]
    if reverts:
        return [f"{what}. The new connection would be refused, and the timer would undo the change. {_WAY_ROUND}"]
    raise BadInput(f"{what}. With no timer, netkeel would stay locked out.", state="Nothing was sent.", hint=_WAY_ROUND)


def with_present_login(login: Credential, live: StoredConfig, after: Config) -> Config:
    now, then = _line_of(login, live, live.config), _line_of(login, live, after)
    if now is None:
        return after
    if then:
        lines = after.text.split("\n")
        lines[then.index] = live.config.text.split("\n")[now.index]
        kept = replace(after, text="\n".join(lines))
        # The two may be written in different forms, such as braces and `set` commands.
        if (found := _line_of(login, live, kept)) and found.hash == now.hash:
            return kept
    raise BadInput(
        f"That version has no line for the password of {login.username} that the present one could replace.",
        state="Nothing was sent.",
        hint=f"Send only the lines that you need, with `netkeel push FILE {live.version.device}`.",
    )


def _line_of(login: Credential, live: StoredConfig, config: Config) -> UserLine | None:
    facts = facts_of(live.version.platform, config, brief=True)
    return user_line(facts, config.text, login.username) if isinstance(facts, Device) else None
