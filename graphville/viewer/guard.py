"""Keeps other sites' pages out, and asks for the token before anything of a run is given."""

import re
import secrets
from collections.abc import Awaitable, Callable

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from graphville.errors import GraphvilleError
from graphville.viewer.refusals import refusal_of

# Any port, so that the page works through a tunnel.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?")
_DESCRIPTION = "/api/v1/openapi.json"
LONGEST_BODY = 200_000
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def guarded(token: str) -> FastAPI:
    """An app with no routes yet. FastAPI's doc pages would load from a CDN, so they are off."""
    app = FastAPI(
        title="Graphville", version="1", docs_url=None, redoc_url=None,
        openapi_url=_DESCRIPTION, telemetry={"auto_configure": False},
    )  # fmt: skip

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            _check(request, token)
            response = await answer(request)
        except HTTPException as refusal:
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code)
        except GraphvilleError as error:
            response = JSONResponse({"detail": str(error)}, 400)
        for header, value in _HEADERS.items():
            response.headers.setdefault(header, value)
        return response

    @app.exception_handler(RequestValidationError)
    def validation_error_response(request: Request, error: RequestValidationError) -> Response:
        return JSONResponse(refusal_of(error.errors()), 422)

    return app


def _check(request: Request, token: str) -> None:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not _OWN_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
        raise HTTPException(403, "The viewer answers only to its own page, on this machine.")
    # The page's own files and the API's description are the same for every run.
    path = request.url.path
    if (path.startswith("/api/") and path != _DESCRIPTION) or request.method not in ("GET", "HEAD"):
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not is_secret(bearer or request.query_params.get("token", ""), token):
            raise HTTPException(
                401, "This needs the token. Open the whole address that `graphville view` printed."
            )
    if int(request.headers.get("content-length") or 0) > LONGEST_BODY:
        raise HTTPException(413, f"A request may hold {LONGEST_BODY:,} bytes.")


def is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
