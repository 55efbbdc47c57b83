"""Opens and closes enrolments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from cmdb.devices import get_asset, list_assets
from cmdb.enrolments import get_enrolment, list_enrolments, save_enrolment
from cmdb.snapshot import Snapshot, Transaction
from cmdb.timeline import spell_time
from cmdb.versions import latest_number
from collectors.files import read_text
from netkeel.usecases.rights import needs
from netkeel.usecases.select import select_assets
from netkeel.usecases.templates.secrecy import require_for_template
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp import configs
from netkeel.usecases.ztp.terms import provisioning, read_mac, read_serial
from netmodel.asset import Asset
from netmodel.errors import BadInput
from netmodel.people import Right
from netmodel.ztp import Enrolment, bare

LONGEST_OPEN = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Hardware:
    """As the operator describes it. The model and the version default to the inventory's."""

    serial: str | None = None
    mac: str | None = None
    model: str | None = None
    version: str | None = None


@dataclass(frozen=True, slots=True)
class Enrolled:
    enrolment: Enrolment
    cautions: tuple[str, ...]


@needs(Right.ADMINISTER, per_site=True)
def register_device(
    workspace: Workspace,
    device: str,
    hardware: Hardware,
    open_for: timedelta,
    *,
    template: Path | None = None,
    config: Path | None = None,
    reason: str | None = None,
) -> Enrolled:
    """The config is rendered now: a later change to its template or variables does not reach it."""
    if template and config:
        raise BadInput("Give --template or --config, not both.")
    hardware = _vetted(hardware)
    with workspace.read() as store:
        asset, platform = _provisionable(store, device)
    if template:
        require_for_template(workspace, read_text(template), template.name, [asset])
    with workspace.read() as store:
        chosen = (
            configs.from_file(asset, platform, config)
            if config
            else configs.from_template(store, asset, platform, template)
        )
        if latest_number(store, asset.name):
            in_service = (
                f"{asset.name} has stored versions. `netkeel replace` would give new hardware the last good one."
            )
            chosen = replace(chosen, cautions=(*chosen.cautions, in_service))
    with workspace.write(reason) as store:
        return _enrol(store, asset, platform, hardware, chosen, open_for, replaces=False)


@needs(Right.ADMINISTER, per_site=True)
def replace_device(
    workspace: Workspace,
    device: str,
    hardware: Hardware,
    open_for: timedelta,
    *,
    number: int | None = None,
    without_secrets: bool = False,
    reason: str | None = None,
) -> Enrolled:
    """The pinned host key stays until the config has been fetched: the old hardware may still be running."""
    hardware = _vetted(hardware)
    with workspace.read() as store:
        asset, platform = _provisionable(store, device)
        chosen = configs.from_history(store, asset, platform, number, without_secrets=without_secrets)
    chosen = replace(chosen, cautions=(*_differences(asset, hardware), *chosen.cautions))
    with workspace.write(reason) as store:
        return _enrol(store, asset, platform, hardware, chosen, open_for, replaces=True)


@needs(Right.READ, per_site=True)
def read_enrolments(workspace: Workspace, selectors: Sequence[str] = ()) -> list[Enrolment]:
    with workspace.read() as store:
        names = {asset.name for asset in select_assets(store, selectors)} if selectors else None
        return [one for one in list_enrolments(store) if names is None or one.device in names]


@needs(Right.OPERATE, per_site=True)
def close_enrolment(workspace: Workspace, device: str, reason: str | None = None) -> Enrolment:
    with workspace.write(reason) as store:
        enrolment = get_enrolment(store, device)
        if enrolment.closed is None:
            enrolment = replace(enrolment, closed=store.time)
            save_enrolment(store, enrolment, "close", "by the operator")
        return enrolment


