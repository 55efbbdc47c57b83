"""Writes a session to the store as it goes, as asciicast v2 events.

Keys are never recorded, so nothing typed at a prompt that does not echo can be. Output is recorded as finished lines
without their secrets, so neither can a secret that arrives a key at a time, or that was rubbed out.
"""

import asyncio
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from cmdb.recordings import add_recording, update_recording
from netkeel.usecases.sessions.admission import Admission
from netkeel.usecases.sessions.masking import Masker, mask_command, mask_output, prompt_of
from netkeel.usecases.sessions.screen import Line, Screen
from netkeel.usecases.sessions.seat import USUAL_TERMINAL, Seat, Stop, Stopped, Terms
from netkeel.usecases.workspace import Workspace
from netmodel.recordings import HEARTBEAT, Recording, Terminal
from platforms import Platform, get

_MOST_UNWRITTEN = 2**20
_LONGEST_AUDITED = 500
_EVENT_OVERHEAD = 24  # Bytes of JSON around each line.


class _Heard(NamedTuple):
    seconds: float
    stream: int  # Output is 0, and errors 1.
    news: bytes | Terminal


def begin_recording(
    workspace: Workspace, admission: Admission, seat: Seat, command: str | None, version_before: int | None
) -> Recording:
    """With the audit entries that must exist before anything is sent."""
    device, platform = admission.target.name, get(admission.target.platform)
    with workspace.write() as store:
        shown = command and mask_command(platform, command)
        times = (store.time, store.time)
        draft = Recording(0, workspace.actor, device, seat.via, shown, seat.terminal, *times, version_before)
        recording = add_recording(store, admission.device_id, draft)
        store.audit(
            "session.open", device, f"recording {recording.id}: {'command' if command else 'shell'}, {seat.via}"
        )
        if not admission.is_read_only and command:
            # The audit log is not sealed, so it gets the redaction that errs towards hiding.
            store.audit(
                "command.run", device, " ; ".join(mask_output(platform, command).split("\n"))[:_LONGEST_AUDITED]
            )
        if not admission.is_read_only and workspace.grant.reveal:
            store.audit("session.reveal", device, f"recording {recording.id}: its output is shown unredacted")
    return recording


class Recorder:
    def __init__(self, workspace: Workspace, recording: Recording, platform: Platform, terms: Terms) -> None:
        self.recording = recording
        self._workspace = workspace.unrestricted()  # It must be finished even when the device has left her sites.
        self._terms = terms
        terminal = recording.terminal or (None if recording.command else USUAL_TERMINAL)
        self._cast = _Cast(platform, terminal, recording.command)
        self._began = time.monotonic()
        self._heard: list[_Heard] = []
        self._unsaved = ""
        self._size = self._size_when_saved = 0
        self._saving = asyncio.Lock()

    async def hear(self, output: bytes, errors: bytes = b"") -> None:
        """To be called before she is shown it."""
        for stream, data in enumerate((output, errors)):
            if data:
                self._note(stream, data, len(data) + _EVENT_OVERHEAD * (1 + data.count(b"\n")))
        if self._size - self._size_when_saved > _MOST_UNWRITTEN:
            await self._save()

    def resize(self, terminal: Terminal) -> None:
        self._note(0, terminal, _EVENT_OVERHEAD)

    async def caught_up(self) -> None:
        """While the store keeps us waiting, she waits too."""
        async with self._saving:
            return

    async def keep_saving(self, stop: Stop) -> None:
        while True:
            await asyncio.sleep(self._terms.record_every)
            try:
                await self._save()
            except Stopped as failed:
                return stop(str(failed))

    async def finish(self) -> None:
        """Saves what is left, the unfinished line included."""
        await self._save(is_last=True)

    async def close(self, ending: str, status: int | None, version_after: int | None) -> None:
        def write() -> None:
            with self._workspace.write() as store:
                closed = replace(self.recording, ending=ending, status=status, version_after=version_after)
                closed = update_recording(store, closed, self._unsaved)
                said = ending if status is None else f"{ending} with status {status}"
                store.audit("session.close", closed.device, f"recording {closed.id}: {said}, {closed.size} bytes")

        async with self._saving:
            await asyncio.to_thread(write)

    def _note(self, stream: int, news: bytes | Terminal, size: int) -> None:
        self._size += size
        if self._size > self._terms.largest_recording:
            raise Stopped("its recording reached the size limit")
        self._heard.append(_Heard(time.monotonic() - self._began, stream, news))

    async def _save(self, *, is_last: bool = False) -> None:
        async def save() -> Exception | None:
            async with self._saving:
                heard, self._heard, self._size_when_saved = self._heard, [], self._size
                try:
                    await asyncio.to_thread(self._write, heard, is_last)
                except Exception as error:
                    return error
            return None

        # A thread cannot be cancelled, so the lock must be held until it is done.
        if error := await asyncio.shield(save()):
            raise Stopped(f"it could not be recorded ({type(error).__name__})")

    def _write(self, heard: Sequence[_Heard], is_last: bool) -> None:
        self._unsaved += "".join(self._cast.events(heard))
        self._unsaved += "".join(self._cast.last_events()) if is_last else ""
        is_due = self._unsaved or datetime.now(UTC) - self.recording.updated > HEARTBEAT
        if is_due and not (is_last and self.recording.version_before is None):  # Then `close` follows at once.
            with self._workspace.write() as store:
                saved = update_recording(store, self.recording, self._unsaved)
                store.covered_by = "session.open and session.close"
            self.recording, self._unsaved = saved, ""


class _Cast:
    def __init__(self, platform: Platform, terminal: Terminal | None, command: str | None) -> None:
        self._screens = [Screen(terminal.columns if terminal else None) for _ in range(2)]
        self._maskers = [Masker(platform, command) for _ in range(2)]
        self._written = self._latest = 0.0

    def events(self, heard: Sequence[_Heard]) -> Iterator[str]:
        for (stream, _), run in groupby(heard, key=lambda one: (one.stream, type(one.news))):
            lines: list[tuple[float, Line]] = []
            for self._latest, _, news in run:
                if isinstance(news, Terminal):
                    self._screens[0].columns = news.columns
                    yield self._event(self._latest, "r", f"{news.columns}x{news.rows}")
                else:
                    lines += ((self._latest, line) for line in self._screens[stream].feed(news))
            yield from self._lines(stream, lines)

    def last_events(self) -> Iterator[str]:
        for stream, screen in enumerate(self._screens):
            if screen.unfinished().text.strip():
                yield from self._lines(stream, [(self._latest, screen.unfinished())])

    def _lines(self, stream: int, lines: Sequence[tuple[float, Line]]) -> Iterator[str]:
        for (seconds, _), text in zip(lines, self._maskers[stream].mask([line for _, line in lines]), strict=True):
            if prompt := prompt_of(text):  # It was there while she typed.
                yield self._event(self._written, "o", prompt)
            yield self._event(seconds, "o", text.removeprefix(prompt).rstrip(" ") + "\r\n")

    def _event(self, seconds: float, kind: str, data: str) -> str:
        self._written = seconds
        return json.dumps([round(seconds, 3), kind, data]) + "\n"
