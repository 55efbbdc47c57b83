"""Everything that is judged on the walk. It is one file, so that parallel workers take the walk only once."""

import base64
import inspect
import io
import os
import re
import zipfile
import zlib
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from cmdb.audit import latest_entries
from netkeel.usecases.workspace import StoreLocation, open_store
from netmodel.errors import Forbidden, NetkeelError
from netmodel.people import KEY_HOLDER, Grant, Role
from tests.surface import public, roles
from tests.surface.calls import Call, body_replaced, copy_store, guarded_use_cases
from tests.surface.estate import OF_FRA_ALONE
from tests.surface.markers import Search, marker
from tests.surface.steps import STATUSES, commands, steps
from tests.surface.walking import environment_of, walked

pytestmark = pytest.mark.timeout(900)

NOT_WALKED = {
    "tui": "It needs a terminal. tests/netkeel/tui drives it, and its use cases are in the table of rights.",
    "demo": "It has a scratch store and a lab of its own, and takes no secret.",
    "lab up": "It opens no store, and takes no secret.",
    "lab frr": "The same, and it needs root.",
}
_ON_A_SURVEY = "It works on files too. What it reads of the store came through `survey_store`, or is open to all."
_SIGNS_IN = "It is how someone gets rights, or is found to have lost them."
_THE_SERVICES_OWN = "Only `serve` calls it, for itself, and `serve` needs an admin (`sole_service`)."
NO_GUARD = {
    **dict.fromkeys(("check.check", "own_rules.library.load_rules", "planning.place.place"), _ON_A_SURVEY),
    **{f"people.sign_in.{name}": _SIGNS_IN for name in ("by_ssh_key", "by_token", "knows_key", "renewed")},
    **dict.fromkeys(("sessions.admission.lost_standing", "sessions.door.note_refusal"), _SIGNS_IN),
    **dict.fromkeys(("jobs.presence.probe_store", "jobs.triggers.Triggers"), _THE_SERVICES_OWN),
    "notices.watch.Watcher": _THE_SERVICES_OWN,
    **dict.fromkeys(("rights.require", "rights.refuse"), "It is the guard."),
    **dict.fromkeys(("audits.runs.keep_run", "plant.load.load_plant"), "It calls `require` first."),
    "plant.optics.check_optics": "It calls `load_plant` first.",
    "audits.publish.publish": "Only a bundle uses the store, through `make_bundle`.",
    "sessions.attend.attend": "It calls `admit` first.",
    "changing.plans.already_done": "It reads one flag of a device that the actor has a plan for.",
    "run_demo.Demo": "It has a scratch store.",
}
# With these, the arguments that the walk gave ask for more than the use case itself does.
NEEDS_MORE = {
    **dict.fromkeys(("keys.locks.renew_recovery_key", "people.tokens.add_token"), KEY_HOLDER),
    **dict.fromkeys(("manage_credentials.reveal_credential", "manage_credentials.api_token"), KEY_HOLDER),
    "pushing.proposing.propose": Grant(Role.OPERATOR, reveal=True),  # Its template reads a secret variable.
}
NOT_REPEATED = {
    "keys.locks.change_lock": "The store had its passphrase then, and the key file exists now.",
    **dict.fromkeys(("keys.copies.back_up_store", "audit_log.heads.export_audit_log"), "The file exists now."),
    "credentials.rotation.rotate_password": "The switch has its new password now.",
    "changing.plans.prepare_version": "The same.",
    "people.approvals.approve": "It takes a token of a second person, as the walk had.",
}


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    with walked(tmp_path_factory.mktemp("walk")) as walk:
        yield walk


@pytest.fixture
def opened(walk, tmp_path_factory):
    """Opens a copy of a store of the walk."""

    @contextmanager
    def opened(home):
        with open_store(StoreLocation(copy_store(home, tmp_path_factory.mktemp("copy")))) as workspace:
            yield workspace

    with environment_of(walk):
        yield opened