@needs(Right.ADMINISTER, per_site=True)
def reopen_enrolment(workspace: Workspace, device: str, open_for: timedelta, reason: str | None = None) -> Enrolment:
    """Starts afresh with the same hardware and the same config."""
    with workspace.write(reason) as store:
        enrolment = replace(get_enrolment(store, device), opened=store.time, open_until=store.time + _window(open_for))
        enrolment = replace(enrolment, served=None, served_to=None, closed=None, checked=None, checks=())
        _refuse_twins(store, enrolment)
        save_enrolment(store, enrolment, "reopen", _summary(enrolment))
        return enrolment


def _enrol(
    store: Transaction,
    asset: Asset,
    platform: str,
    hardware: Hardware,
    chosen: configs.Chosen,
    open_for: timedelta,
    *,
    replaces: bool,
) -> Enrolled:
    enrolment = Enrolment(
        asset.name,
        platform,
        hardware.serial,
        hardware.mac,
        chosen.source,
        store.time,
        store.time + _window(open_for),
        hardware.version or asset.version,
        hardware.model or asset.model,
        replaces,
    )
    _refuse_twins(store, enrolment)
    save_enrolment(store, enrolment, "replace" if replaces else "register", _summary(enrolment), chosen.text)
    others = (one for one in list_assets(store) if one.serial and one.name != asset.name and not one.retired)
    owners = [f"The inventory gives this serial to {one.name}." for one in others if _same(one.serial, hardware.serial)]
    return Enrolled(enrolment, (*owners, *chosen.cautions))


def _vetted(hardware: Hardware) -> Hardware:
    if hardware.serial is None and hardware.mac is None:
        raise BadInput("Nothing names the hardware.", hint="Give --serial, --mac or both.")
    serial = None if hardware.serial is None else read_serial(hardware.serial)
    return replace(hardware, serial=serial, mac=None if hardware.mac is None else read_mac(hardware.mac))


def _provisionable(store: Snapshot, device: str) -> tuple[Asset, str]:
    asset = get_asset(store, device)
    if asset.retired:
        raise BadInput(f"{asset.name} is retired.", hint=f"`netkeel device add {asset.name}` brings it back.")
    if asset.platform is None:
        raise BadInput(f"{asset.name} has no platform.", hint=f"Run `netkeel device edit {asset.name} --platform P`.")
    provisioning(asset.platform)
    return asset, asset.platform


def _differences(asset: Asset, hardware: Hardware) -> Iterator[str]:
    if _same(asset.serial, hardware.serial):
        yield f"{hardware.serial} is the serial that {asset.name} has now."
    if hardware.model and asset.model and not _same(asset.model, hardware.model):
        yield f"The config was made for a {asset.model}. Its ports and buffer settings may not suit a {hardware.model}."


def _same(a: str | None, b: str | None) -> bool:
    return a is not None and b is not None and bare(a) == bare(b)


def _window(open_for: timedelta) -> timedelta:
    if open_for > LONGEST_OPEN:
        hint = "Reopen it nearer the day: all that time, whoever knows the serial can take the config."
        raise BadInput(f"An enrolment stays open for {LONGEST_OPEN.days} days at most.", hint=hint)
    return open_for


def _refuse_twins(store: Transaction, enrolment: Enrolment) -> None:
    for other in list_enrolments(store):
        is_twin = other.identity == enrolment.identity or _same(other.mac, enrolment.mac)
        if is_twin and other.device != enrolment.device and other.is_open(store.time):
            raise BadInput(
                f"That hardware is already enrolled as {other.device}.",
                state="Nothing was changed.",
                hint=f"Check the label, or run `netkeel ztp close {other.device}`.",
            )


def _summary(enrolment: Enrolment) -> str:
    names = [f"{kind} {value}" for kind, value in (("serial", enrolment.serial), ("MAC", enrolment.mac)) if value]
    key = "; one new host key is expected" if enrolment.replaces else ""
    return f"{', '.join(names)} gets {enrolment.source} until {spell_time(enrolment.open_until)}{key}"
