"""Where users' rules are kept: in the store, in a folder's `rules/`, or in files named for one check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import platforms
from collectors.files import read_text, walk_folder
from compliance_rules import Rule, all_rules
from netkeel.usecases.own_rules.fields import DEVICE_FIELDS, INTERFACE_FIELDS
from netkeel.usecases.rights import needs
from netkeel.usecases.select import check_selectors
from netkeel.usecases.survey import Survey
from netmodel.errors import BadInput, NotFound
from netmodel.people import Right
from netmodel.records import Effect

if TYPE_CHECKING:
    from collectors.rule_files import OwnRule
    from netkeel.usecases.workspace import Workspace

EXAMPLE = Path(__file__).with_name("example.yaml")
_KIND = "rules"


@dataclass(frozen=True, slots=True)
class Filed:
    path: Path
    rule: "OwnRule"


def own_rules(survey: Survey, workspace: "Workspace | None" = None, paths: Sequence[Path] = ()) -> tuple[Rule, ...]:
    return runnable(load_rules(workspace, [*survey.rule_files, *paths]), survey)


def runnable(filed: Sequence[Filed], survey: Survey) -> tuple[Rule, ...]:
    if not filed:
        return ()
    from netkeel.usecases.own_rules.judging import as_rule

    return tuple(as_rule(one.rule, survey.config_of) for one in filed)


def load_rules(workspace: "Workspace | None", paths: Sequence[Path] = ()) -> list[Filed]:
    """A file takes the place of the one in the store with its name, so that an edit can be tried."""
    return _vetted(_texts(workspace, paths).items())


@needs(Right.ADMINISTER)
def add_rules(workspace: "Workspace", paths: Sequence[Path], reason: str | None = None) -> dict[str, Effect]:
    """Keeps all the files or none. Each replaces the one of its name."""
    from cmdb.documents import put_document

    texts = _texts(workspace, paths)
    _vetted(texts.items())
    given = _yaml_files(paths)
    with workspace.write(reason) as store:
        return {path.name: put_document(store, _KIND, path.name, texts[path]) for path in given}


@needs(Right.ADMINISTER)
def remove_rules(workspace: "Workspace", name: str, reason: str | None = None) -> None:
    from cmdb.documents import remove_document

    with workspace.write(reason) as store:
        if not remove_document(store, _KIND, name):
            raise NotFound(f"No rule file is kept as {name}.", hint="`netkeel rules list --pack custom` names them.")


def _texts(workspace: "Workspace | None", paths: Sequence[Path]) -> dict[Path, str]:
    given = {path: read_text(path) for path in _yaml_files(paths)}
    if workspace is None:
        return given
    from cmdb.documents import list_documents

    replaced = {path.name for path in given}
    with workspace.read() as store:
        return {Path(one.name): one.text for one in list_documents(store, _KIND) if one.name not in replaced} | given


def _yaml_files(paths: Sequence[Path]) -> list[Path]:
    inside = {
        path: [f for f in walk_folder(path) if f.suffix.lower() in (".yaml", ".yml")] for path in paths if path.is_dir()
    }
    files = list({file.resolve(): file for path in paths for file in inside.get(path, [path])}.values())
    named: dict[str, Path] = {}
    for file in files:
        if (first := named.setdefault(file.name, file)) != file:
            raise BadInput(f"{first} and {file} have the same name.", hint="Rename one of them.")
    return files


def _vetted(texts: Iterable[tuple[Path, str]]) -> list[Filed]:
    filed: dict[str, Filed] = {}
    for path, text in texts:
        from collectors.rule_files import read_rule_file

        for rule in read_rule_file(path, text):
            faults = list(_faults(rule))
            if other := filed.get(rule.id):
                faults.append((rule.at_line, f"the id {rule.id} is also in {other.path}, line {other.rule.at_line}."))
            if faults:
                message = "\n".join(f"{path}, line {line}: {cause}" for line, cause in faults)
                raise BadInput(message, hint="Mend the file and run this again.")
            filed[rule.id] = Filed(path, rule)
    return list(filed.values())


def _faults(rule: "OwnRule") -> Iterator[tuple[int, str]]:
    if any(built_in.id == rule.id for built_in in all_rules()):
        yield rule.at_line, f"{rule.id} is the id of a built-in rule."
    try:
        check_selectors(rule.select)
    except BadInput as error:
        yield rule.at_line, f"{error.message} {error.hint}"
    for example in rule.examples:
        if not platforms.canonical_id(example.platform):
            yield example.at_line, f"there is no platform {example.platform[:40]}."
    if check := rule.model:
        known = [*DEVICE_FIELDS, *(INTERFACE_FIELDS if check.each == "interface" else ())]
        for name in (name for name in (*check.where, *check.require) if name not in known):
            close = get_close_matches(name, known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(known)}."
            yield check.at_line, f"a rule on each {check.each} has no fact {name[:40]}; {advice}"
