"""What a selector could name, for shell completion."""

import os

from cmdb.names import peek_names
from netkeel.usecases.location import StoreLocation
from netmodel.errors import NetkeelError


def known_names(key: str) -> list[str]:
    """Names are not sealed, so whoever can read the store's folder gets them without its key.

    A token gets none: it may be limited to some sites, and signing in to learn which would write to the audit log.
    """
    if "NETKEEL_TOKEN" in os.environ:
        return []
    try:
        return peek_names(StoreLocation.from_environment().database, key)
    except NetkeelError:
        return []
