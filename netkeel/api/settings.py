"""How the API is served. This module imports nothing heavy, so that the command line can."""

from dataclasses import dataclass
from pathlib import Path

USUAL_RATE = 1200  # Requests a minute, for each token.


@dataclass(frozen=True, slots=True)
class HttpSettings:
    tls_cert: Path | None = None
    tls_key: Path | None = None
    rate_limit: int = USUAL_RATE
