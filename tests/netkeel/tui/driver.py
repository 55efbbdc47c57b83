"""Drives the console through Textual's Pilot, a step at a time, from ordinary test code."""

import asyncio
import re
import time
from contextlib import AsyncExitStack

from textual import events
from textual.geometry import Size

from netkeel.tui.app import Console

NARROW, WIDE = (80, 24), (160, 45)
_PATIENCE = 40
_TURNS = 20  # Of the event loop. A key takes one for each widget that it passes.


class Driver:
    """Each step waits until the console has nothing left to do, and returns the screen's text."""

    def __init__(self, workspace, size=NARROW, ports=(), **options):
        self._runner, self._stack, self._ports = asyncio.Runner(), AsyncExitStack(), ports
        self.app = Console(workspace, **{"poll_seconds": 3600, **options})
        self.pilot = self.run(self._stack.enter_async_context(self.app.run_test(size=size, notifications=True)))

    def run(self, coroutine):
        return self._runner.run(coroutine)

    def close(self):
        with self._runner:
            self.run(self._stack.aclose())

    def call(self, function, *arguments, **options):
        """Runs it as the console would."""
        self.app.call_later(function, *arguments, **options)
        return self.settle()

    def open(self, page, /, **arguments):
        return self.call(self.app.open, page, **arguments)

    def press(self, keys, *, settle=True):
        """Textual's names for keys, or single characters, with spaces between."""
        for key in keys.split():
            self._send(key)
            if settle:
                self._come_to_rest()
        return self._checked_text()

    def type(self, text):
        for character in text:
            self._send(character)
        return self.settle()

    def click(self, text):
        """On the first place where the screen shows it."""
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if text in line)
        # Pilot.click would wait for the process to be idle.
        x = line.index(text)
        for kind in (events.MouseDown, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False, screen_x=x, screen_y=y))
            self._breathe()
        return self.settle()

    def resize(self, size):
        self.app._driver._size = size = Size(*size)
        self.app.post_message(events.Resize(size, size))
        self.until(lambda: self.app.size == size and self.app._resize_timer is None)
        return self.settle()

    def settle(self):
        self._come_to_rest()
        return self._checked_text()

    def _checked_text(self):
        text = self.text
        assert "failed unexpectedly" not in text, text
        return text

    def _come_to_rest(self):
        calm = 0

        def is_calm():
            nonlocal calm
            calm = 0 if self._is_busy() else calm + 1
            return calm > 1

        self.until(is_calm)
        if self.app.is_running:
            self.app._tick()
            self._breathe()

    def wait_for(self, text):
        """Without waiting for work to end."""
        self.until(lambda: text in self.text)
        return self.text

    def until(self, is_so):
        deadline = time.monotonic() + _PATIENCE
        while self.app.is_running and not is_so():
            if self.app._exception:
                raise self.app._exception
            assert time.monotonic() < deadline, self.text
            if self.app.tasks.running:
                self.run(self._work_ends(within=0.25))
            self._breathe()

    @property
    def text(self):
        """The lab's ports, which differ in each run, are shown as 22222."""
        if not self.app.is_running:
            return ""
        with self.app._context():
            strips = self.app.screen._compositor.render_strips()
        text = "\n".join(strip.text.rstrip() for strip in strips)
        return re.sub(r"\b\d{5}\b", lambda found: "22222" if int(found[0]) in self._ports else found[0], text)

    def screenshot(self):
        with self.app._context():
            return self.app.export_screenshot(simplify=True)

    def _is_busy(self):
        app, screen = self.app, self.app.screen
        nodes = (app, *(node for one in app.screen_stack for node in one.walk_children(with_self=True)))
        has_messages = any(node.message_queue_size or node._next_callbacks for node in nodes)
        return app.tasks.running or has_messages or screen._layout_required or screen._callbacks

    def _send(self, key):
        # Pilot.press waits for the process to be idle, which takes long on a busy machine.
        name = {" ": "space"}.get(key) or (_key_name(key) if len(key) == 1 else key)
        event = events.Key(name, key if len(key) == 1 else None)
        self.app.post_message(event.set_sender(self.app))
        self._breathe()

    async def _work_ends(self, within):
        deadline = time.monotonic() + within
        while self.app.tasks.running and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def _breathe(self):
        async def breathe():
            await self.pilot._wait_for_screen()
            if self.app.is_running:
                self.app.screen._on_timer_update()
            for _ in range(_TURNS):
                await asyncio.sleep(0)

        self.run(breathe())


def _key_name(character):
    from textual.keys import _character_to_key

    return _character_to_key(character)
