"""The routes that `serve` answers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from netkeel.api import metrics
from netkeel.api.admission import Admission
from netkeel.api.context import Shared
from netkeel.api.gate import Gate
from netkeel.api.openapi import describe, query_parameters
from netkeel.api.reference import reference_page
from netkeel.api.replies import problems, reply_to
from netkeel.api.routes import history, inventory, jobs, results, traces, vulnerabilities
from netkeel.api.settings import USUAL_RATE
from netkeel.usecases.workspace import Workspace
from netmodel.errors import NetkeelError
from netmodel.jobs import ServiceHealth

PREFIX = "/api/v1"
_ABOUT = (
    "Send `Authorization: Bearer TOKEN`. A parameter that takes a list is repeated: `status=fail&status=unknown`. "
    "Read `cautions` before taking an empty list for good news."
)


@dataclass(frozen=True, slots=True)
class Liveness:
    status: Literal["ok", "failing"]


def create_app(
    is_healthy: Callable[[], bool],
    workspace: Workspace | None = None,
    *,
    rate_limit: int = USUAL_RATE,
    service_health: Callable[[], ServiceHealth] | None = None,
) -> FastAPI:
    """Without a workspace, it answers only /healthz."""
    app = FastAPI(
        title="netkeel",
        version=version("netkeel"),
        description=_ABOUT,
        openapi_url=None,
        redirect_slashes=False,  # The redirect would be built from the Host header.
        generate_unique_id_function=lambda route: route.name,
    )
    home = workspace.home if workspace else None
    app.add_middleware(Gate, home=home)

    async def explain(_: Request, error: Exception) -> Response:
        return reply_to(error, home)

    for kind in (NetkeelError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, explain)

    @app.get("/healthz", response_model=Liveness, responses={503: {"model": Liveness}}, tags=["service"])
    async def healthz() -> JSONResponse:
        """Open to anyone, so it names no device and gives no reason; the log does."""
        # Not on the threads of the other routes, which may all be busy.
        is_well = await asyncio.to_thread(is_healthy)
        return JSONResponse({"status": "ok"}) if is_well else JSONResponse({"status": "failing"}, 503)

    if workspace:
        app.state.shared = Shared(Admission(workspace, rate_limit))
        _add_api(app, service_health)
    return app


def _add_api(app: FastAPI, service_health: Callable[[], ServiceHealth] | None) -> None:
    common = problems(401, 403, 404, 413, 422, 429, 431, 503)
    for module in (inventory, history, results, vulnerabilities, traces, jobs):
        app.include_router(module.router, prefix=PREFIX, responses=common)
    app.include_router(metrics.router_for(service_health), responses=common)
    document = describe(app)
    app.state.parameters = query_parameters(document)
    page = cache(lambda: reference_page(document))

    @app.get(f"{PREFIX}/openapi.json", include_in_schema=False)
    def openapi() -> Response:
        return JSONResponse(document)

    @app.get(f"{PREFIX}/docs", include_in_schema=False)
    def docs() -> Response:
        return page()
