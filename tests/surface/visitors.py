"""The clients of the commands that run until they are stopped."""

import asyncio
import re
from dataclasses import dataclass

import httpx

from netkeel.usecases.back_up import back_up
from netkeel.usecases.jobs import list_jobs
from netkeel.usecases.site_workers.health import list_workers
from netkeel.usecases.workspace import StoreLocation, open_store
from netmodel.jobs import UNFINISHED
from tests.netkeel.samples import wait_for
from tests.surface.markers import marker

# Each is asked by an admin, and by one who is limited to `ams`.
REQUESTS = (
    *("/healthz", "/metrics", "openapi.json", "docs", "me", "devices", "devices?site=fra", "links"),
    *("devices/ams-leaf1", "devices/ams-border1", "devices/fra-border1", "devices/ams-leaf1/versions"),
    *("devices/ams-leaf1/versions/2", "devices/ams-border1/versions/latest", "devices/fra-border1/versions/1"),
    *("diffs?a=ams-leaf1@2", "diffs?a=ams-leaf1&b=fra-border1", "changes", "drift", "results?limit=1000"),
    *("exports/ansible", "exports/ansible?format=yaml", "exports/nornir", "runs", "runs/1/results"),
    *("vulnerabilities", "traces?source=ams-leaf1&target=ams-border1", "traces?source=ams-leaf1&target=fra-border1"),
    *("jobs", "jobs/1", "POST jobs", "POST jobs/{job}/cancel"),
)


@dataclass
class Answer:
    request: str
    is_limited: bool
    response: httpx.Response


def _logged(walk, pattern):
    found = wait_for(lambda: re.search(f"{pattern}|has ended", walk.errors.getvalue().decode()))
    assert found[0] != "has ended", "the command ended by itself"
    return found


def _port(walk):
    return int(_logged(walk, r"Listening on 127\.0\.0\.1:(\d+)")[1])


def _api(walk):
    with httpx.Client(base_url=f"http://127.0.0.1:{_port(walk)}", timeout=60) as http:
        with open_store(StoreLocation.from_environment()) as workspace:
            wait_for(lambda: not any(job.state in UNFINISHED for job in list_jobs(workspace).jobs))
        for token in ("admin_token", "ams_token"):
            http.headers["Authorization"] = f"Bearer {walk.values[token]}"
            for request in REQUESTS:
                method, _, path = request.rpartition(" ")
                path = path.format(job=walk.answers[-1].response.json()["id"]) if "{" in path else path
                body = {"kind": "backup", "selectors": ["site=ams"]} if request == "POST jobs" else None
                response = http.request(method or "GET", path if path[0] == "/" else f"/api/v1/{path}", json=body)
                walk.answers.append(Answer(request, token == "ams_token", response))
                walk.watch.look("the API's answer", f"{response.headers}{response.text}", request)
        assert walk.watch.search.within(http.get("/api/v1/devices/ams-leaf1/versions/1?reveal=true").content)
        refused = http.get("/api/v1/me", headers={"Authorization": f"Bearer {marker('wrongtoken')}"})
        assert refused.status_code == 401
        walk.watch.look("the API's answer", refused.content)


def _bastion(walk):
    import asyncssh

    async def visit(port):
        own = {"client_keys": ["given/alice"], "known_hosts": None, "config": None, "agent_path": None}
        async with asyncssh.connect("127.0.0.1", port, username="alice+ams-leaf1", **own) as connection:
            shown = await connection.run("show running-config", check=True)
            walk.watch.look("the bastion's output", shown.stdout + shown.stderr)
            async with connection.create_process(term_type="xterm") as shell:
                for prompt, keys in (
                    ("ams-leaf1#", "disable"),
                    ("ams-leaf1>", "enable"),
                    ("Password:", marker("enable")),
                    ("ams-leaf1#", "configure terminal"),
                    ("(config)#", f"username guest secret {marker('typed')}"),
                    ("(config)#", "end"),
                    ("ams-leaf1#", "write memory"),
                    ("ams-leaf1#", "exit"),
                ):
                    await shell.stdout.readuntil(prompt)
                    shell.stdin.write(f"{keys}\r")
                await shell.wait()

    asyncio.run(asyncio.wait_for(visit(_port(walk)), 60))
    assert marker("typed") in walk.lab["ams-leaf1"].config


def _new_switch(walk):
    """It is given its config with the secrets, as it must be."""
    config = httpx.get(f"http://127.0.0.1:{_port(walk)}/ztp/eos/SERIAL1/startup-config", timeout=60)
    assert marker("ztp") in config.text


def _hub(walk):
    _logged(walk, "Working for site")
    with open_store(StoreLocation.from_environment()) as workspace:
        wait_for(lambda: all(worker.state == "up" for worker in list_workers(workspace)))
        assert [one.reason for one in back_up(workspace, ["ams-leaf1"])] == [None]
    _logged(walk, "Devices to read")


def _new_host_key(walk):
    walk.lab["ams-leaf1"].key_generation += 1


ACTS = {"new host key": _new_host_key}
VISITORS = {"serve": _api, "bastion": _bastion, "ztp serve": _new_switch, "worker": _hub}
