"""Adds, lists and removes channels. Their URLs and passwords never leave here, but to be sent."""

import re
import secrets
from base64 import b64encode
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from cmdb import outbox
from collectors import senders
from collectors.certificates import trusted
from collectors.loopback import is_loopback
from collectors.values import split_host_and_port
from netkeel.usecases.jobs.timing import local_zone, zone_named
from netkeel.usecases.notices import stored
from netkeel.usecases.notices.watch import told_already
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput
from netmodel.notices import Channel, Mail, Medium, NoticeKind, Security
from netmodel.people import Right
from netmodel.secret import Secret

_ADDRESS = re.compile(r"[A-Za-z0-9_+'-][A-Za-z0-9._+'=-]{0,63}@[A-Za-z0-9][A-Za-z0-9.-]{0,252}")
_USUAL_PORTS = {Security.STARTTLS: 587, Security.TLS: 465, Security.NONE: 25}


@dataclass(frozen=True, slots=True)
class ChannelSummary:
    name: str
    medium: Medium
    to: tuple[str, ...]  # The recipients, or only the host of a URL.
    kinds: tuple[NoticeKind, ...]
    selectors: tuple[str, ...]
    digest_at: str | None
    failing: str | None = None  # Why its oldest notice is still waiting.


def mail_through(server: str, sender: str, to: tuple[str, ...], security: Security, username: str | None) -> Mail:
    try:
        host, port = split_host_and_port(server, default_port=_USUAL_PORTS[security])
    except ValueError:
        raise BadInput(f"{server} is not a mail server's address.", hint="Write it as mail.example.net:587.") from None
    return Mail(host, port, sender, to, security, username)


def zone_or_local(name: str | None) -> str:
    return zone_named(name).key if name else local_zone()


@needs(Right.ADMINISTER)
def add_channel(
    workspace: Workspace,
    channel: Channel,
    reason: str | None = None,
    *,
    in_clear: bool = False,
    replacing: bool = False,
) -> tuple[ChannelSummary, Secret | None]:
    """Also returns a webhook's new signing key. A channel that is replaced keeps its outbox, and misses nothing."""
    channel = _vetted(channel, in_clear)
    key = None
    if channel.medium is Medium.WEBHOOK:
        key = Secret(senders.KEY_PREFIX + b64encode(secrets.token_bytes(32)).decode())
        channel = replace(channel, secret=key)
    with workspace.read() as store:
        select_assets(store, channel.selectors)
    told = told_already(workspace, channel, datetime.now(UTC))
    with workspace.write(reason) as store:
        old = stored.find_channel(store, channel.name)
        if old and not replacing:
            raise BadInput(f"The channel {channel.name} exists.", hint="Add --replace to change it.")
        stored.put_channel(store, channel)
        if not old or (old.kinds, old.selectors) != (channel.kinds, channel.selectors):
            before = stored.read_told(store, channel.name) if old else None
            stored.put_told(store, channel.name, _carried_over(old, before, told) if old and before else told)
    return _summary(channel), key


def _carried_over(old: Channel, before: stored.Told, told: stored.Told) -> stored.Told:
    """The changes and the digest that it was owed are still owed."""
    if NoticeKind.CHANGE in old.kinds:
        told.since, told.last_version = before.since, before.last_version
    if NoticeKind.DIGEST in old.kinds:
        told.last_digest = before.last_digest
    return told


@needs(Right.ADMINISTER)
def list_channels(workspace: Workspace) -> list[ChannelSummary]:
    with workspace.read() as store:
        return [
            replace(
                _summary(channel), failing=letter.error if (letter := outbox.next_letter(store, channel.name)) else None
            )
            for channel in stored.channels_in(store)
        ]


@needs(Right.ADMINISTER)
def remove_channel(workspace: Workspace, name: str, reason: str | None = None) -> None:
    """With its part of the outbox."""
    with workspace.write(reason) as store:
        stored.drop_channel(store, name)
        outbox.drop_letters(store, name)


def _vetted(channel: Channel, in_clear: bool) -> Channel:
    if channel.mail:
        _check_mail(channel.mail, channel.secret)
    elif channel.url:
        scheme, host = senders.scheme_and_host(channel.url)
        if scheme == "http" and not (in_clear or is_loopback(host)):
            hint = "Give an https:// URL, or add --security none."
            raise BadInput(f"Diffs would cross the network to {host} in the clear.", hint=hint)
    else:
        raise BadInput("A channel needs a mail server or a URL.")
    zone_named(channel.timezone)
    # The service may start in another folder.
    ca_file = str(Path(channel.ca_file).absolute()) if channel.ca_file else None
    if ca_file:
        trusted(ca_file)
    return replace(channel, ca_file=ca_file, kinds=tuple(kind for kind in NoticeKind if kind in channel.kinds))


def _check_mail(mail: Mail, password: Secret | None) -> None:
    for address in (mail.sender, *mail.to):
        if not _ADDRESS.fullmatch(address):
            raise BadInput(f"{address} is not an e-mail address.", hint="Give one bare address, as noc@example.net.")
    if mail.username and mail.security is Security.NONE:
        raise BadInput("The password would be sent in the clear.", hint="Give --security starttls or tls.")
    if not f"{mail.username}{password.reveal() if password else ''}".isascii():
        raise BadInput("The mail login must be ASCII.", hint="Choose another user name or password.")


def _summary(channel: Channel) -> ChannelSummary:
    to = (senders.scheme_and_host(channel.url)[1],) if channel.url else channel.mail.to if channel.mail else ()
    digest = f"{channel.digest_at:%H:%M} {channel.timezone}" if NoticeKind.DIGEST in channel.kinds else None
    return ChannelSummary(channel.name, channel.medium, to, channel.kinds, channel.selectors, digest)
