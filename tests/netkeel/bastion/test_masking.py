"""Secrets in terminal output, however it is cut up and edited."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import platforms
from netkeel.usecases.sessions.masking import Masker, Veil
from netkeel.usecases.sessions.screen import Screen

BACK = "\b \b"
FENCE = "-----{} OPENSSH PRIVATE KEY-----\r\n"
LONG = "username a-rather-long-name privilege 15 secret Zq9Zq9Zq9"


def recorded(platform, sent, size, columns=80):
    screen, masker, data = Screen(columns), Masker(platforms.get(platform)), sent.encode()
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    return "\n".join(line.rstrip() for piece in pieces for line in masker.mask(screen.feed(piece)))


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize(
    ("platform", "sent", "kept"),
    [
        ("eos", "sw(config)#username x secret Zq9\r\n", "sw(config)#username x secret <redacted>"),
        ("ios", f"sw(config)#username x secrxx{BACK * 2}et 0 Zq9\r\n", "sw(config)#username x secret 0 <redacted>"),
        ("ios", f"sw#enable secret Zq9{BACK * 17}reload\r\n", "sw#reload"),
        ("ios", "sw#enable secret Zq9\r\x1b[Ksw#reload\r\n", "sw#reload"),
        ("eos", "sw#enable secrt Zq9\x1b[5D\x1b[1@e\r\n", "sw#enable secret <redacted>"),
        ("ios", "sw#user x sec Zq9\r\n", "sw#user x sec <redacted>"),
        ("ios", "sw#enable secret Zq9" + "\b" * 17 + "$cret Zq9Zq9     \r\n", "sw#$<redacted>"),
        ("ios", "sw#permit ip any any" + "\b" * 17 + "$any any log     \r\n", "sw#$any any log"),
        ("ios", "monkey#aaa authentication login default none\r\n", "monkey#aaa authentication login default none"),
        ("frr", "\x1b[1mlab@r1\x1b[0m:~$ vtysh -c 'password Zq9'\r\n", "lab@r1:~$ vtysh -c 'password <redacted>"),
        ("junos", "lab@sw# set snmp community Zq9\r\n", "lab@sw# set snmp community <redacted>"),
        ("sonic", '"SNMP_COMMUNITY": {\r\n  "Zq9": {}\r\n}\r\n', '"SNMP_COMMUNITY": {\n  <redacted>\n}'),
        ("eos", " --More-- \r\x1b[Ksnmp-server community Zq9 ro\r\n", "snmp-server community <redacted>"),
        ("eos", "Password: Zq9\r\n", "Password: <redacted>"),
        ("frr", "root:$6$Zq9Zq9$Zq9:1\r\n", "root:<redacted>:1"),
        ("eos", "\x1b]52;c;eA==\x07é\x1b[6n\x9b\x1bPq\x1b\\!\r\n", "é!"),
    ],
)
def test_what_is_recorded(platform, sent, kept, size):
    assert recorded(platform, sent, size) == kept


@pytest.mark.parametrize("size", [5, 100_000])
@pytest.mark.parametrize(
    ("sent", "columns"),
    [
        (FENCE.format("BEGIN") + "Zq9Zq9Zq9\r\n" * 3 + FENCE.format("END"), 80),
        (f"r1# {LONG[:51]} \r{LONG[51:]}\r\n", 55),  # How readline wraps.
        ("password " + "Zq9" * 6000 + "\r\n", 80),
    ],
    ids=["key", "wrapped", "endless"],
)
def test_secrets_over_several_lines(sent, columns, size):
    kept = recorded("frr", sent, size, columns)
    assert "<redacted>" in kept
    assert not {"Zq", "q9"} & {kept[at : at + 2] for at in range(len(kept))}


def test_a_whole_config_hides_its_secrets_and_no_more_however_far_a_parent_is():
    filler = "".join(f"  description key {number}\r\n" for number in range(250))
    config = f"key chain k\r\n key 1\r\n{filler}  key-string Zq9\r\nsnmp-server community Zq9 ro\r\n"
    kept = recorded("ios", f"sw#sh run\r\n{config}sw#show log\r\nkey Zq9\r\n", 900)
    assert ("Zq9" in kept, kept.count("<redacted>")) == (False, 3)


def test_the_veil_passes_prompts_echo_and_colour_but_no_secret_even_after_a_stall():
    veil = Veil(platforms.get("eos"), 80)
    assert veil.feed(b"\x1b[1mup\x1b[m\r\nsw#") + veil.release() == b"\x1b[1mup\x1b[m\r\nsw#"
    assert veil.feed(b"show key chain") == b"show key chain"
    shown = veil.feed(b"\r\nenable secret ") + veil.release() + veil.feed(b"Zq") + veil.release() + veil.feed(b"9\r\n")
    assert b"Zq" not in shown
    assert shown.endswith(b"\r\x1b[Kenable secret <redacted>\r\n")


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"\x1b[]\r\n\b\x07\x9b;09AKJP@Gx#", "\x1b[", "secret "])).map("".join))
def test_no_control_character_is_ever_recorded(sent):
    assert recorded("eos", sent + "\r\n" * 9, 3, columns=8).replace("\n", "").isprintable()
