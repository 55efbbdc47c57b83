"""A shell that netmiko logs in to and enables, for a person: she takes it over, or her command is typed into it."""

import re
from collections.abc import Callable
from functools import partial

import netmiko

import platforms
from collectors.devices import ssh
from collectors.devices.blocking import in_thread
from collectors.devices.failures import Failed
from collectors.devices.logins import Login
from collectors.devices.sessions import netmiko_driver
from collectors.devices.sessions.feed import Feed
from collectors.devices.sessions.inbox import Inbox
from collectors.devices.sessions.shell import ShellSession
from collectors.devices.visit import Dial, Visit
from netmodel.access import Cause, Step, Transport
from netmodel.recordings import Terminal

_ANY_PROMPT = r"\n[\w.@:/-]{1,80}(?:\([\w./:-]{1,60}\))?[#>]"  # A command may change the host name.
_QUESTION = r"(?i:[\[(](?:confirm|y(?:es)?[/,]no?|yes|no)[\])] ?[:?]?|\]\?|password:) ?\Z"


class AttendedShell(ShellSession):
    def __init__(self, visit: Visit, dial: Dial, platform: platforms.Platform, feed: Feed, *, enables: bool) -> None:
        super().__init__(visit, dial, self._new_driver, needs_enable=enables)
        self._platform = platform
        self._feed = feed
        self._hers: Terminal | None = None

    async def hand_over(self, terminal: Terminal) -> None:
        self._hers = terminal
        await self.driver()
        self._feed.diverted_to = None
        self._feed.write(b"\r")

    async def type_in(self, command: str, newline: str) -> None:
        """Each line once, until the device refuses one or asks a question."""
        self._needs_enable |= self._platform.needs_enable  # She cannot type `enable` herself.
        driver, feed = await self.driver(), self._feed
        feed.status = 0
        for line in command.splitlines():
            output, _, last = (await in_thread(partial(self._answer, driver, line))).rpartition("\n")
            feed.data_received(f"{output}\n".replace("\n", newline).encode() if output.strip() else b"")
            if asked := re.search(_QUESTION, last):
                feed.data_received(f"{last}{newline}That question was not answered. Use a shell.{newline}".encode(), 1)
            if asked or platforms.refusal(self._platform, output):
                feed.status = 1
                break
        feed.connection_lost(None)

    def _answer(self, driver: netmiko.BaseConnection, line: str) -> str:
        ending = rf"(?:{re.escape(driver.base_prompt)}[^\n]{{0,80}}[#>$%\]]|{_ANY_PROMPT}) ?\Z|{_QUESTION}"
        seconds = 2 * self._visit.run.limits.timeout  # The caller's limit comes first, with a better message.
        return str(driver.send_command(line, expect_string=ending, read_timeout=seconds, strip_prompt=False))

    def _new_driver(self, username: str) -> netmiko.BaseConnection:
        drivers = self._platform.drivers
        is_telnet = self._visit.target.transport is Transport.TELNET
        driver = netmiko_driver.through_netmiko(str(drivers.telnet if is_telnet else drivers.netmiko), username)
        if self._hers:
            # It would turn off the pager and set a width of its own.
            driver.session_preparation = driver.set_base_prompt  # type: ignore[method-assign, assignment]
            driver.ansi_escape_codes = True
        return driver

    async def _connect_ssh(self, driver: netmiko.BaseConnection, login: Login, inbox: Inbox) -> Callable[[bytes], None]:
        if not self._hers:
            return await super()._connect_ssh(driver, login, inbox)
        connection = await ssh.connect(self._visit, self._dial, login, driver.username)
        self._opened.callback(connection.close)
        self._visit.step, self._feed.diverted_to = Step.COMMAND, inbox
        if not await self._feed.open_on(connection, None, self._hers):
            raise Failed(Step.COMMAND, Cause.COMMAND_REFUSED, "The device gave no shell.")
        return self._feed.write

    async def _connect_telnet(
        self, driver: netmiko.BaseConnection, login: Login, inbox: Inbox
    ) -> Callable[[bytes], None]:
        if not self._hers:
            return await super()._connect_telnet(driver, login, inbox)
        self._feed.diverted_to = inbox
        write = await super()._connect_telnet(driver, login, self._feed)
        # RFC 854: byte 255 starts a command unless it is doubled, and a lone CR is followed by NUL.
        self._feed.write = lambda keys: write(keys.replace(b"\xff", b"\xff\xff").replace(b"\r", b"\r\0"))
        return write
