"""Decides what a device that asks over HTTP gets, and audits it. Whatever the reason, a refusal looks the same."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from urllib.parse import quote

import platforms
from cmdb.enrolments import enrolled_config, is_awaited, list_enrolments, save_enrolment
from cmdb.snapshot import Transaction
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp.terms import ROOT, provisioning
from netmodel.errors import Damaged
from netmodel.people import Right
from netmodel.ztp import Enrolment, bare
from platforms.provisioning import MOST_IDENTITIES, Boot, Provisioning

_PATH = re.compile(rf"{ROOT}/(?P<platform>\w+)/(?:(?P<identities>[A-Za-z0-9-]+)/)?(?P<name>[\w.-]+)", re.ASCII)
_LONGEST_QUOTE = 200


@dataclass(frozen=True, slots=True)
class Request:
    address: str
    path: str
    headers: Mapping[str, str] = field(repr=False)  # By lower-case name.


@dataclass(frozen=True, slots=True)
class Origin:
    """This server, as bootstraps are to name it."""

    url: str
    pin: str | None = None


@dataclass(frozen=True, slots=True)
class Answer:
    content: str | None = field(repr=False)  # None is a refusal.
    summary: str  # As audited. What the client sent is percent-encoded in it.


class _Refused(Exception):
    def __init__(self, why: str, device: str | None = None) -> None:
        self.why, self.device = why, device


@needs(Right.ADMINISTER)
def answer_request(workspace: Workspace, request: Request, origin: Origin) -> Answer:
    """Nothing is given before its audit entry is committed."""
    asked = f"{request.address} asked for {_quoted(request.path)}"
    with workspace.write() as store:
        try:
            device, content = _content(store, request, origin)
            action, outcome = "ztp.serve", "served"
        except _Refused as refusal:
            device, content = refusal.device, None
            action, outcome = "ztp.refuse", f"refused: {refusal.why}"
        store.audit(action, device or "ztp", f"{asked}; {outcome}")
    return Answer(content, f"{device}: " * bool(device) + f"{asked}; {outcome}")


@needs(Right.ADMINISTER)
def note_refusal(workspace: Workspace, summary: str) -> None:
    """For requests that were turned away unread."""
    with workspace.write() as store:
        store.audit("ztp.refuse", "ztp", summary)


def _content(store: Transaction, request: Request, origin: Origin) -> tuple[str | None, str]:
    path = _PATH.fullmatch(request.path)
    if path is None or path["platform"] not in _platform_ids():
        raise _Refused("there is no such file")
    platform, name = path["platform"], path["name"]
    manner, boot = provisioning(platform), Boot(f"{origin.url}{ROOT}/{platform}", pin=origin.pin)
    serial = _header(request, manner.serial_header)
    identities = {*(path["identities"] or "").upper().split("-"), serial, _header(request, manner.mac_header)} - {""}
    if not identities and name == manner.bootstrap_name and manner.probes and is_awaited(store, platform, store.time):
        return None, manner.bootstrap(boot)
    enrolment = _enrolment(store, platform, identities)
    if serial and enrolment.serial and serial != enrolment.identity:
        raise _Refused(f"it says that its serial is {_quoted(serial)}", enrolment.device)
    if enrolment.served_to not in (None, request.address):
        raise _Refused(f"its config went to {enrolment.served_to}", enrolment.device)
    files = _files(store, manner, enrolment.device)
    if name == manner.bootstrap_name:
        return enrolment.device, manner.bootstrap(replace(boot, identity=enrolment.identity, files=tuple(files)))
    if name not in files:
        raise _Refused("there is no such file", enrolment.device)
    if enrolment.served is None:
        served = replace(enrolment, served=store.time, served_to=request.address)
        save_enrolment(store, served, "bind", f"from now on only {request.address} is served")
    return enrolment.device, files[name]


def _enrolment(store: Transaction, platform: str, identities: set[str]) -> Enrolment:
    if len(identities) > MOST_IDENTITIES:
        raise _Refused(f"it names more than {MOST_IDENTITIES} serials and MAC addresses")
    known = list_enrolments(store, identities)
    match [one for one in known if one.is_open(store.time)]:
        case [one] if one.platform == platform:
            return one
        case [one]:
            raise _Refused(f"it is enrolled as {one.platform}", one.device)
        case [one, other, *_]:
            raise _Refused(f"it is also enrolled as {other.device}", one.device)
    if known:
        raise _Refused(f"its enrolment is {known[0].stage(store.time)}", known[0].device)
    raise _Refused(f"{_quoted('-'.join(sorted(identities)))} is not enrolled" if identities else "it names no hardware")


def _files(store: Transaction, manner: Provisioning, device: str) -> Mapping[str, str]:
    try:
        return manner.files(enrolled_config(store, device))
    except Damaged:
        raise _Refused("its enrolled config is damaged", device) from None


def _header(request: Request, name: str | None) -> str:
    """A name that ends in `*` has its character set before its value."""
    return bare(request.headers.get(name, "").rpartition("'")[2]) if name else ""


def _quoted(text: str) -> str:
    return quote(text, errors="replace")[:_LONGEST_QUOTE]


@cache
def _platform_ids() -> frozenset[str]:
    return frozenset(platform.id for platform in platforms.discovered() if not platform.text_only)
