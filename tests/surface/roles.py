"""The rights that are expected, and what it takes to try them."""

import ast
import importlib
import inspect
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import netkeel
from netmodel.people import Grant, Role
from tests.surface.calls import PREFIX, name_of

GRANTS = [Grant(role, sites, reveal) for role in Role for sites in ((), ("ams",)) for reveal in (False, True)]
_RANKS = ["viewer", "operator", "admin"]


def expected_rights():
    """By use case: the least role, and whether it is open to those who are limited to sites."""
    rights = {}
    for line in Path(__file__).with_name("rights.txt").read_text().splitlines():
        if heading := re.fullmatch(r"\[(\w+)(, sites)?\]", line):
            who = heading[1], bool(heading[2])
        elif line and not line.startswith("#"):
            module, _, names = line.partition(":")
            rights |= {f"{module}.{name}": who for name in names.split()}
    return rights


def is_allowed(grant, least, in_sites):
    return _RANKS.index(grant.role) >= _RANKS.index(least) and (in_sites or not grant.sites)


def unguarded_in_front_ends():
    """What code outside the use cases takes from them, that takes a workspace and has no guard."""
    root, found = Path(netkeel.__file__).parent, set()
    for path in (path for path in root.rglob("*.py") if not path.is_relative_to(root / "usecases")):
        for thing in _imported(ast.parse(path.read_text())):
            code = thing.__init__ if inspect.isclass(thing) else thing
            wanted = str(getattr(code, "__annotations__", {}) | {"return": None})
            if re.search(r"\bWorkspace\b", wanted) and not hasattr(thing, "needs"):
                found.add(name_of(thing))
    return found


def _imported(tree):
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith(PREFIX):
            for alias in node.names:
                thing = getattr(importlib.import_module(node.module), alias.name)
                if not inspect.ismodule(thing):
                    yield thing
                    continue
                uses = (one for one in nodes if isinstance(one, ast.Attribute) and isinstance(one.value, ast.Name))
                yield from (
                    getattr(thing, one.attr, None) for one in uses if one.value.id == (alias.asname or alias.name)
                )


def all_but_the_audit_log(home):
    with closing(sqlite3.connect(home / "cmdb.sqlite")) as database:
        names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        tables = {name: database.execute(f'SELECT * FROM "{name}"').fetchall() for name in names if "audit" not in name}
    return tables, {path: path.read_bytes() for path in (home / "vault").rglob("*") if path.is_file()}
