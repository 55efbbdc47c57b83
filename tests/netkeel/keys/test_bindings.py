import pytest

from netkeel.usecases.credentials.bindings import Binding, Tie, credential_of
from netmodel.asset import Asset

BINDINGS = [
    Binding("ams", ("site=ams",)),
    Binding("spines", ("role=spine",)),
    Binding("ams-spines", ("site=ams", "role=spine")),
    Binding("ams", ("a*",)),
    Binding("junos", ("platform=junos",)),
]


@pytest.mark.parametrize(
    ("asset", "expected"),
    [
        (Asset("x", site="ams", credential="own"), "own"),
        (Asset("x", site="AMS"), "ams"),
        (Asset("a1", site="ams"), "ams"),
        (Asset("x", site="ams", role="spine"), "ams-spines"),
        (Asset("x", site="fra"), "default"),
    ],
)
def test_precedence(asset, expected):
    assert credential_of(asset, BINDINGS) == credential_of(asset, BINDINGS[::-1]) == expected


def test_more_keys_do_not_win_over_other_keys():
    with pytest.raises(Tie, match=r"ams-spines .* and junos"):
        credential_of(Asset("x", site="ams", role="spine", platform="junos"), BINDINGS)


def test_a_tie_is_reported_everywhere_and_no_login_is_tried(netkeel, write):
    rows = "name,site,role,platform,address,port\na,ams,leaf,eos,127.0.0.1,1\nb,ams,spine,eos,127.0.0.1,1\n"
    netkeel("device import", write("devices.csv", rows))
    assert "serves 2" in netkeel("credential add ams --username u --password-stdin --for site=ams", stdin="p\n").out
    netkeel("credential add spines --username u --password-stdin", stdin="p\n")
    assert "No login for 1 device: b" in netkeel("credential bind spines role=spine", status=1).err
    assert [one["devices"] for one in netkeel.json("credential list", status=1)] == [1, 0]
    assert "tie" in netkeel.json("backup b", status=1)[0]["reason"]
    assert "tie" in netkeel("credential rotate ams --yes", status=2).err
    netkeel("credential bind spines role=spine site=ams")
    assert [one["devices"] for one in netkeel.json("credential list")] == [1, 1]
    assert "unknown key" in netkeel("credential bind ams colour=red", status=2).err
    assert "not bound" in netkeel("credential unbind spines role=leaf", status=2).err
    netkeel("credential unbind spines role=spine")
    assert netkeel.json("credential show spines")["bound_to"] == ["role=spine site=ams"]
    netkeel("credential remove spines")
    assert netkeel.json("credential list")[0]["devices"] == 2


def test_a_token_serves_netbox_and_no_device(netkeel, monkeypatch):
    netkeel("credential add default --token-stdin", stdin="marker-token\n")
    assert "marker-token" not in netkeel("credential show default").out
    netkeel("device add a --platform eos --address 127.0.0.1 --port 1")
    assert "only an API token" in netkeel.json("backup", status=1)[0]["reason"]
    asked = []

    def migrate(_workspace, request, **_):
        asked.append(request.token.reveal())
        raise SystemExit(0)

    monkeypatch.setattr("netkeel.usecases.migrate_inventory.migrate_netbox", migrate)
    netkeel("migrate netbox http://127.0.0.1:1 --credential default")
    assert asked == ["marker-token"]
