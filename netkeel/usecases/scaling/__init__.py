"""What makes a large estate quick to check: all cores, packed values, and a cache. None of it changes a result."""

# With fewer devices than this, all is done afresh and in one process, which is then as quick.
MANY_DEVICES = 100


def is_many(devices: int) -> bool:
    return devices >= MANY_DEVICES
