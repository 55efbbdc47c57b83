def test_findings_show_their_evidence(drive, demo_store, looks_right):
    console = drive(demo_store)
    console.open("findings")
    assert "line 86: mtu 1514;" in console.press("/ m t u enter")
    looks_right(console)
