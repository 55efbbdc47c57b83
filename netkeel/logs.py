"""netkeel's own log, on standard error. Those of libraries stay off at every level: they quote configs and URLs."""

import logging
import sys
from contextlib import suppress

from netkeel.reports.text import printable

log = logging.getLogger("netkeel")


class _ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since progress bars and the console put their own stream in its place.
        with suppress(OSError, ValueError):
            print(printable(self.format(record)), file=sys.stderr, flush=True)


_handler = _ToStandardError()
_handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))


def log_to_stderr(level: str | None = None) -> None:
    """Without a level, the one that was chosen before holds, or else `info`."""
    log.addHandler(_handler)
    log.setLevel(level.upper() if level else log.level or logging.INFO)
