"""Carries keys to the device and output back, past the recorder and, for most people, the veil."""

import asyncio
import time

from collectors.devices.relay import Relay
from collectors.devices.sessions.inbox import last_line, may_be_prompt
from netkeel.usecases.sessions.masking import Veil
from netkeel.usecases.sessions.recorder import Recorder
from netkeel.usecases.sessions.seat import Seat, Stopped
from netmodel.recordings import Terminal
from platforms import Platform

_PAUSE = 0.03  # After this long, half a line is taken for a prompt rather than the start of a secret.
_SCRIPT_IS_OVER = 2.0  # Seconds at a prompt after her input has ended.
_QUICK_TO_MASK = 256  # Bytes. An echo is not worth a thread.


class Conduit:
    def __init__(
        self,
        seat: Seat,
        relay: Relay,
        recorder: Recorder,
        terminal: Terminal | None,
        hides_for: Platform | None,
        idle: float,
        command: str | None = None,
    ) -> None:
        """Without a terminal her input is not passed on, since no echo would put it in the recording."""
        self._seat = seat
        self._relay = relay
        self._recorder = recorder
        self._has_terminal = terminal is not None
        self._idle = idle
        columns = terminal.columns if terminal else None
        self._veils = [Veil(hides_for, columns, command) for _ in range(2)] if hides_for else []
        self._active = self._heard = time.monotonic()
        self._tail = b""

    async def run(self) -> int:
        jobs = [self._carry_output(), self._await_idleness(), *([self._carry_keys()] if self._has_terminal else [])]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        return self._relay.status()

    async def _carry_output(self) -> None:
        while received := await self._relay.receive(_PAUSE if self._is_holding() else None):
            if not any(received):
                await self._release()
                continue
            self._heard, self._tail = time.monotonic(), received[0] or self._tail
            # In a shell only her keys count: a device that logs to the terminal would keep it open for ever.
            self._active = self._active if self._has_terminal else self._heard
            await self._recorder.hear(*received)
            is_quick = not self._veils or sum(map(len, received)) <= _QUICK_TO_MASK
            shown = self._veiled(received) if is_quick else await asyncio.to_thread(self._veiled, received)
            await self._seat.write(*shown)
        await self._release()

    async def _carry_keys(self) -> None:
        while news := await self._seat.read():
            await self._recorder.caught_up()
            if isinstance(news, Terminal):
                self._recorder.resize(news)
                self._relay.resize(news)
                for veil in self._veils:
                    veil.screen.columns = news.columns
            else:
                self._active = time.monotonic()
                await self._relay.send(news)
        # A terminal has no end of file, and IOS would take one as the end of the session and stop printing.
        while time.monotonic() - max(self._heard, self._active) < _SCRIPT_IS_OVER or not self._is_at_prompt():
            await asyncio.sleep(_SCRIPT_IS_OVER / 10)

    async def _await_idleness(self) -> None:
        while (left := self._active + self._idle - time.monotonic()) > 0:
            await asyncio.sleep(left)
        raise Stopped(f"it was idle for {self._idle:g} s")

    def _is_at_prompt(self) -> bool:
        return may_be_prompt(last_line(self._tail))

    def _is_holding(self) -> bool:
        return self._has_terminal and any(veil.is_holding for veil in self._veils)

    def _veiled(self, received: tuple[bytes, bytes]) -> list[bytes]:
        return [veil.feed(data) for veil, data in zip(self._veils, received, strict=False)] or list(received)

    async def _release(self) -> None:
        if self._veils:
            await self._seat.write(*(veil.release() for veil in self._veils))
