import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

import pytest

import netmodel
from benchmarks.estates import keep_text
from cmdb.devices import list_assets
from lab.fabric import two_site_fabric
from lab.inventory import write_assets
from netkeel.reports.json import check_json
from netkeel.usecases import check as checking
from netkeel.usecases import scaling
from netkeel.usecases.scaling import judging, memo, parsing
from netkeel.usecases.survey_store import survey_store

lab = cache(two_site_fabric)
_code_digest = cache(memo.code_digest)


class Estate:
    """The lab's two sites in a store, checked as a large estate is, or as a small one."""

    def __init__(self, netkeel, workspace, write, monkeypatch):
        self.netkeel, self.workspace, self.write, self._monkeypatch = netkeel, workspace, write, monkeypatch
        self.now, self.texts, self.parsed, self.judged = datetime.now(UTC), {}, [], set()
        self.user, self.selectors = workspace, ()
        clock = type("Clock", (), {"now": staticmethod(lambda zone: self.now)})
        monkeypatch.setattr(checking, "datetime", clock)
        facts_of, judge = parsing.facts_of, judging._judge
        monkeypatch.setattr(parsing, "facts_of", lambda *given: self.parsed.append(given) or facts_of(*given))
        monkeypatch.setattr(judging, "_judge", lambda *given: self.judged.add(given[-1]) or judge(*given))

    def keep(self, texts):
        with self.workspace.write() as store:
            for asset in list_assets(store):
                if (text := texts.get(asset.name)) and text != self.texts.get(asset.name):
                    keep_text(store, asset, text)
        self.texts |= texts

    def survey(self, *, many):
        self._monkeypatch.setattr(scaling, "MANY_DEVICES", 1 if many else 10**6)
        self.parsed.clear()
        self.judged.clear()
        return survey_store(self.user, self.selectors)

    def check(self, *, many=True, **options):
        return checking.check(self.survey(many=many), workspace=self.user, **options)

    def agrees(self, why="", **options):
        plain, cached = self.check(many=False, **options), self.check(**options)
        assert tuple(cached.results) == plain.results, why
        assert replace(cached, rules=()) == replace(plain, rules=()), why
        assert +cached.totals() == plain.totals(), why
        return cached


def as_json(report):
    return "".join(check_json(report))


@pytest.fixture
def empty_estate(netkeel, workspace, write, monkeypatch):
    monkeypatch.setattr(netmodel, "LOADED_AT", time.time())  # Someone may be editing the code while tests run.
    monkeypatch.setattr(memo, "code_digest", _code_digest)
    return Estate(netkeel, workspace, write, monkeypatch)


@pytest.fixture
def estate(empty_estate, netkeel, tmp_path):
    write_assets(lab().assets.values(), tmp_path / "devices.csv")
    lab().write_links(tmp_path / "links.csv")
    lab().write_declarations(tmp_path / "fabric.yaml")
    netkeel("device import", tmp_path / "devices.csv")
    netkeel("link import", tmp_path / "links.csv")
    empty_estate.keep({spec.name: spec.config for spec in lab().switches})
    netkeel("fabric declare", tmp_path / "fabric.yaml")
    return empty_estate
