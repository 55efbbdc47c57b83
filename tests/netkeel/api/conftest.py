from dataclasses import dataclass
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from lab import faults
from lab.fabric import two_site_fabric
from lab.server import running_lab
from netkeel.api.app import create_app
from netkeel.usecases.audits.runs import keep_run
from netkeel.usecases.back_up import back_up
from netkeel.usecases.check import check
from netkeel.usecases.drift.baselines import set_baselines
from netkeel.usecases.edit_inventory import import_records
from netkeel.usecases.import_configs import import_configs
from netkeel.usecases.jobs import submit_job
from netkeel.usecases.lifecycle.feeds import import_feeds
from netkeel.usecases.lossless.declare import declare
from netkeel.usecases.manage_credentials import add_credential
from netkeel.usecases.people.tokens import add_token
from netkeel.usecases.survey_store import survey_store
from netkeel.usecases.workspace import StoreLocation, Workspace, create_store, open_store
from netmodel.access import Credential
from netmodel.jobs import JobKind
from netmodel.people import Grant, Role
from netmodel.records import RecordKind
from netmodel.secret import Secret
from tests.lifecycle.records import cpe, kev_file, nvd, nvd_file
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401
from tests.netkeel.samples import eos

GRANTS = {
    "viewer": Grant(Role.VIEWER),
    "operator": Grant(Role.OPERATOR),
    "admin": Grant(Role.ADMIN, reveal=True),
    "ams": Grant(Role.OPERATOR, ("ams",)),
    "fra-viewer": Grant(Role.VIEWER, ("fra",)),
}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def token_for(workspace, name="viewer"):
    return add_token(workspace, name, GRANTS[name])[0].reveal()


@dataclass
class Estate:
    folder: Path
    workspace: Workspace
    client: TestClient
    tokens: dict

    def send(self, method, path, who="viewer", status=200, **more):
        url = path if path.startswith("/") else f"/api/v1/{path}"
        answer = self.client.request(method, url, headers=bearer(self.tokens[who]), **more)
        assert answer.status_code == status, answer.text
        return answer

    def get(self, path, who="viewer", status=200):
        return self.send("GET", path, who, status).json()


@pytest.fixture(scope="package")
def estate(tmp_path_factory):
    """The two-site lab after a fault, with `filed`, which was only imported, and `blank`, which has no config."""
    folder, fabric = tmp_path_factory.mktemp("estate"), two_site_fabric()
    location = StoreLocation(folder / "home", key_file=folder / "key")
    create_store(location)

    def written(name, text):
        (folder / name).write_text(text)
        return folder / name

    with open_store(location) as workspace:
        with running_lab(fabric.switches) as lab:
            fabric.write_devices(lab, folder / "devices.csv")
            fabric.write_links(folder / "links.csv")
            fabric.write_declarations(folder / "fabric.yaml")
            add_credential(workspace, Credential("default", "lab", Secret("lab")))
            import_records(workspace, RecordKind.DEVICE, folder / "devices.csv")
            import_records(workspace, RecordKind.LINK, folder / "links.csv")
            declare(workspace, [folder / "fabric.yaml"])
            back_up(workspace)
            set_baselines(workspace, ["*"])
            faults.plant(lab, ["trust-cos"])
            back_up(workspace, ["ams-leaf1"])
        import_records(workspace, RecordKind.DEVICE, written("more.csv", "name,site\nfiled,fra\nblank,fra\n"))
        import_configs(workspace, [written("filed.cfg", eos("filed"))])
        flaws = nvd_file(*(nvd(number, [cpe("arista:eos", before="4.40.0")]) for number in (1, 2)))
        import_feeds(workspace, [written("nvd.json", flaws), written("kev.json", kev_file(2))])
        keep_run(workspace, check(survey_store(workspace), workspace=workspace))
        submit_job(workspace, JobKind.BACKUP)
        tokens = {name: token_for(workspace, name) for name in GRANTS}
        with TestClient(create_app(lambda: True, workspace, rate_limit=10**6)) as client:
            yield Estate(folder, workspace, client, tokens)


@pytest.fixture
def command(estate, storeless, monkeypatch):
    monkeypatch.setenv("NETKEEL_HOME", str(estate.folder / "home"))
    monkeypatch.setenv("NETKEEL_KEY_FILE", str(estate.folder / "key"))
    return storeless


@pytest.fixture
def client(netkeel, workspace):  # noqa: F811
    """A viewer, on a store of its own with three devices."""
    for name in ("leaf1", "leaf2", "leaf3"):
        netkeel(f"device add {name} --platform eos")
    with TestClient(create_app(lambda: True, workspace), headers=bearer(token_for(workspace))) as client:
        yield client
