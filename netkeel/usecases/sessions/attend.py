"""One session, from the first check of her rights to the backup after she has left."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

import platforms
from collectors.devices import Collected
from collectors.devices.blocking import in_thread
from collectors.devices.relay import Relay
from netkeel.usecases.investigate.run_command import run_command
from netkeel.usecases.manage_host_keys import record_keys
from netkeel.usecases.sessions.admission import Admission, admit, lost_standing
from netkeel.usecases.sessions.authorship import Aftermath, Baseline, back_up_after, keep_baseline
from netkeel.usecases.sessions.conduit import Conduit
from netkeel.usecases.sessions.recorder import Recorder, begin_recording
from netkeel.usecases.sessions.screen import Screen
from netkeel.usecases.sessions.seat import USUAL_TERMINAL, Seat, Stop, Stopped, Terms
from netkeel.usecases.workspace import Workspace
from netmodel.access import Limits, Step
from netmodel.errors import DeviceFailed, NetkeelError

FAILED = 1
# After a failure at one of these, a second login would fail too, and might lock the account.
_ON_THE_WAY = (Step.NAME, Step.JUMP_HOST, Step.CONNECT, Step.KEY_EXCHANGE, Step.LOGIN)


async def attend(workspace: Workspace, seat: Seat, device: str, command: str | None, terms: Terms, stop: Stop) -> int:
    """Gives the exit status. Raises if she is refused. End it with `stop`: cancelling would skip the backup."""
    admission = await asyncio.to_thread(admit, workspace, device, command, has_terminal=seat.terminal is not None)
    session = _Session(workspace, seat, admission, command, terms, stop)
    watch = asyncio.create_task(session.watch_standing())
    try:
        return await (session.answer(command) if command and admission.is_read_only else session.relay())
    except Stopped as stopped:
        seat.tell(f"The session did not begin: {stopped}.")
        return FAILED
    finally:
        watch.cancel()


class _Session:
    def __init__(
        self, workspace: Workspace, seat: Seat, admission: Admission, command: str | None, terms: Terms, stop: Stop
    ) -> None:
        self._workspace = workspace
        self._seat = seat
        self._admission = admission
        self._command = command
        self._terms = terms
        self._stop = stop
        self._target = admission.target
        self._platform = platforms.get(admission.target.platform)

    async def watch_standing(self) -> None:
        device_id, may_change = self._admission.device_id, not self._admission.is_read_only
        while not (why := await asyncio.to_thread(lost_standing, self._workspace, device_id, may_change=may_change)):
            await asyncio.sleep(self._terms.check_every)
        self._stop(why)

    async def answer(self, command: str) -> int:
        recorder = await self._begin(None)
        ending, status = await self._recorded(recorder, self._ask(command, recorder))
        await recorder.close(ending, status, None)
        return FAILED if status is None else status

    async def relay(self) -> int:
        relay = Relay(self._target, self._admission.pinned, self._terms.timeout)
        try:
            baseline = await self._arrive(relay)
            recorder = await self._begin(baseline.version)
            ending, status = await self._recorded(recorder, self._converse(relay, recorder))
        finally:
            await relay.close()
        try:
            after = await back_up_after(self._workspace, recorder.recording, baseline, self._terms.timeout)
        except NetkeelError as error:
            after = Aftermath(None, f"The device could not be backed up after the session. {error.message}")
        if after.message:
            self._seat.tell(after.message)
        await recorder.close(ending, status, after.version)
        return FAILED if status is None else status

    async def _arrive(self, relay: Relay) -> Baseline:
        since = datetime.now(UTC)
        read = await self._stop.unless_called(relay.read_config())
        if read.failure and read.failure.step in _ON_THE_WAY:
            await asyncio.to_thread(self._note_contact, read)
        baseline = await asyncio.to_thread(keep_baseline, self._workspace, self._target, read, since)
        if baseline.doubt:
            self._seat.tell(f"Its config was not stored first, so a change will bear no name. {baseline.doubt}")
        return baseline

    async def _begin(self, version_before: int | None) -> Recorder:
        begin = partial(begin_recording, self._workspace, self._admission, self._seat, self._command, version_before)
        return Recorder(self._workspace, await asyncio.to_thread(begin), self._platform, self._terms)

    async def _recorded(self, recorder: Recorder, work: Coroutine[Any, Any, int]) -> tuple[str, int | None]:
        """How it ended, and its exit status if it has one. Whatever goes wrong, the caller goes on to tidy up."""
        saving = asyncio.create_task(recorder.keep_saving(self._stop))
        try:
            return "ended", await self._stop.unless_called(work)
        except Stopped as stopped:
            self._seat.tell(f"The session was ended: {stopped}.")
            return str(stopped), None
        except Exception as error:
            # Only the type of an unexpected error: its message might quote the device.
            is_ours = isinstance(error, NetkeelError)
            self._seat.tell(str(error) if is_ours else f"The session failed unexpectedly ({type(error).__name__}).")
            return "failed", None
        finally:
            saving.cancel()
            with suppress(Stopped):  # What is left is tried again when the recording is closed.
                await recorder.finish()

    async def _ask(self, command: str, recorder: Recorder) -> int:
        limits = Limits(timeout=self._terms.timeout)
        answers = await in_thread(partial(run_command, self._workspace, command, [self._target.name], limits))
        texts = (
            "".join(f"{group.text}\n" for group in answers.groups if group.text),
            "".join(f"{failure.reason}\n" for failure in answers.failures),
        )
        output, errors = await asyncio.to_thread(lambda: [self._as_text(text) for text in texts])
        await recorder.hear(output, errors)
        await self._seat.write(output, errors)
        return FAILED if answers.failures else 0

    def _as_text(self, text: str) -> bytes:
        """Without the control codes that a description or a neighbour's name may hold."""
        newline = "\r\n" if self._seat.terminal else "\n"
        lines = Screen(None).feed(text.encode(errors="replace"))
        return "".join(line.text + newline * line.raw.endswith("\n") for line in lines).encode()

    async def _converse(self, relay: Relay, recorder: Recorder) -> int:
        # A shell always gets a terminal, whose echo is what puts her commands in the recording.
        terminal = self._seat.terminal or (None if self._command else USUAL_TERMINAL)
        await asyncio.to_thread(self._note_contact, await relay.start(self._command, terminal))
        if not self._command:
            self._seat.tell(f"Connected to {self._target.name}. This is recording {recorder.recording.id}.")
        hides_for = None if self._workspace.grant.reveal else self._platform
        return await Conduit(self._seat, relay, recorder, terminal, hides_for, self._terms.idle, self._command).run()

    def _note_contact(self, contact: Collected) -> None:
        """Raises if it failed."""
        with self._workspace.unrestricted().write() as store:
            record_keys(store, contact)
            if contact.failure:
                store.audit("session.fail", contact.name, contact.failure.reason)
        if contact.failure:
            raise DeviceFailed(contact.failure.reason, hint=contact.failure.hint)