def test_every_command_has_a_line_or_a_reason():
    with_a_line = {step.command for step in steps() if step.kind != "act"}
    functions = {inspect.unwrap(commands()[name].callback) for name in with_a_line}
    aliases = {name for name, one in commands().items() if one.hidden and inspect.unwrap(one.callback) in functions}
    assert set(commands()) - with_a_line - aliases == set(NOT_WALKED)


def test_every_line_ends_as_it_should(walk):
    wrong = [run for run in walk.runs if run.status not in STATUSES[run.step.kind]]
    assert not wrong, "\n".join(f"{run.step}: {run.status}\n{run.out[-300:]}{run.err[-300:]}" for run in wrong)


def test_every_format_and_route_is_walked(walk):
    asked = {(run.step.command, word) for run in walk.runs for word in run.words}
    formats = re.findall(r"^netkeel (check|topology) --format= takes (\w+)", "\n".join(public.command_lines()), re.M)
    for command, form in formats:
        assert form in ("text", "json") or {(command, form), ("runs show", form)} & asked, form
    answered = [one.response.request for one in walk.answers if one.response.is_success]
    for route in (line for line in public.route_lines(_openapi(walk)) if line.count(" ") == 1):
        pattern = re.sub(r"\{\w+\}", "[^/]+", route)
        assert any(re.fullmatch(pattern, f"{one.method} {one.url.path}") for one in answered), route


def test_every_command_with_json_gave_some(walk):
    with_json = {step.command for step in steps() if step.command and step.has_json and step not in walk.skipped}
    assert with_json - {run.step.command for run in walk.runs if run.document is not None} == set()


# Secrets


def test_no_secret_is_found_anywhere(walk):
    assert not walk.watch.leaks, "\n".join(walk.watch.leaks)
    receivers = {f"what {name} was told" for name in ("mail", "webhook", "slack", "teams", "model", "syslog")}
    assert walk.watch.places >= {"the store's log", "a temporary file", "a temporary folder", "a log", *receivers}
    assert any(" DEBUG fra-mgmt1: enable" in run.err for run in walk.runs)


def test_what_reveals_by_design_is_found(walk):
    for run in (run for run in walk.runs if run.step.kind == "reveal"):
        assert walk.watch.search.within(run.out), run.step
    objects = (path for path in (walk.folder / "revealed/git/.git/objects").rglob("*") if path.is_file())
    assert any(walk.watch.search.within(path.read_bytes()) for path in objects)


def _zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner", content * 9)
    return file.getvalue()


@pytest.mark.parametrize("encode", [base64.b64encode, base64.b16encode, zlib.compress, _zipped])
def test_the_search_sees_through_encodings(encode):
    for before in range(3):
        assert Search().within(encode(b"x" * before + marker("any").encode()))
    assert not Search().within(encode(b"nothing secret"))


# Rights


def test_every_use_case_is_in_the_table_of_rights_or_has_a_reason():
    assert set(guarded_use_cases()) == set(roles.expected_rights())
    assert roles.unguarded_in_front_ends() == set(NO_GUARD)


def test_every_use_case_with_every_role(walk, opened):
    """With a stand-in for each body, which shows whether the guard let the call through."""
    wrong, refusals = [], []
    with opened(walk.home) as workspace:
        before = roles.all_but_the_audit_log(workspace.home)
        for name, who in roles.expected_rights().items():
            use_case, call = guarded_use_cases()[name], walk.calls.get(name, Call((), {}, None))
            with body_replaced(use_case, lambda *_, **__: "let through"):
                for grant in roles.GRANTS:
                    outcome = "refused"
                    with suppress(Forbidden):
                        outcome = use_case(replace(workspace, actor=str(grant), grant=grant), *call.arguments)
                    if (outcome == "let through") != roles.is_allowed(grant, *who):
                        wrong.append(f"{name} was {outcome} for {grant}")
                    refusals += [(str(grant), "refused", use_case.__name__.replace("_", " "))] * (outcome == "refused")
        assert not wrong, "\n".join(wrong)
        assert roles.all_but_the_audit_log(workspace.home) == before
        with workspace.read() as store:
            assert [(one.actor, one.action, one.subject) for one in latest_entries(store, len(refusals))] == refusals


