"""Answers in the command line's own JSON, and every error in one shape."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from http import HTTPStatus
from pathlib import Path
from traceback import extract_tb
from typing import Any

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from netkeel.reports.json import to_json
from netkeel.reports.text import printable
from netmodel.errors import BadInput, DeviceFailed, Forbidden, NetkeelError, NotFound, NotSignedIn, Rejected

log = logging.getLogger("netkeel")

SEE_REFERENCE = "/api/v1/docs describes each route."

# By status: the word that programs can test for, and when it is given.
PROBLEMS = {
    401: ("not-signed-in", "The token is missing, unknown, expired or revoked."),
    403: ("forbidden", "The token's role, sites or rights do not allow it."),
    404: ("not-found", "A name matches nothing that the token can see."),
    405: ("method-not-allowed", "The route does not take that method."),
    409: ("conflict", "It does not fit the present state: a job has ended, or a snapshot has lapsed."),
    413: ("too-large", "The body is over the limit."),
    422: ("bad-input", "A parameter or the body cannot be used, or the store has no devices to judge."),
    429: ("too-many-requests", "The token or the address is over its rate. See Retry-After."),
    431: ("headers-too-large", "The URL and the headers are over the limit."),
    500: ("bug", "netkeel failed unexpectedly."),
    503: ("unavailable", "The store is busy or damaged, or the result is still being worked out."),
}
_STATUSES = ((NotSignedIn, 401), (Forbidden, 403), (NotFound, 404), (DeviceFailed, 409), ((BadInput, Rejected), 422))
_FAULTS_TOLD = _FRAMES_TOLD = 5
_RETRY_SECONDS = 10


class Reply(JSONResponse):
    def render(self, content: object) -> bytes:
        return to_json(content).encode()


@dataclass(frozen=True, slots=True)
class Problem:
    """Every error. `state` says how things were left, and `hint` gives the next step."""

    error: str
    message: str
    state: str
    hint: str


class Declined(NetkeelError):
    """An error of HTTP's own, which no use case raises."""

    def __init__(self, status: int, message: str, hint: str, *, retry_seconds: float | None = None) -> None:
        super().__init__(message, hint=hint)
        self.status = status
        self.retry_seconds = retry_seconds


def extended(record: Any, **more: object) -> dict[str, object]:
    """A dataclass's keys, and some more."""
    return {field.name: getattr(record, field.name) for field in fields(record)} | more


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI document."""
    return {status: {"model": Problem, "description": PROBLEMS[status][1]} for status in statuses}


def reply_to(error: Exception, home: Path | None) -> Reply:
    match error:
        case Declined():
            return _problem(error.status, error, error.retry_seconds)
        case NetkeelError():
            status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)
            if status != 503:
                return _problem(status, error)
            log.error("A request was not answered: %s", printable(error.message))
            message = error.message.replace(str(home), "$NETKEEL_HOME") if home else error.message
            return _problem(status, NetkeelError(message, state=error.state, hint=error.hint), _RETRY_SECONDS)
        case RequestValidationError():
            # Not the value, which could be a secret in the wrong place.
            faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:_FAULTS_TOLD])
            return _problem(422, BadInput("; ".join(faults) + ".", hint=SEE_REFERENCE))
        case HTTPException():
            status = error.status_code if error.status_code in PROBLEMS else 422
            what = "The body is not JSON" if status == 422 else HTTPStatus(status).phrase.capitalize()
            return _problem(status, BadInput(f"{what}.", hint=SEE_REFERENCE), headers=error.headers)
    # Only the type and place of a foreign error: its message might quote a secret.
    places = (f"{Path(frame.filename).name}:{frame.lineno}" for frame in extract_tb(error.__traceback__, -_FRAMES_TOLD))
    log.error("A request failed unexpectedly (%s), through %s.", type(error).__name__, " ".join(places))
    hint = "Report it, with the line that it left in the service's log."
    return _problem(500, NetkeelError(f"netkeel failed unexpectedly ({type(error).__name__}).", hint=hint))


def _problem(
    status: int, error: NetkeelError, retry_seconds: float | None = None, headers: Mapping[str, str] | None = None
) -> Reply:
    reply = Reply(Problem(PROBLEMS[status][0], error.message, error.state, error.hint), status, headers)
    if status == 401:
        reply.headers["WWW-Authenticate"] = "Bearer"
    if retry_seconds is not None:
        reply.headers["Retry-After"] = str(math.ceil(retry_seconds))
    return reply
