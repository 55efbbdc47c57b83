import asyncio
import re
from dataclasses import replace

import asyncssh
import pytest

import platforms
from collectors.devices.asking import Question, ask
from lab.server import running_lab
from netmodel.access import Cause, Credential, Limits, Step, Transport
from netmodel.capture import Completeness, Output
from netmodel.secret import Secret
from tests.collectors.devices.support import (
    LAB,
    WAYS,
    AcceptsLab,
    assert_failed,
    assert_whole,
    config,
    healthy,
    lab_for,
    plain_answer,
    read,
    scripted,
    shell,
    spec,
    target_of,
)

WAYS_WITH_ENABLE = ["netmiko", "telnet", "eapi", "napalm-ios"]


@pytest.mark.parametrize("way", WAYS)
def test_reads_config_first_and_then_every_output(way):
    with lab_for(way, banner="### keep out > # ###\n") as (_, switch, target):
        collected = read(target)
    assert_whole(collected, switch.config)
    assert collected.transport is target.transport
    assert collected.capture.config.completeness is Completeness.VERIFIED
    assert set(collected.capture.outputs) == set(platforms.get(target.platform).output_commands)
    startup = collected.capture.outputs[Output.STARTUP]
    assert platforms.is_saved(platforms.get(target.platform), collected.capture.config.text, startup)
    assert "running-config" in next(command for command in switch.commands if command.startswith("show"))


@pytest.mark.parametrize("platform", ["eos", "ios", "frr"])
def test_exec_and_shell_give_the_same_text(platform):
    with running_lab([spec(platform=platform)]) as lab:
        by_exec = read(target_of(lab["sw1"]))
        by_shell = read(target_of(lab["sw1"], transport=Transport.NETMIKO))
    assert by_exec.transport is Transport.EXEC
    first, second = (re.sub(r"(?m)^! Time: .*\n", "", one.capture.config.text) for one in (by_exec, by_shell))
    assert first == second


@pytest.mark.parametrize("quirk", [{"exec_channel": False}, {"needs_enable": True}], ids=str)
@pytest.mark.parametrize("platform", ["eos", "ios"])
def test_falls_back_to_netmiko_and_starts_there_next_time(platform, quirk):
    with running_lab([spec(platform=platform, **quirk)]) as lab:
        switch = lab["sw1"]
        first = read(target_of(switch))
        assert (first.transport, switch.connections) == (Transport.NETMIKO, 2)
        assert_whole(read(target_of(switch, last_transport=first.transport)), switch.config)
        assert switch.connections == 3


async def exec_gives_a_shell(process):
    await shell(process)


async def exec_hangs(process):
    await asyncio.Event().wait()


async def exec_pages(process):
    process.stdout.write(config()[:200] + "\n --More-- ")
    await asyncio.Event().wait()


async def exec_is_cut(process):
    process.stdout.write(config()[:200])
    process.exit(0)


async def exec_fails(process):
    process.stdout.write(config())
    process.exit(1)


async def exec_says_nothing(process):
    process.close()


@pytest.mark.parametrize(
    "on_exec", [exec_gives_a_shell, exec_hangs, exec_pages, exec_is_cut, exec_fails, exec_says_nothing]
)
def test_falls_back_from_a_bad_exec_channel(on_exec):
    async def handle(process):
        await (on_exec if process.command else shell)(process)

    with scripted(handle) as target:
        collected = read(target, timeout=5)
    assert_whole(collected, config())
    assert collected.transport is Transport.NETMIKO


def test_a_first_command_falls_back_too():
    async def handle(process):
        await (exec_fails if process.command else shell)(process)

    replies = []
    with scripted(handle) as target:
        ask([Question(target, ("show clock",))], {}, Limits(timeout=20), replies.append)
    assert [reply.text.strip() for reply in replies] == ["output of show clock"]


def test_a_slow_device_with_no_shell_gets_its_time():
    async def handle(process):
        await asyncio.sleep(1.5 if "running" in process.command else 0)
        await healthy(process)

    class NoShell(AcceptsLab):
        def session_requested(self):
            session = asyncssh.SSHServerProcess(handle, None, 3, False)
            session.shell_requested = lambda: False
            return session

    with scripted(None, server=NoShell) as target:
        assert read(target, timeout=4.2).transport is Transport.EXEC


def test_a_forced_transport_is_not_overridden():
    with lab_for("exec", exec_channel=False) as (_, switch, target):
        collected = read(target)
    assert_failed(collected, Step.COMMAND, Cause.COMMAND_REFUSED)
    assert "--transport netmiko" in collected.failure.hint
    assert switch.connections == 1


def test_one_command_a_connection_still_gives_every_output():
    with lab_for("exec", one_command_per_connection=True) as (_, _, target):
        assert set(read(target).capture.outputs) == set(Output)


def test_a_device_that_hangs_up_after_each_command_without_a_status():
    async def handle(process):
        process.stdout.write(plain_answer(process.command))
        process.channel.get_connection().close()

    with scripted(handle) as target:
        collected = read(target)
    assert_whole(collected, config())
    assert (collected.transport, set(collected.capture.outputs)) == (Transport.EXEC, set(Output))


@pytest.mark.parametrize("way", WAYS_WITH_ENABLE)
def test_enable_uses_the_enable_secret(way):
    with lab_for(way, needs_enable=True, enable_secret="higher") as (_, switch, target):
        assert_whole(read(replace(target, credential=replace(LAB, enable_secret=Secret("higher")))), switch.config)


@pytest.mark.parametrize("way", WAYS_WITH_ENABLE)
def test_a_refused_enable_is_tried_once(way):
    with lab_for(way, needs_enable=True, enable_secret="higher") as (_, switch, target):
        collected = read(target)
    assert_failed(collected, Step.ENABLE, Cause.ENABLE_REFUSED)
    assert "--enable-stdin" in collected.failure.hint
    assert switch.enable_attempts == 1


@pytest.mark.parametrize("way", ["netmiko", "telnet", "napalm-ios"])
def test_a_pager_that_stays_on_is_answered(way):
    with lab_for(way, sticky_pager=True) as (_, switch, target):
        switch.config = config(ports=400)
        assert_whole(read(target), switch.config)


def test_refused_terminal_settings_do_not_cost_the_backup():
    with lab_for("netmiko", refuse=("terminal",)) as (_, switch, target):
        assert_whole(read(target, timeout=8), switch.config)


@pytest.mark.parametrize("way", ["exec", "netmiko"])
def test_a_large_config(way):
    with lab_for(way) as (_, switch, target):
        switch.config = config(ports=6000)
        assert_whole(read(target, timeout=60), switch.config)


def test_a_slow_line():
    with lab_for("napalm-ios", latency=0.15, needs_enable=True) as (_, switch, target):
        assert_whole(read(target), switch.config)
    assert switch.commands.count("show running-config") == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"platform": "abacus"},
        {"platform": "frr", "transport": Transport.NAPALM},
        {"transport": Transport.TELNET, "credential": Credential("keys", "lab")},
    ],
)
def test_an_impossible_choice_fails_before_connecting(changes):
    with running_lab([spec()]) as lab:
        assert_failed(read(target_of(lab["sw1"], **changes)), Step.INVENTORY, Cause.INCOMPLETE_INVENTORY)
        assert lab["sw1"].connections == 0
