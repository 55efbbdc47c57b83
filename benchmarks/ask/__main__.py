"""Puts the labelled questions to a real llama.cpp server, about the demo's fabric with its faults planted."""

import argparse
import shutil
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import yaml

from netkeel.insights.keywords import query_by_keywords
from netkeel.insights.queries import Query, Topic, choices_for
from netkeel.usecases.back_up import back_up
from netkeel.usecases.drift.baselines import set_baselines
from netkeel.usecases.insights.asking import ask, names_of, settled
from netkeel.usecases.insights.models import Given
from netkeel.usecases.list_inventory import list_devices
from netkeel.usecases.run_demo import running_demo
from netkeel.usecases.workspace import Workspace
from netmodel.errors import BadInput

_SECONDS = 900


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a .gguf file, OWNER/REPOSITORY/FILE.gguf on the hub, or a SmolLM2 model's name")
    parser.add_argument("--server", default="llama-server")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if not (server := shutil.which(options.server)):
        parser.error(f"{options.server} was not found. Install llama.cpp, or give its path in LLAMA_SERVER.")
    if not (file := Path(options.model)).is_file():
        from benchmarks.ask.convert import fetch

        file = fetch(options.model, Path.home() / ".cache" / "netkeel")
    with _serving(server, file, options.threads) as url, running_demo() as demo:
        back_up(demo.workspace)
        set_baselines(demo.workspace, ["*"], None)
        demo.plant_faults()
        back_up(demo.workspace)
        _evaluate(demo.workspace, Given(url, seconds=_SECONDS))


def _evaluate(workspace: Workspace, given: Given) -> None:
    labels = yaml.safe_load(Path(__file__).with_name("questions.yaml").read_bytes())
    names, tally, started = names_of(list_devices(workspace)), Counter(), time.monotonic()
    for label in labels:
        question = label.pop("ask")
        wanted = Query(Topic(label.pop("query")), **label)
        chosen, fate, words = _by_model(workspace, question, given)
        by_keywords = settled(query_by_keywords(question, choices_for(question, names)))
        for chooser, query in (("model", chosen), ("keywords", by_keywords)):
            tally[chooser, "query"] += query is not None and query.topic is wanted.topic
            tally[chooser, "arguments"] += query == wanted
        tally[fate] += 1
        print(f"{question}\n  label: {wanted}\n  model: {chosen}\n  keywords: {by_keywords}", flush=True)
        print(f"  {fate}: {words!a}", flush=True)
    print(f"\nOf {len(labels)} questions, in {time.monotonic() - started:.0f} s:")
    for chooser in ("model", "keywords"):
        print(f"  {chooser}: right query {tally[chooser, 'query']}, and right arguments {tally[chooser, 'arguments']}")
    print("  answers:", ", ".join(f"{fate} {tally[fate]}" for fate in ("shown", "withheld", "failed", "declined")))


def _by_model(workspace: Workspace, question: str, given: Given) -> tuple[Query | None, str, str]:
    """The model gets no credit for what the keywords chose in its place."""
    try:
        answer = ask(workspace, question, given)
    except BadInput as error:
        return (None, "failed", error.state) if error.state else (Query(Topic.NONE), "declined", error.message)
    chosen = answer.query if answer.chosen_by == "model" else None if answer.model_failure else Query(Topic.NONE)
    if answer.model_failure:
        return chosen, "failed", answer.model_failure
    return (chosen, "shown", answer.answer) if answer.answer else (chosen, "withheld", answer.withheld)


@contextmanager
def _serving(server: str, model: Path, threads: int) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # A slot for each of the two prompts keeps the start of both cached.
    options = f"--host 127.0.0.1 --port {port} -t {threads} -c 8192 -np 2 --log-verbosity 1".split()
    with subprocess.Popen(["nice", server, "-m", str(model), *options], stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for(process, f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _wait_for(process: subprocess.Popen, url: str) -> None:
    deadline = time.monotonic() + _SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            if httpx.get(url, trust_env=False).is_success:
                return
        time.sleep(0.5)
    raise SystemExit("llama-server did not start.")


if __name__ == "__main__":
    main()
