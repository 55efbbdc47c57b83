"""Keeps the service's jobs from reading one device at the same time."""

import threading
from collections.abc import Iterable


class Claims:
    def __init__(self) -> None:
        self._holders: dict[int, int] = {}  # The job, by device id.
        self._lock = threading.Lock()

    def take_free(self, job_id: int, device_ids: Iterable[int]) -> list[int]:
        with self._lock:
            free = [device_id for device_id in device_ids if device_id not in self._holders]
            self._holders.update(dict.fromkeys(free, job_id))
        return free

    def release(self, job_id: int, device_ids: Iterable[int]) -> None:
        with self._lock:
            for device_id in device_ids:
                if self._holders.get(device_id) == job_id:
                    del self._holders[device_id]
