"""Each shortcut past slow work must give the answer that the slow work would."""

from dataclasses import replace

import pytest

import platforms
from platforms.redaction import is_masked, may_hold_mask

BODIES = [
    "hostname a\ninterface Ethernet1\n   mtu 9214\nend\n",
    "   mtu 9214\nend\n",
    "banner motd\n! Time: 1\nEOF\n",
    "",
]
HEADS = [
    "",
    "! Time: 1\n!\n",
    "! Time: 2\n\n",
    "Building configuration...\n\nCurrent configuration : 9 bytes\n",
    "! device: a (X, EOS-4.31.1F)\n",
    "! Time: 3\n! device: a (X, EOS-4.32.1F)\n",
    "!! one\n!! two\n",
    "!! two\n!! one\n",
    "!snmp-server community <removed> ro\n",
    "!  snmp-server community <removed> ro\n",
]


@pytest.mark.parametrize("name", ["eos", "ios", "nxos", "frr"])
def test_texts_that_differ_only_above_the_config_compare_as_their_whole_trees_do(name):
    quick = platforms.get(name)
    slow = replace(quick, read_pair=None)
    for a, b in ((one + body, other + body) for body in BODIES for one in HEADS for other in HEADS):
        assert platforms.diff(quick, a, b) == platforms.diff(slow, a, b)
        assert platforms.is_saved(quick, a, b) == platforms.is_saved(slow, a, b)


@pytest.mark.parametrize("mask", ["<Secret Hidden>", "<snipped>", "/* SECRET-DATA */", "$6$***", "XxXxX", "_Redacted_"])
def test_the_quick_search_misses_no_kind_of_mask(mask):
    assert is_masked(mask)
    assert may_hold_mask(f"username a secret {mask}\n")
    assert not may_hold_mask("username a secret 5 $1$abcd$efgh\n")
