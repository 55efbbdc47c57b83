"""The bastion's limits. Times are in seconds."""

from dataclasses import dataclass, field

from netkeel.usecases.sessions.seat import Terms


@dataclass(frozen=True, slots=True)
class Settings:
    terms: Terms = field(default_factory=Terms)
    connections: int = 100  # Signed in. As many again may be logging in, and as many sessions may run.
    attempts: int = 10
    lockout: float = 300.0
    login_timeout: float = 30.0
    connections_of_a_user: int = 20  # And of an address, while they log in.
    keys_offered: int = 20
