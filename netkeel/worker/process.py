"""Runs a site's worker, with its log and its signals."""

import signal
import threading

from netkeel.logs import log, log_to_stderr
from netkeel.usecases.site_workers.at_site import work_for

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_worker(site: str) -> None:
    """The first signal lets the changes that are under way end. A second one does not wait."""
    log_to_stderr()
    stop = threading.Event()

    def on_signal(_number: int, _frame: object) -> None:
        stop.set()
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    for number in _SIGNALS:
        signal.signal(number, on_signal)
    work_for(site, stop)
    log.info("Stopped.")
