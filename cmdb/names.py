"""Names of devices and sites for the Tab key, read without SQLAlchemy, which would take most of a second to import."""

import sqlite3
from contextlib import closing
from pathlib import Path

_COLUMNS = {
    "name": "SELECT name AS found, retired_at FROM device",
    "site": "SELECT name AS found, retired_at FROM site",
    "role": "SELECT role AS found, retired_at FROM device",
    "platform": "SELECT platform AS found, retired_at FROM device",
}
_BUSY_SECONDS = 0.2


def peek_names(database: Path, key: str) -> list[str]:
    """Nothing where the store is missing, busy or damaged. It is never made, migrated or written to."""
    if key not in _COLUMNS:
        return []
    query = f"SELECT DISTINCT found FROM ({_COLUMNS[key]}) WHERE retired_at IS NULL AND typeof(found) = 'text'"
    try:
        # Even a reader creates the write-ahead log if there is none, unless it is told that nothing changes.
        mode = "mode=ro" if database.with_name(f"{database.name}-wal").exists() else "mode=ro&immutable=1"
        with closing(sqlite3.connect(f"{database.as_uri()}?{mode}", uri=True, timeout=_BUSY_SECONDS)) as connection:
            return sorted(name for (name,) in connection.execute(query))
    except (sqlite3.Error, OSError):
        return []
