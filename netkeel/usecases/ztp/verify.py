"""Backs up devices that have fetched their config, checks them, and closes their enrolments."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from cmdb import host_keys
from cmdb.devices import get_asset
from cmdb.enrolments import get_enrolment, save_enrolment
from cmdb.snapshot import Snapshot, Transaction
from collectors.values import split_host_and_port
from netkeel.usecases.back_up import Backup, back_up
from netkeel.usecases.rights import needs
from netkeel.usecases.workspace import Workspace
from netkeel.usecases.ztp.checks import check_device
from netkeel.usecases.ztp.enrol import read_enrolments
from netmodel.access import Cause, Limits, PinnedKey, site_scope
from netmodel.asset import Asset
from netmodel.errors import BadInput
from netmodel.history import Outcome
from netmodel.people import Right
from netmodel.verdict import Status
from netmodel.ztp import Check, Enrolment

GIVE_UP_AFTER = timedelta(hours=2)  # Each of these counts from when the config was fetched.
NEW_KEY_WITHIN = timedelta(days=1)
_REASON = "zero-touch provisioning"

Pins = Mapping[str, Sequence[PinnedKey]]  # By endpoint, without its port.


@needs(Right.OPERATE, per_site=True)
def verify_devices(
    workspace: Workspace, selectors: Sequence[str] = (), limits: Limits | None = None, reason: str | None = None
) -> list[Enrolment]:
    """Closed enrolments are checked again only if they are selected. Those that still wait are returned as they are."""
    chosen = [one for one in read_enrolments(workspace, selectors) if selectors or one.closed is None]
    if selectors and not chosen:
        raise BadInput(f"{' '.join(selectors)} has no enrolment.", hint="`netkeel ztp list` shows the enrolments.")
    served = [one for one in chosen if one.served]
    checked = {one.device: one for one in _verify(workspace, served, limits, reason or _REASON, None, None)}
    return [checked.get(one.device, one) for one in chosen]


@needs(Right.ADMINISTER)
def verify_due(
    workspace: Workspace, limits: Limits, every: timedelta, settle: timedelta, stop: threading.Event
) -> list[Enrolment]:
    """For a server. A device is given `settle` to boot and hear its neighbours before a bad result is final."""
    now = datetime.now(UTC)
    due = [
        one
        for one in read_enrolments(workspace)
        if one.served and one.closed is None and now >= (one.checked or one.served) + _pause(one, every)
    ]
    return _verify(workspace, due, limits, _REASON, settle, stop)


def _pause(enrolment: Enrolment, every: timedelta) -> timedelta:
    """It grows, so that a login which the new device refuses does not lock the account."""
    waited = enrolment.checked - enrolment.served if enrolment.checked and enrolment.served else timedelta()
    return max(every, waited / 2)


def _verify(
    workspace: Workspace,
    enrolments: Sequence[Enrolment],
    limits: Limits | None,
    reason: str,
    settle: timedelta | None,
    stop: threading.Event | None,
) -> list[Enrolment]:
    def backups_of(names: list[str]) -> dict[str, Backup]:
        return {one.device: one for one in back_up(workspace, names, limits, reason=reason, stop=stop)} if names else {}

    backups = backups_of([one.device for one in enrolments])
    if refused := {name for name, backup in backups.items() if backup.cause is Cause.HOST_KEY_CHANGED}:
        with workspace.write(reason) as writing:
            accepted = _accept_expected_keys(writing, refused)
        backups |= backups_of(accepted)
    with workspace.read() as store:
        pins = _pins(store)
    results = []
    for enrolment in (one for one in enrolments if one.device in backups):
        backup = backups[enrolment.device]
        with workspace.read() as store:
            checks = tuple(check_device(store, enrolment, backup))
            if enrolment.replaces and backup.outcome is not Outcome.FAILED:
                checks += (_check_key(get_asset(store, enrolment.device), enrolment, pins),)
        with workspace.write(reason) as writing:
            results.append(_record(writing, enrolment, checks, backup, settle))
    return results


def _accept_expected_keys(store: Transaction, devices: set[str]) -> list[str]:
    """Once: the key that is accepted is pinned after the enrolment opened, and so is never replaced this way."""
    pins, accepted = _pins(store), []
    for change in (change for change in host_keys.list_key_changes(store) if change.device in devices):
        enrolment = get_enrolment(store, change.device)
        is_due = enrolment.replaces and enrolment.served and store.time < enrolment.served + NEW_KEY_WITHIN
        own = _own_pins(get_asset(store, change.device), pins)
        is_old = any(pin.endpoint == change.endpoint and pin.pinned_at < enrolment.opened for pin in own)
        if is_due and is_old and enrolment.closed is None:
            host_keys.accept_key(store, change)
            store.audit("ztp.hostkey", change.device, f"{change.offered} is taken for the new hardware's")
            accepted.append(change.device)
    return accepted


def _check_key(asset: Asset, enrolment: Enrolment, pins: Pins) -> Check:
    if new := [pin.fingerprint for pin in _own_pins(asset, pins) if pin.pinned_at >= enrolment.opened]:
        return Check("host key", Status.PASS, f"{new[0]} is new, and is pinned")
    return Check("host key", Status.UNKNOWN, "it showed no new key, so the old hardware may have answered")


def _pins(store: Snapshot) -> Pins:
    pins = defaultdict(list)
    for pin in host_keys.list_pinned(store):
        pins[pin.endpoint.rpartition(":")[0]].append(pin)
    return pins


def _own_pins(asset: Asset, pins: Pins) -> list[PinnedKey]:
    """Never its jump host's."""
    jump = "{}:{}>".format(*split_host_and_port(asset.jump_host, default_port=22)) if asset.jump_host else ""
    found = [
        pin for scope in ("", site_scope(asset.site or "")) for pin in pins.get(f"{scope}{jump}{asset.address}", ())
    ]
    return [pin for pin in found if asset.port is None or pin.endpoint.endswith(f":{asset.port}")]


def _record(
    store: Transaction, before: Enrolment, checks: tuple[Check, ...], backup: Backup, settle: timedelta | None
) -> Enrolment:
    enrolment = get_enrolment(store, before.device)
    if enrolment.opened != before.opened or enrolment.served is None:
        return enrolment  # It was enrolled afresh while we looked.
    waited = store.time - enrolment.served
    if backup.outcome is Outcome.FAILED:
        is_final = settle is not None and waited >= max(settle, GIVE_UP_AFTER)
    else:
        is_final = settle is None or waited >= settle or not any(map(_may_yet_pass, checks))
    closed = enrolment.closed or (store.time if is_final else None)
    enrolment = replace(enrolment, checks=checks, checked=store.time, closed=closed)
    detail = ", ".join(f"{check.name} {check.status}" for check in checks)
    save_enrolment(store, enrolment, "verify", f"{detail}; {enrolment.stage(store.time)}")
    return enrolment


def _may_yet_pass(check: Check) -> bool:
    """A device can answer before it has loaded its config, rebooted or heard its neighbours."""
    return check.status is Status.FAIL or (check.status is Status.UNKNOWN and check.name in ("cabling", "host key"))
