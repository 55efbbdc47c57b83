"""How one end reaches the other."""

import re
from dataclasses import dataclass

from collectors.remote.address import Address
from vault.envelopes import Envelopes, PublicKeys


@dataclass(frozen=True, slots=True)
class Post:
    site: str
    worker: PublicKeys
    envelopes: Envelopes
    address: Address

    @property
    def queue(self) -> str:
        """The key is in the name, so that a revoked worker that still runs does not take its successor's orders."""
        return f"netkeel.{re.sub(r'[^a-z0-9_-]', '_', self.site.lower())}.{self.worker.fingerprint[:8]}"
