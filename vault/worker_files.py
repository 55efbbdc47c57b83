"""All that a site's worker keeps: its key, whom it serves, and a note of each step that it sent to a device."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from netmodel.errors import BadInput, Damaged
from netmodel.secret import Secret
from vault.envelopes import PrivateKeys, PublicKeys
from vault.file_locks import try_lock
from vault.private_files import create_private_file, replace_private_file

_NOTES_KEPT_SECONDS = 30 * 86400


@dataclass(frozen=True, slots=True)
class Membership:
    hub: PublicKeys
    broker: Secret


@dataclass(frozen=True, slots=True)
class WorkerFiles:
    folder: Path

    def create_key(self) -> None:
        """Keeps the one that is there."""
        with suppress(FileExistsError):
            create_private_file(self.folder / "key", PrivateKeys.generate().hex().encode())

    def key(self) -> PrivateKeys | None:
        with self._reading("key", "Delete it, and enrol the worker anew.") as text:
            return None if text is None else PrivateKeys.from_hex(text)

    def join(self, membership: Membership) -> None:
        content = {"hub": str(membership.hub), "broker": membership.broker.reveal()}
        replace_private_file(self.folder / "hub.json", json.dumps(content).encode())

    def membership(self) -> Membership | None:
        with self._reading("hub.json", "Delete it, and run `netkeel worker join` again.") as text:
            if text is None:
                return None
            content = json.loads(text)
            return Membership(PublicKeys.parse(str(content["hub"])), Secret(str(content["broker"])))

    def note_sending(self, step: str, device: str) -> bool:
        """False if the step has a note already. True only once the note would outlive a power cut."""
        try:
            create_private_file(self.folder / "sent" / step, f"{device}\n".encode())
        except FileExistsError:
            return False
        return True

    def prune_notes(self) -> None:
        for note in self.folder.glob("sent/*"):
            with suppress(OSError):
                if note.stat().st_mtime < time.time() - _NOTES_KEPT_SECONDS:
                    note.unlink()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Two processes on one queue would each get half of a change's steps."""
        with (self.folder / "key").open("rb") as file:
            if not try_lock(file.fileno()):
                raise BadInput(f"A worker is running on {self.folder} already.", hint="Stop that one first.")
            yield

    @contextmanager
    def _reading(self, name: str, remedy: str) -> Iterator[str | None]:
        path = self.folder / name
        if path.exists() and path.stat().st_mode & 0o077:
            raise BadInput(f"{path} is open to other users.", hint=f"Run `chmod 600 {path}`.")
        try:
            yield path.read_text(encoding="ascii") if path.exists() else None
        except (ValueError, KeyError, TypeError, BadInput):
            raise Damaged(f"{path} is damaged.", hint=remedy) from None
