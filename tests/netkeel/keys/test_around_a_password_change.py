"""What a change of password must not break: backups beside it, and rollbacks across it."""

import re
from functools import partial

import pytest

from cmdb.password_changes import set_password_stage
from cmdb.versions import add_version
from netkeel.usecases.changing import prepare_version
from netkeel.usecases.credentials import rotation
from netkeel.usecases.site_workers.routes import Routes
from netmodel.capture import Completeness, Config
from netmodel.credentials import PasswordStage
from netmodel.errors import BadInput
from netmodel.secret import Secret
from platforms.passwords import UserLine, sha512
from tests.netkeel.changing.conftest import spec_of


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


@pytest.mark.parametrize(("platform", "has_timer"), [("eos", True), ("os10", False)])
def test_a_rollback_does_not_bring_an_old_password_back_unasked(serve, workspace, platform, has_timer):
    (switch,) = serve(spec_of(platform, name="sw")).values()
    older = re.sub(r"(?m)^(username lab .*)\$6\$\S+", lambda line: line[1] + sha512(Secret("before")), switch.config)
    with workspace.write() as store:
        for text in (older.replace("mtu 921", "mtu 900"), switch.config):
            add_version(store, "sw", platform, Config(text, Completeness.VERIFIED), "backup")
    plan = partial(prepare_version, workspace, "sw", 1, backed_up=True)
    if has_timer:
        assert "the timer would undo" in plan().cautions[0]
    else:
        with pytest.raises(BadInput, match="locked out"):
            plan()
    kept = plan(keep_login=True)
    assert kept.after.text == switch.config.replace("mtu 921", "mtu 900") != switch.config
    assert "logs in as" not in str(kept.cautions)


@pytest.mark.parametrize(
    ("hashed", "fits"),
    [("$1$abcd$0123456789012345678901", False), ("$6$rounds=999999999$salt$x", None), ("$8$a$b", None), ("$9$a", None)],
)
def test_only_hashes_that_are_quick_to_check_are_checked(hashed, fits):
    assert UserLine(0, hashed).fits(Secret("lab")) is fits
