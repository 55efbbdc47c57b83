"""Looks for secrets wherever a command can leave one: logs, files that come and go, and the arguments of children."""

import logging
import os
import shutil
import subprocess
import threading
from pathlib import Path

from cmdb.database import Database

# These are the tests' own servers. SQLAlchemy's pool and mapper tell only of themselves, at great length.
_NOT_WATCHED = ("mail", "sqlalchemy.pool", "sqlalchemy.orm", "markdown_it")


class Watch(logging.Handler):
    def __init__(self, search, folders):
        super().__init__()
        self.search, self.step = search, None
        self.leaks, self.logged, self.places = [], [], set()
        self._folders, self._seen, self._looking = folders, {}, threading.RLock()

    def look(self, place, content, detail=""):
        self.places.add(place)
        if found := self.search.within(content):
            self.leaks.append(f"`{self.step}`, in {place} {detail}: {found}")

    def emit(self, record):
        if not record.name.startswith(_NOT_WATCHED):
            self.logged.append(f"{record.name}: {self.format(record)}")

    def begin(self, step):
        """Libraries make their loggers as they are imported, so this is done for each step."""
        self.step = step
        for name, logger in [("", logging.root), *logging.root.manager.loggerDict.items()]:
            level = logging.INFO + 1 if name.startswith(_NOT_WATCHED) else logging.DEBUG
            if isinstance(logger, logging.Logger) and logger.level != level:
                logger.setLevel(level)

    def end(self):
        logged, self.logged = self.logged, []
        self.look("a log", "\n".join(logged))
        self.look_at_files("a file")

    def look_at_files(self, place, folders=None):
        with self._looking:
            for folder in folders or self._folders:
                for parent, _, names in os.walk(folder):
                    for name in names:
                        self._look_at_file(place, Path(parent, name))

    def _look_at_file(self, place, path):
        # Closing any descriptor of a database would drop the locks that this process holds on it.
        if path.name.endswith(("cmdb.sqlite", "-shm")) and path.with_name("cmdb.sqlite-shm").exists():
            return
        try:
            state = path.stat().st_mtime_ns, path.stat().st_size
            # Every change to the store's database passes through its log. The whole is searched at the end.
            if self._seen.get(path) != state and not (path in self._seen and path.name == "cmdb.sqlite"):
                self._seen[path] = state
                self.look("the store's log" if path.name.endswith("-wal") else place, path.read_bytes(), path)
        except FileNotFoundError:
            pass

    def look_at_everything(self):
        self._seen.clear()
        self.look_at_files("a file")

    def install(self, patch):
        def before(owner, name, look):
            real = getattr(owner, name)
            patch.setattr(owner, name, lambda *given, **named: (look(*given), real(*given, **named))[1])

        def passing(path, *_):
            if isinstance(path, str | Path) and any(Path(path).absolute().is_relative_to(f) for f in self._folders):
                if Path(path).is_dir():
                    self.look_at_files("a temporary folder", [path])
                else:
                    self._look_at_file("a temporary file", Path(path))

        for owner, name in ((os, "unlink"), (os, "remove"), (os, "rename"), (os, "replace"), (shutil, "rmtree")):
            before(owner, name, passing)
        before(Database, "close", lambda database: passing(f"{database._path}-wal"))
        before(subprocess.Popen, "__init__", lambda _, words=(), *__: self.look("a child's arguments", str(words)))
        patch.setattr(logging.root, "handlers", [self])
        patch.setattr(logging.getLogger("netkeel"), "handlers", [])
