"""What backups and imports must not do twice, counted; and that helper processes change no result."""

import shutil
import sys
import threading

import pytest

import platforms
from netkeel.usecases import back_up
from netkeel.usecases.pipeline import Task, run_pipeline
from tests.netkeel.samples import eos, switch


@pytest.fixture
def parsed(monkeypatch):
    """The host name of each config that is parsed into facts."""
    names, read_facts = [], platforms.read_facts

    def counted(*arguments, **options):
        facts = read_facts(*arguments, **options)
        names.append(facts.hostname.value)
        return facts

    monkeypatch.setattr(platforms, "read_facts", counted)
    return names


def test_only_a_config_that_changed_is_parsed_again(netkeel, serve, parsed):
    lab = serve(switch("leaf1"), switch("leaf2"))
    netkeel("backup")
    assert sorted(parsed) == ["leaf1", "leaf2"]
    parsed.clear()
    lab["leaf1"].config = "! only a comment\n" + eos("leaf1")
    netkeel("backup")
    assert parsed == []
    lab["leaf2"].config = eos("leaf2", mtu=1500)
    netkeel("backup")
    assert parsed == ["leaf2"]


def test_an_imported_file_is_parsed_once(netkeel, write, parsed):
    netkeel("import", write("leaf1.cfg", eos("leaf1")))
    assert parsed == ["leaf1"]
    assert [port["name"] for port in netkeel.json("port list leaf1")] == ["Ethernet1", "Management1"]


def test_a_helper_process_does_the_parsing_to_the_same_effect(netkeel, serve, parsed, monkeypatch):
    monkeypatch.setattr(back_up, "helpers_for", lambda _: 1)
    lab = serve(switch("leaf1"), switch("leaf2"), switch("cut", cut_config="prompt"))
    lab["leaf2"].config = eos("leaf2", peer="spine1", mtu=1500)
    outcomes = {row["device"]: row["outcome"] for row in netkeel.json("backup", status=1)}
    assert (outcomes, parsed) == ({"leaf1": "new", "leaf2": "new", "cut": "failed"}, [])
    port = netkeel.json("port list leaf2")[0]
    assert (port["description"], port["mtu"], port["addresses"]) == ("to spine1 Ethernet1", 1500, ["192.0.2.0/31"])
    assert [row["serial"] for row in netkeel.json("device list leaf2")] == [lab["leaf2"].serial]
    groups = netkeel.json("status", status=1)["groups"]
    assert [row["device"] for group in groups if group["state"] == "unsaved" for row in group["devices"]] == ["leaf2"]
    netkeel("verify")


def numbers(_stop):
    yield from range(100)


@pytest.mark.parametrize("python", [sys.executable, shutil.which("false"), "/nowhere/python"])
def test_each_task_is_finished_once_in_the_callers_thread_even_if_helpers_die_or_cannot_start(python, monkeypatch):
    monkeypatch.setattr(sys, "executable", python)
    finished = []

    def finish(result):
        finished.append((result, threading.get_ident()))

    run_pipeline(numbers, lambda number: Task(abs, -number, finish), helpers=2)
    assert sorted(finished) == [(number, threading.get_ident()) for number in range(100)]


def test_what_was_begun_is_finished_after_a_stop():
    begun, finished, stop = [], [], threading.Event()

    def begin(number):
        begun.append(str(number))
        if number == 5:
            stop.set()
        return Task(str, number, finished.append)

    run_pipeline(numbers, begin, helpers=1, stop=stop)
    assert sorted(finished) == begun == list("012345")


def test_an_error_in_a_task_is_raised_as_if_there_were_no_helper():
    with pytest.raises(ValueError, match="not a number"):
        run_pipeline(numbers, lambda n: Task(int, "not a number", print) if n == 0 else None, helpers=1)
