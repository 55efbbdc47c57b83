"""The demo's lab and scratch store, and how it tells that a planted fault was found."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab import faults
from lab.fabric import two_site_fabric
from lab.server import Lab, running_lab
from lab.switch import PASSWORD, USERNAME
from netkeel.usecases.drift.baselines import set_baselines
from netkeel.usecases.edit_inventory import import_records
from netkeel.usecases.lossless.declare import declare
from netkeel.usecases.manage_credentials import DEFAULT_CREDENTIAL, add_credential
from netkeel.usecases.pushing import Controls, Proposal, Rollout, propose_fixes, roll_out
from netkeel.usecases.report_status import BackupStatus
from netkeel.usecases.results import CheckReport
from netkeel.usecases.workspace import StoreLocation, Workspace, create_store, open_store
from netmodel.access import Credential, Limits
from netmodel.pushing import Pace
from netmodel.records import RecordKind
from netmodel.secret import Secret
from netmodel.verdict import Status


@dataclass(frozen=True, slots=True)
class Demo:
    workspace: Workspace
    lab: Lab

    def plant_faults(self) -> tuple[faults.Fault, ...]:
        faults.plant(self.lab, [fault.name for fault in faults.FAULTS])
        return faults.FAULTS

    def approve_configs(self) -> None:
        """Makes the latest versions the baselines, so that later changes show as drift."""
        set_baselines(self.workspace, ["*"], "as built")

    def mend_by_hand(self) -> None:
        """Puts back the cables and the password, which no pushed command can."""
        for switch in self.lab.values():
            switch.neighbors, switch.behaviour = switch.spec.neighbors, switch.spec.behaviour

    def propose_fixes(self) -> Proposal:
        return propose_fixes(self.workspace, ["*"], (), Pace(batch=len(self.lab)), Limits())

    def send(self, proposal: Proposal) -> Rollout:
        """The switches are the demo's own, so it consents to changing those that have no confirm timer."""
        return roll_out(self.workspace, proposal, Controls(consent=tuple(proposal.risks), reason="demo"))


@contextmanager
def running_demo() -> Iterator[Demo]:
    """The lab, with its inventory and login in a store that is deleted afterwards. The user's store is not touched."""
    with tempfile.TemporaryDirectory(prefix="netkeel-demo-") as scratch:
        location = StoreLocation(Path(scratch, "store"), Secret(secrets.token_urlsafe()))
        create_store(location)
        with open_store(location) as workspace, demo_in(workspace, Path(scratch)) as demo:
            yield demo


@contextmanager
def demo_in(workspace: Workspace, scratch: Path) -> Iterator[Demo]:
    """Starts the lab, and puts its inventory and login in an empty store."""
    fabric = two_site_fabric()
    with running_lab(fabric.switches) as lab:
        fabric.write_devices(lab, devices := scratch / "devices.csv")
        fabric.write_links(links := scratch / "links.csv")
        fabric.write_declarations(declarations := scratch / "fabric.yaml")
        add_credential(workspace, Credential(DEFAULT_CREDENTIAL, USERNAME, Secret(PASSWORD)))
        import_records(workspace, RecordKind.DEVICE, devices)
        import_records(workspace, RecordKind.LINK, links)
        declare(workspace, [declarations])
        yield Demo(workspace, lab)


def found_by(fault: faults.Fault, status: BackupStatus, report: CheckReport) -> list[str]:
    """What reports a planted fault at its place. Other findings there do not count."""
    groups = {
        f"status: {group.cause}"
        for group in status.groups
        if group.cause == fault.breaks and any(affected.device == fault.device for affected in group.devices)
    }
    wanted = (Status.FAIL, fault.breaks, fault.device, fault.interface)
    rules = {f"check: {r.rule}" for r in report.results if (r.status, r.rule, r.device, r.interface) == wanted}
    return sorted(groups | rules)
