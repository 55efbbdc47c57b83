"""What a change of password must not break: backups beside it, and rollbacks across it."""

import pytest

from cmdb.password_changes import set_password_stage
from netkeel.usecases.credentials import rotation
from netkeel.usecases.site_workers.routes import Routes
from netmodel.credentials import PasswordStage
from netmodel.secret import Secret
from platforms.passwords import UserLine
from tests.netkeel.changing.conftest import spec_of

ROTATE = "credential rotate default --yes"


def test_a_backup_that_began_before_the_change_gets_in_with_the_new_password(netkeel, serve, workspace, monkeypatch):
    serve(spec_of("frr"))
    collect = Routes.collect

    def overtaken(*arguments):
        monkeypatch.setattr(Routes, "collect", collect)
        rotation.rotate_password(workspace, "default")
        return collect(*arguments)

    monkeypatch.setattr(Routes, "collect", overtaken)
    netkeel("backup")


def test_after_a_kill_a_backup_tries_each_password_once(netkeel, serve, workspace):
    lab = serve(spec_of("frr", name="old"), spec_of("frr", name="neither", password="third"))
    rotation._begin(workspace, "default", None, None, None)
    with workspace.write() as store:
        for name in lab:
            set_password_stage(store, "default", name, PasswordStage.SENT)
    causes = {one["device"]: one["cause"] for one in netkeel.json("backup", status=1)}
    assert (causes, lab["neither"].login_attempts) == ({"old": None, "neither": "login-refused"}, 2)


@pytest.mark.parametrize(("platform", "has_timer"), [("junos", True), ("ios", False)])
def test_a_rollback_does_not_bring_the_old_password_back_unasked(netkeel, serve, platform, has_timer):
    (switch,) = serve(spec_of(platform, without=("archive", "path "), name="sw")).values()
    netkeel("backup")
    switch.config = switch.config.replace("9214", "9001").replace("9198", "9001").replace("9216", "9001")
    assert "9001" in switch.config
    netkeel(ROTATE)
    if has_timer:
        assert "the timer would undo" in netkeel.json("rollback sw@1")["cautions"][0]
    else:
        assert "--keep-login" in netkeel("rollback sw@1 --yes --accept no-timer", status=2).err
    netkeel("rollback sw@1 --yes --accept no-timer --keep-login")
    assert "9001" not in switch.config


@pytest.mark.parametrize(
    ("hashed", "fits"),
    [("$1$abcd$0123456789012345678901", False), ("$6$rounds=999999999$salt$x", None), ("$8$a$b", None), ("$9$a", None)],
)
def test_only_hashes_that_are_quick_to_check_are_checked(hashed, fits):
    assert UserLine(0, hashed).fits(Secret("lab")) is fits