def test_the_least_role_can_really_do_what_the_walk_did(walk, opened):
    """An inner call that asks for more would make the table's promise an empty one."""
    wrong = []
    for name, (least, _) in roles.expected_rights().items():
        call = walk.calls.get(name)
        if not (call and call.home) or name in NOT_REPEATED:
            continue
        grants = [Grant(Role(least)), *([NEEDS_MORE[name]] if name in NEEDS_MORE else [])]
        with opened(call.home) as workspace:
            for grant in grants:
                outcome = "allowed"
                try:
                    guarded_use_cases()[name](replace(workspace, grant=grant), *call.arguments, **call.options)
                except NetkeelError as error:
                    outcome = "refused" if isinstance(error, Forbidden) else error.message
                if outcome != ("allowed" if grant is grants[-1] else "refused"):
                    wrong.append(f"{name}, for {grant}: {outcome}")
    assert not wrong, "\n".join(wrong)


def test_those_limited_to_a_site_see_nothing_of_another_and_nothing_crashes(walk):
    seen = [(run.step, run.status in (0, 1, 2), f"{run.out}{run.err}{run.status}") for run in walk.limited_runs]
    seen += [(one.request, one.response.status_code < 500, one.response.text) for one in walk.answers if one.is_limited]
    crashes = [f"{what}: {text[-400:]}" for what, is_sound, text in seen if not is_sound]
    found = ((what, text, OF_FRA_ALONE.search(text)) for what, _, text in seen)
    leaks = [f"{what}: {text[max(0, leak.start() - 150) : leak.end() + 50]}" for what, text, leak in found if leak]
    assert not crashes + leaks, "\n".join(crashes + leaks)
    assert sum(bool(OF_FRA_ALONE.search(run.out)) for run in walk.runs if run.step.kind == "read") > 20


def test_nothing_passes_for_those_limited_to_a_site_that_does_not_for_an_admin(walk):
    def documents(command):
        both = (walk.runs, walk.limited_runs)
        return (next(run.document for run in runs if run.step.line == command and run.document) for runs in both)

    def places(report, *statuses):
        return {
            (one["rule"], one["device"], one["interface"]) for one in report["results"] if one["status"] in statuses
        }

    whole, limited = documents("check --all")
    assert places(limited, "pass")
    assert places(limited, "pass") & places(whole, "fail", "unknown") <= places(limited, "fail", "unknown")
    whole, limited = documents("fabric trace ams-leaf1 ams-border1")
    assert limited["verdict"] in (whole["verdict"], "unknown")


# What is public


def _openapi(walk):
    return next(one.response.json() for one in walk.answers if one.request == "openapi.json")


def _hold_to_snapshot(name, lines, is_unseen=lambda _: False):
    path, lines = Path(__file__).with_name("snapshots") / name, set(lines)
    recorded = set(path.read_text().splitlines())
    if os.environ.get("RECORD_SNAPSHOTS"):
        recorded |= lines
        path.write_text("".join(f"{line}\n" for line in sorted(recorded)))
    gone = sorted(line for line in recorded - lines if not is_unseen(line))
    assert not gone, "These are gone, which breaks users' scripts. Put them back:\n" + "\n".join(gone)
    assert not lines - recorded, "These are new. `make snapshots` records them:\n" + "\n".join(sorted(lines - recorded))


def test_the_commands_keep_their_promises():
    _hold_to_snapshot("commands.txt", public.command_lines())


def test_the_json_keeps_its_keys(walk):
    keys = public.JsonKeys()
    for run in walk.runs:
        if (document := run.document) is not None:
            keys.add(f"{run.step.command} ", document)
    skipped = tuple(f"{step.command} " for step in walk.skipped)
    _hold_to_snapshot("json.txt", keys.paths, lambda line: line.startswith(skipped) or keys.could_not_show(line))


def test_the_routes_keep_their_parameters_and_keys(walk):
    _hold_to_snapshot("routes.txt", public.route_lines(_openapi(walk)))
