import pytest
from sqlalchemy import create_engine

from cmdb import database
from netkeel.usecases.workspace import StoreLocation, open_store
from tests.netkeel.changing.conftest import empty_store, netkeel  # noqa: F401
from tests.netkeel.conftest import serve, storeless, workspace, write  # noqa: F401


@pytest.fixture(autouse=True)
def _one_engine_a_file(monkeypatch):
    """Closing a store still closes its connections. Only the compiled SQL is kept, which is most of the cost."""
    engines = {}

    def engine_for(url, **options):
        return engines.get(url) or engines.setdefault(url, create_engine(url, **options))

    monkeypatch.setattr(database, "create_engine", engine_for)


@pytest.fixture
def home(netkeel, tmp_path):  # noqa: F811
    return tmp_path / "home"


def opened():
    return open_store(StoreLocation.from_environment())
