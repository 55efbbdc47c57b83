"""One client: her login by public key, and her sessions. asyncssh refuses all that is not granted here."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import asyncssh

from netkeel.bastion.channel import Channel
from netkeel.bastion.lockout import Lockout
from netkeel.bastion.settings import Settings
from netkeel.clients import network_of
from netkeel.service.chores import log
from netkeel.usecases.people import sign_in
from netkeel.usecases.rights import refuse
from netkeel.usecases.sessions.admission import lost_standing
from netkeel.usecases.sessions.door import note_refusal
from netkeel.usecases.workspace import Workspace
from netmodel.errors import Forbidden, safe_reason

_MOST_CHANNELS = 10
_MOST_NOTES_WAITING = 20
_LONGEST_NAME = 80
_GOODBYE = 0.2  # Seconds for the reason to reach her before the connection goes.


class House:
    """What all connections share."""

    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace = workspace
        self.settings = settings
        self.lockout = Lockout(settings.attempts, settings.lockout)
        self.arriving: set[Connection] = set()
        self.signed_in: set[Connection] = set()
        self.sessions: set[asyncio.Task[None]] = set()  # Each outlives its connection, until the backup is done.
        self.is_closing = False
        self.notes: set[asyncio.Task[None]] = set()  # Audit entries on their way.

    def has_room_at_the_door(self, address: str) -> bool:
        from_there = sum(network_of(other.address) == network_of(address) for other in self.arriving)
        return len(self.arriving) < self.settings.connections and from_there < self.settings.connections_of_a_user

    def has_room_for(self, user: str) -> bool:
        hers = sum(other.user == user for other in self.signed_in)
        return len(self.signed_in) < self.settings.connections and hers < self.settings.connections_of_a_user

    def note(self, user: str, detail: str) -> None:
        if len(self.notes) < _MOST_NOTES_WAITING:
            keep(self.notes, asyncio.to_thread(note_refusal, self.workspace, user, detail))

    async def close(self) -> None:
        self.is_closing = True
        for connection in (*self.arriving, *self.signed_in):
            connection.stop_sessions("the bastion is stopping")
        await asyncio.gather(*self.sessions, return_exceptions=True)
        await asyncio.gather(*(one.end("the bastion is stopping") for one in (*self.arriving, *self.signed_in)))
        await asyncio.gather(*self.notes, return_exceptions=True)


class Connection(asyncssh.SSHServer):
    def __init__(self, house: House) -> None:
        self.address = self.user = ""
        self._house = house
        self._login_name: str | None = None
        self._key = ""
        self._offers = 0
        self._refused: set[str] = set()
        self._opened = self._busy = time.monotonic()
        self._channels: set[Channel] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._workspace: asyncio.Future[Workspace | None] = asyncio.get_running_loop().create_future()

    @property
    def _via(self) -> str:
        return f"bastion, from {self.address}"

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._ssh, house = conn, self._house
        self.address = (conn.get_extra_info("peername") or ("",))[0]
        if self.address and not house.lockout.bars_address(self.address) and house.has_room_at_the_door(self.address):
            house.arriving.add(self)
        else:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        house = self._house
        timed_out = time.monotonic() - self._opened >= house.settings.login_timeout
        # A port check or a key scan is no attempt to log in.
        if self in house.arriving and (self._login_name is not None or timed_out) and not house.is_closing:
            self._count_failure("the login took too long" if timed_out else "no key was accepted")
        house.arriving.discard(self)
        house.signed_in.discard(self)
        self.stop_sessions("the client hung up")
        for task in self._tasks:
            task.cancel()

    def begin_auth(self, username: str) -> bool:
        if self._login_name is None:
            self._login_name, self.user = username, username.partition("+")[0].lower()[:_LONGEST_NAME]
        else:  # As in OpenSSH. It also rules out that one name's key is credited to another.
            self._ssh.disconnect(asyncssh.DISC_PROTOCOL_ERROR, "The user name may not change")
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Also asked before any proof. asyncssh checks the signature straight after it, so the last key is hers."""
        house, text = self._house, key.export_public_key().decode()
        self._offers += 1
        if self._offers > house.settings.keys_offered:
            self._ssh.disconnect(asyncssh.DISC_NO_MORE_AUTH_METHODS_AVAILABLE, "Too many keys were offered")
            return False
        if username != self._login_name or house.lockout.bars(self.user, self.address):
            return False
        is_known = await asyncio.to_thread(sign_in.knows_key, house.workspace, self.user, text)
        self._key = text
        return is_known

    def auth_completed(self) -> None:
        house = self._house
        house.arriving.discard(self)
        if house.has_room_for(self.user):
            house.signed_in.add(self)
            keep(house.notes, self._sign_in(self._key))
            keep(self._tasks, self._watch())
        else:
            self._workspace.set_result(None)
            house.note(self.user, f"{self._via}: too many connections")
            keep(self._tasks, self.end("there are too many connections"))

    def session_requested(self) -> Channel | bool:
        house = self._house
        if house.is_closing or len(self._channels) >= _MOST_CHANNELS or self not in house.signed_in:
            return False
        if len(house.sessions) >= house.settings.connections:
            self._refuse("a session beyond the limit")
            return False
        device = (self._login_name or "").partition("+")[2]
        channel = Channel(self._via, device, house.settings.terms, self._refuse)
        self._channels.add(channel)
        keep(house.sessions, self._serve(channel))
        return channel

    def connection_requested(self, dest_host: str, dest_port: int, orig_host: str, orig_port: int) -> bool:
        return self._refuse("port forwarding")

    def server_requested(self, listen_host: str, listen_port: int) -> bool:
        return self._refuse("port forwarding")

    def unix_connection_requested(self, dest_path: str) -> bool:
        return self._refuse("socket forwarding")

    def unix_server_requested(self, listen_path: str) -> bool:
        return self._refuse("socket forwarding")

    def stop_sessions(self, why: str) -> None:
        for channel in self._channels:
            channel.stop(why)

    async def end(self, why: str) -> None:
        self.stop_sessions(why)
        await asyncio.sleep(_GOODBYE)
        self._ssh.disconnect(asyncssh.DISC_BY_APPLICATION, f"Ended: {why}")
        self._ssh.abort()

    async def _sign_in(self, key: str) -> None:
        """It is not cancelled when she hangs up, so that what she asked for meanwhile is still audited."""
        house, workspace = self._house, None
        try:
            workspace = await asyncio.to_thread(sign_in.by_ssh_key, house.workspace, self.user, key, self._via)
            house.lockout.note_success(self.user, self.address)
        except Exception as error:
            log.warning("A login failed: %s", safe_reason(error))
        self._workspace.set_result(workspace)

    async def _watch(self) -> None:
        """That she may stay, even with no session open."""
        terms, workspace = self._house.settings.terms, await asyncio.shield(self._workspace)
        why = None if workspace else "the login could not be completed"
        while workspace and not why:
            await asyncio.sleep(terms.check_every)
            is_idle = not self._channels and time.monotonic() - self._busy > terms.idle
            why = "the connection was idle" if is_idle else await asyncio.to_thread(lost_standing, workspace)
        await self.end(str(why))

    async def _serve(self, channel: Channel) -> None:
        try:
            if workspace := await asyncio.shield(self._workspace):
                await channel.serve(workspace)
        finally:
            self._channels.discard(channel)
            self._busy = time.monotonic()

    def _refuse(self, what: str) -> bool:
        async def audit() -> None:
            if workspace := await asyncio.shield(self._workspace):
                with suppress(Forbidden):
                    await asyncio.to_thread(refuse, workspace, what, f"the bastion does not allow it ({self.address})")

        if what not in self._refused:  # Once for each connection, as a client may ask without end.
            self._refused.add(what)
            keep(self._house.notes, audit())
        return False

    def _count_failure(self, why: str) -> None:
        house = self._house
        why = "locked out" if house.lockout.bars(self.user, self.address) else why
        if locked := " and ".join(house.lockout.note_failure(self.user, self.address)):
            why += f"; {locked} locked out for {house.settings.lockout:g} s"
            log.warning("After a failed login from %s: %s locked out", self.address, locked)
        house.note(self.user, f"{self._via}: {why}")


def keep(tasks: set[asyncio.Task[None]], work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(tasks.discard)
