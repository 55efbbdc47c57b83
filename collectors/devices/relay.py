"""A person's shell or command on one device. It logs in for her, and then only carries bytes."""

import asyncio
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

import asyncssh

import platforms
from collectors.devices import failures, ssh, transports
from collectors.devices.blocking import preload
from collectors.devices.failures import Failed
from collectors.devices.reader import Reader
from collectors.devices.results import Collected
from collectors.devices.route import Router
from collectors.devices.sessions import TOO_LONG
from collectors.devices.sessions.feed import Feed
from collectors.devices.visit import Run, Visit
from netmodel.access import Cause, Limits, Step, Target, Transport
from netmodel.errors import DeviceFailed
from netmodel.recordings import Terminal


class Relay:
    def __init__(self, target: Target, pinned: Mapping[str, str], timeout: float) -> None:
        self._platform = platforms.get(target.platform)
        self._visit = Visit(target, Run([target], pinned, Limits(timeout=timeout)))
        self._opened = ExitStack()
        self._dial = partial(self._opened.enter_context(closing(Router())).dial, self._visit)
        self._feed = Feed()

    async def read_config(self) -> Collected:
        with closing(Reader(self._visit.run)) as reader:
            read = await reader.read(self._visit.target, outputs=False)
        self._visit.target = replace(self._visit.target, last_transport=read.transport)
        return read

    async def start(self, command: str | None, terminal: Terminal | None) -> Collected:
        """Gives the host keys that were met, and the failure if there was one. A shell needs a terminal."""
        visit, failure = self._visit, None
        try:
            async with visit.clock.limit(visit.run.limits.timeout):
                await self._start(command, terminal)
        except Exception as error:
            failure = visit.explain(error).failure
        return Collected(visit.target.name, None, failure, None, 0.0, tuple(visit.new_keys), visit.changed_key)

    async def receive(self, within: float | None = None) -> tuple[bytes, bytes] | None:
        """Output and errors, both empty if none came in time. None at the end."""
        feed = self._feed
        if not (feed.data or feed.errors or feed.closed):
            await feed.wait(within)
        if feed.overflowed:  # Only over Telnet, which we cannot slow down.
            raise DeviceFailed(f"The device sent more than could be passed on: {TOO_LONG}")
        received = feed.take_both()
        if any(received) or not feed.closed:
            return received
        if feed.broken and feed.exit_status() is None:
            raise DeviceFailed("The connection to the device was lost.")
        return None

    async def send(self, keys: bytes) -> None:
        await self._feed.send(keys)

    def resize(self, terminal: Terminal) -> None:
        self._feed.resize(terminal)

    def status(self) -> int:
        """Many switches report none."""
        return self._feed.exit_status() or 0

    async def close(self) -> None:
        self._opened.close()
        await asyncio.sleep(0)  # Lets the closed connections release their sockets.

    async def _start(self, command: str | None, terminal: Terminal | None) -> None:
        target = self._visit.target
        if transports.is_eapi(target, self._platform) and target.port:
            reason = f"The inventory gives only the eAPI port of {target.name}, and a session needs SSH."
            hint = f"Give its SSH port: {failures.edit(target, '--transport auto --port PORT')}."
            raise Failed(Step.INVENTORY, Cause.INCOMPLETE_INVENTORY, reason, hint)
        is_direct = target.transport is not Transport.TELNET and not self._must_enable()
        if is_direct and (command is None or self._serves_exec()) and await self._open_channel(command, terminal):
            return
        with self._visit.clock.paused():
            await preload("netmiko")
        from collectors.devices.sessions.attended import AttendedShell

        shell = AttendedShell(self._visit, self._dial, self._platform, self._feed, enables=self._must_enable())
        self._opened.callback(shell.close)
        if command:
            await shell.type_in(command, "\r\n" if terminal else "\n")
        elif terminal:
            await shell.hand_over(terminal)

    def _must_enable(self) -> bool:
        has_modes = self._platform.needs_enable or self._platform.text_only
        return has_modes and self._visit.target.credential.enable_secret is not None

    def _serves_exec(self) -> bool:
        target = self._visit.target
        way = target.transport or target.last_transport
        return way is Transport.EXEC or (self._platform.drivers.exec and way is not Transport.NETMIKO)

    async def _open_channel(self, command: str | None, terminal: Terminal | None) -> bool:
        """False if nothing was started, and a shell with netmiko's help may do."""
        with self._visit.login().judged() as login:
            connection = await ssh.connect(self._visit, self._dial, login)
        self._opened.callback(connection.close)
        self._visit.step = Step.COMMAND
        try:
            # If the login has not begun, the device asks for it inside the session.
            if login.begun and await self._feed.open_on(connection, command, terminal):
                return True
        except (asyncssh.Error, OSError):
            raise failures.connection_lost(self._visit.target, Step.COMMAND, "as the session began") from None
        connection.close()
        return False
