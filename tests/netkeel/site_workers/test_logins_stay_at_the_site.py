from tests.netkeel.changing.conftest import spec_of
from tests.netkeel.site_workers.support import PASSWORD, needs_broker

pytestmark = needs_broker


def test_neither_a_session_nor_a_change_of_password_goes_round_the_worker(netkeel, site):
    lab, _ = site(spec_of("frr", name="r1", password=PASSWORD))
    for command in ((), ("reboot",)):
        assert "its site's worker" in netkeel("ssh r1", *command, status=2).err
    assert not lab["r1"].connections
    assert "router bgp" in netkeel("ssh r1 show running-config").out
    assert netkeel.json("credential rotate default --yes")["outcome"] == "finished"
    assert lab["r1"].check_password("lab", netkeel.json("credential show default --reveal")["password"])
    assert {entry["subject"][:4] for entry in netkeel.json("audit --action hostkey.pin")} == {"ams/"}
