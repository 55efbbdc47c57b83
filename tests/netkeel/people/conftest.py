from contextlib import contextmanager

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from lab.switch import SwitchSpec
from tests.netkeel.samples import eos


def public_key(private=None):
    return (private or Ed25519PrivateKey.generate()).public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)


@pytest.fixture
def acting_with(monkeypatch):
    @contextmanager
    def acting_with(token):
        with monkeypatch.context() as patch:
            patch.setenv("NETKEEL_TOKEN", token)
            yield

    return acting_with


@pytest.fixture
def person(netkeel):
    """Adds a user, and returns a token of theirs."""

    def person(name, rights):
        netkeel(f"user add {name} {rights}")
        return netkeel.json(f"token add {name} --user {name} {rights}")["token"]

    return person


@pytest.fixture
def two_sites(netkeel, serve):
    """`near` in ams, cabled to `far` in fra."""
    near, far = eos("near", peer="far"), eos("far", "ntp server 192.0.2.77", peer="near", address="192.0.2.1/31")
    lab = serve(SwitchSpec("near", "eos", near), SwitchSpec("far", "eos", far))
    netkeel("device edit near --site ams")
    netkeel("device edit far --site fra")
    netkeel("backup")
    return lab
