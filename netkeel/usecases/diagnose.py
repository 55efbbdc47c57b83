"""Walks through reading one device, step by step, and stores no config."""

from dataclasses import dataclass

from cmdb.devices import get_asset
from collectors.devices.diagnosis import steps_of
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.rights import needs
from netkeel.usecases.site_workers.routes import plan_routes
from netkeel.usecases.targets import plan_targets
from netkeel.usecases.workspace import Workspace
from netmodel.access import Failure, Limits, Step, StepResult
from netmodel.capture import Output
from netmodel.people import Right


@dataclass(frozen=True, slots=True)
class Diagnosis:
    device: str
    steps: tuple[StepResult, ...]
    failure: Failure | None
    unread: dict[Output, str]


@needs(Right.OPERATE, per_site=True)
def diagnose_device(workspace: Workspace, name: str, timeout: float) -> Diagnosis:
    with workspace.read() as store:
        asset = get_asset(store, name)
        target, routes = plan_targets(workspace, store, [asset])[asset.name], plan_routes(store, [asset])
    if isinstance(target, Failure):
        return Diagnosis(asset.name, (StepResult(Step.INVENTORY, "failed", target.reason),), target, {})
    (answer,) = routes.collect([target], Limits(concurrency=1, timeout=timeout))
    with workspace.write() as store:
        record_keys(store, answer)
        store.audit("doctor", asset.name, answer.failure.reason if answer.failure else "every step worked")
    return Diagnosis(
        asset.name, steps_of(answer), answer.failure, dict(answer.capture.missing) if answer.capture else {}
    )
