"""Ways round the rights that the table of use cases cannot show, since they depend on the arguments."""

import pytest

from tests.netkeel.conftest import netkeel, serve, storeless, workspace, write
from tests.netkeel.samples import SECRET, eos, switch

__all__ = ["netkeel", "serve", "storeless", "workspace", "write"]

VARIABLE = "marker-variable"


@pytest.fixture
def become(netkeel, write, monkeypatch):
    netkeel("device add leaf1 --platform eos --site ams --role leaf")
    netkeel("import", write("leaf1.cfg", eos("leaf1")))
    netkeel("vars set", write("vars.yaml", f"all: {{snmp_key: {VARIABLE}, aaa: {{key: {VARIABLE}}}, ntp: 192.0.2.9}}"))
    netkeel("golden set --role leaf", write("leaf.j2", f"snmp-server community {SECRET} ro\n"))
    return lambda options: monkeypatch.setenv("NETKEEL_TOKEN", netkeel.json(f"token add t {options}")["token"])


def test_a_template_gets_no_secret_without_the_right_to_reveal(netkeel, serve, become, write):
    serve(switch("leaf1"))
    become("--role admin --site ams")
    for text in (
        "banner login {{ snmp_key | reverse }}",
        "{% if aaa.key > 'm' %}{{ nothing }}{% endif %}",
        "{% filter replace('snmp-server community', 'banner login') %}{% include 'leaf' %}{% endfilter %}",
    ):
        write("own.j2", text)
        for line in ("push own.j2 leaf1", "ztp register leaf1 --serial SERIAL1 --template own.j2"):
            assert "the right to reveal" in netkeel(line, status=2).err
    assert "192.0.2.9" in netkeel("push", write("own.j2", "ntp server {{ ntp }}\n"), "leaf1").out


@pytest.mark.parametrize(
    ("who", "lines"),
    [
        (
            "--role admin",
            (
                *("show leaf1 --reveal", "diff leaf1@1 leaf1@1 --reveal", "export git out --reveal"),
                *("vars show --reveal", "golden render leaf1 --reveal", "key recovery", "key passphrase --key-file k"),
                *("token add more --role viewer --reveal", "user add more --role viewer --reveal"),
            ),
        ),
        (
            "--role operator --reveal",
            (
                *("job run report --report nis2 --output out", "job run backup --report nis2 --output out"),
                *("job run feeds", "import moved", "explain leaf1@1 leaf1@1 --url http://127.0.0.1:1 --allow-remote"),
            ),
        ),
        ("--role operator --site ams", ("job run check", "check --keep", "plant show")),
        ("--role viewer --reveal", ("check --keep", "check -o out.zip")),
    ],
)
def test_arguments_that_ask_for_more(netkeel, become, write, tmp_path, who, lines):
    write("moved/devices.csv", "name,address\nleaf1,127.0.0.2\n")
    become(who)
    for line in lines:
        assert "may not do this" in netkeel(line, status=2).err, line
    assert not list(tmp_path.glob("out*"))
    assert netkeel.json("device list")[0]["address"] is None


def test_a_viewer_cannot_confirm_a_guess(netkeel, serve, become, write):
    serve(switch("leaf1"))
    become("--role viewer")
    rule = (
        "rules:\n  - {id: guess, title: t, severity: low, why: w, fix: f,"
        " select: platform=eos, text: {forbid: ['.*%s.*']}}\n"
    )

    def told(guess):
        write("guess.yaml", rule % guess)
        found = netkeel.json("check --pack custom --rules guess.yaml")["summary"]
        searched = netkeel(f"search {guess} --history").out
        blamed = netkeel(f"blame leaf1 {guess}").out
        filtered = netkeel("run", f"show running-config | include {guess}", "leaf1").out
        return found, *(text.replace(guess, "") for text in (searched, blamed, filtered))

    assert told(SECRET) == told(SECRET[::-1])


def test_rights_and_variables_follow_a_renamed_site(netkeel, become, write, monkeypatch):
    netkeel("device add leaf2 --platform eos --site fra --role leaf")
    netkeel("vars set", write("vars.yaml", "sites: {ams: {motto: of-ams}, fra: {motto: of-fra}}"))
    netkeel("golden set --role leaf", write("leaf.j2", "banner login {{ motto }}\n"))
    token = netkeel.json("token add t --role viewer --site ams")["token"]
    netkeel("site rename ams old")
    netkeel("site rename fra ams")
    monkeypatch.setenv("NETKEEL_TOKEN", token)
    assert [device["name"] for device in netkeel.json("device list")] == ["leaf1"]
    assert "of-ams" in netkeel("golden render leaf1").out
