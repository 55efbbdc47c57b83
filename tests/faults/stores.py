"""Fills stores, and reads all that is in them."""

from cmdb.devices import list_assets
from cmdb.records import save_record
from cmdb.versions import add_version, read_versions
from netkeel.usecases.verify_store import verify_store
from netmodel.capture import Completeness, Config
from netmodel.records import RecordKind
from tests.faults.conftest import opened
from tests.netkeel.samples import eos


def config(device, number):
    return eos(device, f"vlan {number}")


def add_history(devices, versions):
    with opened() as workspace, workspace.write() as store:
        for device in devices:
            save_record(store, RecordKind.DEVICE, {"name": device, "platform": "eos"})
            for number in range(1, versions + 1):
                add_version(store, device, "eos", Config(config(device, number), Completeness.VERIFIED), "import")


def verified_texts(workspace):
    """By `DEVICE@N`."""
    assert verify_store(workspace).damage == ()
    with workspace.read() as store:
        stored = [one for asset in list_assets(store) for one in read_versions(store, asset.name, 1, 10**6)]
    return {str(one.version): one.config.text for one in stored}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
