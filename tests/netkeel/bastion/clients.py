"""The real OpenSSH client, with nothing of this machine's own configuration."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

PATIENCE = 60


def new_key(path):
    key = Ed25519PrivateKey.generate()
    path.touch(mode=0o600)
    path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.OpenSSH, NoEncryption()))
    path.with_suffix(".pub").write_bytes(key.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH))
    return path.with_suffix(".pub")


@dataclass
class OpenSsh:
    folder: Path  # Each user's key is in it, under her name.
    port: int
    prefix: tuple[str, ...] = ()

    def line(self, login, *command, options=(), key=None):
        settings = (
            *(f"UserKnownHostsFile={self.folder / 'known_hosts'}", "GlobalKnownHostsFile=/dev/null"),
            *("StrictHostKeyChecking=accept-new", "BatchMode=yes", "IdentitiesOnly=yes", "IdentityAgent=none"),
            *("LogLevel=ERROR", "KexAlgorithms=curve25519-sha256"),
        )
        identity = self.folder / (key or login.partition("+")[0])
        own = ("-F", "/dev/null", "-p", str(self.port), "-i", str(identity), *(f"-o{one}" for one in settings))
        return [*self.prefix, "ssh", *options, *own, f"{login}@127.0.0.1", *command]

    def __call__(self, login, *command, status=0, stdin="", **more):
        line = self.line(login, *command, **more)
        done = subprocess.run(line, input=stdin, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == status, done
        return done

    def shell(self, login, *command, **more):
        return Keyboard(self.line(login, *command, **more))


class Keyboard:
    """A program on a terminal of its own."""

    def __init__(self, line):
        self.seen, self._matched = "", 0
        self._ours, self.theirs = pty.openpty()
        self._set_size(100, 30)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs)
        self.process = subprocess.Popen(line, start_new_session=True, env={**os.environ, "TERM": "xterm"}, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)
        os.close(self.theirs)

    def type(self, keys, then=""):
        os.write(self._ours, keys.encode())
        self.expect(then)

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (place := self.seen.find(text, self._matched)) < 0:
            has_ended = self.process.poll() is not None
            if select.select([self._ours], [], [], 0.05)[0]:
                self.seen += os.read(self._ours, 65536).decode(errors="replace")
            else:
                assert not has_ended, (text, self.seen)
                assert time.monotonic() < deadline, (text, self.seen)
        self._matched = place + len(text)

    def resize(self, columns, rows):
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def status(self):
        return self.process.wait(PATIENCE)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
