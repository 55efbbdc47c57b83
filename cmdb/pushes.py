"""The record of each push. All of it is sealed, since a snippet may hold secrets."""

from dataclasses import replace

from pydantic import TypeAdapter
from sqlmodel import col, func, select

from cmdb.devices import device_row
from cmdb.snapshot import Snapshot, Transaction
from cmdb.tables import DeviceRow, JournalRow
from cmdb.tables.pushes import PushRow, PushStepRow
from netmodel.errors import NotFound
from netmodel.journal import Ending
from netmodel.pushing import Heading, Push, Standing, Step

_HEADING, _STEP = TypeAdapter(Heading), TypeAdapter(Step)


def add_push(store: Transaction, heading: Heading) -> int:
    number = max(latest_pushes(store, 1), default=0) + 1
    sealed = store.key.seal(("push", number), _HEADING.dump_json(heading))
    store.session.add(PushRow(id=number, time=store.time, sealed=sealed))
    store.session.flush()
    return number


def put_step(store: Transaction, number: int, step: Step) -> None:
    owner = device_row(store, step.device)
    sealed = store.key.seal(("push step", number, owner.id), _STEP.dump_json(step))
    store.session.merge(PushStepRow(push_id=number, device_id=owner.id, sealed=sealed))
    doing = f"{'undoing' if step.undoing else 'sending'} as {step.change}" if step.change else step.standing
    store.audit("push.step", owner.name, f"push {number}: {doing}")


def latest_pushes(store: Snapshot, limit: int) -> list[int]:
    return sorted(store.session.exec(select(PushRow.id).order_by(col(PushRow.id).desc()).limit(limit)))


def read_push(store: Snapshot, number: int) -> Push:
    row = store.session.get(PushRow, number)
    if row is None or reaches_hidden_devices(store, number):
        raise NotFound(f"There is no push {number}.", hint="`netkeel push list` shows them.")
    query = select(DeviceRow.name, PushStepRow).join(PushStepRow).where(PushStepRow.push_id == number)
    steps = {}
    for name, step in store.session.exec(query.order_by(col(DeviceRow.name))).all():
        stored = _STEP.validate_json(store.key.unseal(("push step", number, step.device_id), step.sealed))
        steps[name] = _by_the_journal(store, replace(stored, device=name))
    return Push(number, row.time, _HEADING.validate_json(store.key.unseal(("push", number), row.sealed)), steps)


def reaches_hidden_devices(store: Snapshot, number: int) -> bool:
    """Those of sites that the session is not shown."""
    steps = select(func.count()).select_from(PushStepRow).where(PushStepRow.push_id == number)
    return store.session.exec(steps).one() != store.session.exec(steps.join(DeviceRow)).one()


def damaged_pushes(store: Snapshot) -> list[str]:
    rows = store.session.exec(select(PushRow))
    return [f"push {row.id}" for row in rows if not store.key.opens(("push", row.id), row.sealed)]


def damaged_steps(store: Snapshot) -> list[str]:
    rows = store.session.exec(select(DeviceRow.name, PushStepRow).join(PushStepRow).execution_options(yield_per=200))
    return [
        f"push {row.push_id} to {device}"
        for device, row in rows
        if not store.key.opens(("push step", row.push_id, row.device_id), row.sealed)
    ]


def _by_the_journal(store: Snapshot, step: Step) -> Step:
    """A change is in the journal before it is sent, and `pending` ends it there when the push no longer can."""
    entry = store.session.get(JournalRow, step.change) if step.change else None
    if entry is None:
        return replace(step, change=None)
    if entry.ending:
        return step.ended(Ending(entry.ending), f"The journal says that the change ended as {entry.ending}.")
    message = step.message or f"The change has not ended. It was last {entry.stage}."
    hint = f"`netkeel pending {step.device}` shows the device's state, and settles it."
    return replace(step, standing=Standing.UNKNOWN, message=message, hint=hint)
