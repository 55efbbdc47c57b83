"""Runs work in a fork of this process, which has its modules loaded already, under limits that must not outlast it."""

import ctypes
import gc
import os
import resource
import signal
import traceback
import warnings
from pathlib import Path

import pytest

_SKIPPED = 77
_NEW_MOUNTS, _READ_ONLY, _REMOUNT, _RECURSIVE, _PRIVATE = 0x20000, 0x1, 0x20, 0x4000, 0x40000


class Child:
    """`work` is given a function with which it can tell the parent a line, even if it is killed right after."""

    def __init__(self, work):
        self._from_child, to_parent = os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if not self._pid:
            _run(work, lambda line: os.write(to_parent, f"{line}\n".encode()))
        os.close(to_parent)

    def lines(self, *, killed=False):
        """Waits for its end."""
        with os.fdopen(self._from_child) as pipe:
            told = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if status == _SKIPPED:
            pytest.skip(told.strip())
        assert status == (-signal.SIGKILL if killed else 0), f"the child ended with {status}\n{told}"
        return told.splitlines()


def _run(work, tell):
    status = 1
    try:
        gc.freeze()  # A collection would copy every page of the parent.
        work(tell)
        status = 0
    except pytest.skip.Exception as skipped:
        tell(skipped)
        status = _SKIPPED
    except BaseException:
        tell(traceback.format_exc())
    finally:
        os._exit(status)


def capped(work, *, megabytes=300, seconds=10):
    """The child may take that much more memory than it starts with, and that much processor time."""
    if not (sizes := Path("/proc/self/statm")).exists():
        pytest.skip("the memory of a process cannot be capped here")

    def run(_):
        most = int(sizes.read_text().split()[0]) * resource.getpagesize() + (megabytes << 20)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        work()

    Child(run).lines()


class SmallDisk:
    """A tmpfs that only this process sees. Make it in a child."""

    def __init__(self, path, size):
        self.path, self._libc = path, ctypes.CDLL(None, use_errno=True)
        if not hasattr(self._libc, "unshare") or self._libc.unshare(_NEW_MOUNTS):
            pytest.skip("a mount namespace needs root on Linux")
        self._mount(Path("/"), _RECURSIVE | _PRIVATE, "")
        self._mount(path, 0, f"size={size},mode=700")

    def resize(self, size):
        self._mount(self.path, _REMOUNT, f"size={size}")

    def leave_free(self, size):
        disk = os.statvfs(self.path)
        self.resize((disk.f_blocks - disk.f_bfree) * disk.f_frsize + size)

    def make_read_only(self):
        self._mount(self.path, _REMOUNT | _READ_ONLY, "")

    def _mount(self, path, flags, options):
        if self._libc.mount(b"tmpfs", bytes(path), b"tmpfs", ctypes.c_ulong(flags), options.encode()):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
