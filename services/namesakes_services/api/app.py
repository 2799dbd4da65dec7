"""Put the routes, the page and the guard together, and give every failure a clear answer."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from namesakes.errors import Conflict, Invalid, NamesakesError, NotFound, Outage
from namesakes.store.database import Database
from namesakes_services.api import forms, routes, screens
from namesakes_services.api.guard import Guard
from namesakes_services.api.rendering import render

_STATUSES: dict[type, int] = {Invalid: 400, NotFound: 404, Conflict: 409, Outage: 503}


def create_app(db: Database, token: str | None = None) -> FastAPI:
    app = FastAPI(
        title="Namesakes",
        summary="Tell apart people who share a name.",
        version=version("namesakes"),
        docs_url=None,  # both viewers load scripts from an outside host
        redoc_url=None,
    )
    app.state.db = db
    app.include_router(routes.router, prefix="/api")
    for router in (screens.router, forms.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.get("/health", include_in_schema=False)(lambda: {"status": "ok"})
    for kind in (NamesakesError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(Guard, token=token)
    return app


def _failure(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        status, detail = 422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}."
    else:
        status, detail = _STATUSES.get(type(error), 500), str(error)
    detail = detail.encode(errors="replace").decode()
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": detail}, status, headers)
    return render("failure", status, detail=detail, query=request.query_params.get("name", ""))
