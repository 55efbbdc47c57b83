import logging
from dataclasses import replace

import pytest

import platforms
from collectors.devices.link import Link
from netkeel.usecases.credentials.rotation import rotate_password
from netmodel.errors import BadInput
from netmodel.secret import Secret
from platforms.passwords import password_change
from tests.netkeel.changing.conftest import SNIPPETS, is_tidy, misbehave, same, spec_of
from tests.netkeel.keys.conftest import after_each_kill, opened

NEW = "marker ?'\"$ new-1"
ROTATE = "credential rotate default --yes"


def accepts(switch, password):
    return switch.check_password("lab", password)


def secrets(netkeel):
    return netkeel.json("credential show default --reveal")


def stages(result):
    return {one["device"]: one["stage"] for one in result["devices"]}


def test_every_platform_takes_saves_and_then_requires_the_new_password(netkeel, serve, tmp_path, caplog):
    lab = serve(*map(spec_of, SNIPPETS))
    caplog.set_level(logging.DEBUG)
    run = netkeel(f"{ROTATE} --password-stdin", stdin=f"{NEW}\n")
    assert "10 devices" in run.out
    for switch in lab.values():
        assert (accepts(switch, NEW), accepts(switch, "lab"), is_tidy(switch)) == (True, False, True), switch.name
        assert same(switch, switch.config, switch.startup), switch.name
        assert len(set(switch.spec.config.splitlines()) - set(switch.config.splitlines())) <= 1, switch.name
    assert (secrets(netkeel)["password"], secrets(netkeel)["holds"]) == (NEW, ["password"])
    assert netkeel.json("history", next(iter(lab)))[0]["source"] == "credential rotate"
    seen = [run.out, run.err, caplog.text, *(line for switch in lab.values() for line in switch.commands)]
    seen += [path.read_bytes().decode("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert not [text for text in seen if "marker ?" in text]


def test_a_partial_failure_keeps_both_passwords_and_a_rerun_resumes(netkeel, serve):
    refusals = {"good": (), "refuses": ("username",), "unsaved": ("write",)}
    lab = serve(*(spec_of("eos", name=name, refuse=refuse) for name, refuse in refusals.items()))
    assert "Nothing was sent" in netkeel("credential rotate default").err
    assert not any(switch.connections for switch in lab.values())
    result = netkeel.json(ROTATE, status=1)
    assert stages(result) == {"good": "new", "refuses": "old", "unsaved": "unsaved"}
    assert "$6$" not in str(result)
    netkeel("backup")
    assert "being changed" in netkeel("credential remove default", status=2).err
    assert "unfinished" in netkeel(f"{ROTATE} --password-stdin", stdin="other\n", status=2).err
    misbehave(lab["unsaved"], refuse=())
    lab["unsaved"].config = lab["unsaved"].startup  # A restart.
    result = netkeel.json(f"{ROTATE} --keep-old-as stragglers", status=1)
    assert (result["outcome"], stages(result)) == ("finished", {"refuses": "old", "unsaved": "new"})
    assert netkeel.json("credential show stragglers --reveal")["password"] == "lab"
    netkeel("backup")


def test_a_kill_at_any_step_loses_no_way_in(netkeel, serve, tmp_path):
    (switch,) = serve(spec_of("frr")).values()
    netkeel("backup")
    seen = set()

    def rotate():
        with opened() as workspace:
            rotate_password(workspace, "default")

    for _ in after_each_kill(tmp_path / "home", rotate, steps=((Link, "send"),)):
        known = secrets(netkeel)
        (works,) = [part for part in ("password", "next_password") if part in known and accepts(switch, known[part])]
        if (state := (works, "next_password" in known, bool(switch.shadow))) not in seen and state[1]:
            assert netkeel.json(ROTATE)["outcome"] == "finished"
            assert secrets(netkeel)["password"] == known["next_password"]
            assert accepts(switch, known["next_password"])
        seen.add(state)
        switch.shadow = None
    assert len(seen) == 4


@pytest.mark.parametrize("platform", ["eos", "junos"])
def test_where_logins_are_central_the_local_account_is_put_back(netkeel, serve, platform):
    (switch,) = serve(spec_of(platform, central_logins=True)).values()
    result = netkeel.json(ROTATE, status=1)
    assert (result["outcome"], "put back" in result["devices"][0]["reason"]) == ("unchanged", True)
    assert same(switch, switch.config, switch.spec.config)
    assert secrets(netkeel)["holds"] == ["password"]


def test_a_password_that_also_served_for_enable_is_kept_for_that(netkeel, serve):
    serve(spec_of("ios", needs_enable=True, drop_at_commit=True))
    assert netkeel.json(ROTATE)["enable_secret_kept"]
    assert secrets(netkeel)["enable_secret"] == "lab"
    netkeel("backup")


def test_a_wrong_password_meets_only_three_devices(netkeel, serve):
    lab = serve(*(spec_of("frr", name=f"r{number}", password="other") for number in range(6)))
    assert netkeel.json(ROTATE, status=1)["outcome"] == "unchanged"
    assert sum(switch.login_attempts for switch in lab.values()) == 3


def test_a_waiting_timer_or_a_shared_jump_host_stops_it(netkeel, serve):
    (switch,) = serve(spec_of("eos")).values()
    switch.commit(switch.config, revert_after=600, name="other")
    assert "waits to be confirmed" in netkeel(ROTATE, status=1).out
    netkeel("device edit", switch.name, "--jump-host", "127.0.0.1:1")
    assert "jump host" in netkeel(ROTATE, status=2).err


@pytest.mark.parametrize("platform", sorted(set(SNIPPETS) - {"frr", "sonic"}))
@pytest.mark.parametrize(("user", "complaint"), [("la", "no local user"), ("lab; reload", "not safe")])
def test_no_user_is_ever_added(platform, user, complaint):
    with pytest.raises(BadInput, match=complaint):
        password_change(platforms.get(platform), "name", spec_of(platform).config, user)


def test_an_account_with_an_md5_secret_gets_one_again():
    spec = replace(spec_of("ios"), config="username lab privilege 15 secret 5 $1$abcd$0123456789012345678901\nend\n")
    steps = password_change(platforms.get("ios"), "name", spec.config, "lab").set_to(Secret(NEW))
    assert steps[1].text.startswith("username lab privilege 15 secret 5 $1$")
