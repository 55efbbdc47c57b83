def test_rules_are_added_and_removed_with_json(netkeel, write):
    file = write("ours.yaml", netkeel("rules add --example").out)
    assert netkeel.json("rules add", file) == [{"name": "ours.yaml", "outcome": "added"}]
    assert netkeel.json("rules remove ours.yaml") == {"name": "ours.yaml", "outcome": "removed"}
