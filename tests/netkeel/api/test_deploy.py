"""The files in deploy/ and their guide name only commands, options and metrics that exist."""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer.main
import yaml
from fastapi.testclient import TestClient

from netkeel.api.app import create_app
from netkeel.cli import app
from netmodel.jobs import ServiceHealth
from tests.netkeel.api.conftest import bearer

ROOT = Path(__file__).resolve().parents[3]
DEPLOY = ROOT / "deploy"
PROGRAM = r"/opt/netkeel/bin/netkeel (\w[^>\n]+)"
COMPOSE_RUN = r"docker compose run --rm (?:-e \w+ )?\w+ (.+)"


def command_lines(path):
    text = path.read_text()
    lines = re.findall(PROGRAM, text) + re.findall(COMPOSE_RUN, text) + re.findall(r"(?m)^nk ([^#<\n]+)", text)
    found = [shlex.split(re.sub(r"\$\(.*?\)", "x", line)) for line in lines]
    found += map(json.loads, re.findall(r"(?m)^CMD (.+)", text))
    if path.name == "compose.yaml":
        found += [one["command"] for one in yaml.safe_load(text)["services"].values() if "build" in one]
    return found


@pytest.mark.parametrize(
    "path",
    [
        *sorted(DEPLOY.glob("systemd/*")),
        *(DEPLOY / name for name in ("netkeel.cron", "docker/Dockerfile", "docker/compose.yaml")),
        ROOT / "docs/deployment.md",
    ],
    ids=lambda path: path.name,
)
def test_each_command_line_parses(storeless, path):
    lines = command_lines(path)
    assert lines
    for words in lines:
        command, rest = typer.main.get_command(app), words
        while rest and rest[0] in getattr(command, "commands", {}):
            command, rest = command.commands[rest[0]], rest[1:]
        assert not (hasattr(command, "commands") and rest and not rest[0].startswith("-")), words
        command.make_context("netkeel", list(rest))  # Raises on an unknown option or a missing argument.


def test_the_alerts_and_the_manual_name_the_metrics_that_are_served(estate):
    served = create_app(lambda: True, estate.workspace, service_health=lambda: ServiceHealth({}, {}, 0, {}))
    text = TestClient(served).get("/metrics", headers=bearer(estate.tokens["viewer"])).text
    names = set(re.findall(r"# TYPE (\w+)", text))
    assert set(re.findall(r"netkeel_\w+", (DEPLOY / "alerts.yaml").read_text())) < names
    assert names <= set(re.findall(r"netkeel_\w+", (ROOT / "docs/api.md").read_text()))
