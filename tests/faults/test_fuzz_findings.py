"""What fuzzing found, cut down. The targets are run here too, so that they cannot fall behind the code."""

import pytest

import platforms
from fuzz.targets import all_targets, read_all_facts
from platforms.editing import Unplannable, plan


def test_every_target_reads_its_first_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("fuzz.seeds.snippets", lambda _: [])  # Planning them all takes seconds.
    read = [target.read(target.seeds[0]) for target in all_targets(tmp_path) if target.seeds]
    assert len(read) > 100


@pytest.mark.parametrize(("platform", "text"), [("eos", "aaa authentication login default\n")])
def test_a_config_that_crashed_a_reader(platform, text):
    read_all_facts(platforms.get(platform), text)


@pytest.mark.parametrize("platform", ["ios", "os10"])
def test_no_plan_is_made_for_a_banner_that_never_closes(platform):
    with pytest.raises(Unplannable):
        plan(platforms.get(platform), "hostname a\n", "hostname a\nbanner login ^C\nhello\n")
