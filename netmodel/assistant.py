"""Where a language model is served, and what is said to it."""

from collections.abc import Mapping
from dataclasses import dataclass

from netmodel.errors import NetkeelError
from netmodel.secret import Secret

DEFAULT_SECONDS = 120.0


@dataclass(frozen=True, slots=True)
class ModelEndpoint:
    url: str
    model: str | None = None  # llama.cpp serves one and needs no name.
    key: Secret | None = None
    allow_remote: bool = False
    seconds: float = DEFAULT_SECONDS  # For one request, from connecting to its last byte.


@dataclass(frozen=True, slots=True)
class Prompt:
    messages: tuple[tuple[str, str], ...]  # Role and text.
    schema: Mapping[str, object]  # Of the reply.
    most_tokens: int


class ModelFailed(NetkeelError):
    """The model gave no reply that can be used. The plain results still can."""
