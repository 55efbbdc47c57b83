import pytest

from netmodel.errors import BadInput
from vault.envelopes import Envelopes, PrivateKeys, PublicKeys

HUB, AMS, FRA = (PrivateKeys.generate() for _ in range(3))


def test_only_the_addressee_opens_an_envelope_and_only_as_it_was_meant():
    envelope = Envelopes("ams", HUB, AMS.public).seal("order", b"marker")
    assert b"marker" not in envelope
    assert Envelopes("AMS", AMS, HUB.public).open("order", envelope) == b"marker"
    others = {
        "another purpose": ("ams", AMS, HUB, "answer"),
        "another site": ("fra", AMS, HUB, "order"),
        "another worker": ("ams", FRA, HUB, "order"),
        "another sender": ("ams", AMS, FRA, "order"),
        "turned back": ("ams", HUB, AMS, "order"),
    }
    for name, (site, own, peer, purpose) in others.items():
        assert Envelopes(site, own, peer.public).open(purpose, envelope) is None, name


def test_no_byte_can_be_changed_or_cut_off():
    envelope, reader = Envelopes("ams", HUB, AMS.public).seal("order", b"x"), Envelopes("ams", AMS, HUB.public)
    for at in range(len(envelope)):
        assert reader.open("order", envelope[:at]) is None
        assert reader.open("order", envelope[:at] + bytes([envelope[at] ^ 1]) + envelope[at + 1 :]) is None


def test_a_public_key_is_read_only_as_it_was_written():
    text = str(AMS.public)
    assert PublicKeys.parse(f" {text}\r\n") == AMS.public
    for wrong in ("", text[:-1], text[4:], text + "A", text[:20] + "!" + text[20:], "é" * 90):
        with pytest.raises(BadInput):
            PublicKeys.parse(wrong)
    assert AMS.signing.hex() not in repr(AMS)
    assert repr(AMS.signing) not in repr(AMS)
