"""Decide who may ask what, before any route runs."""

from base64 import b64decode
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 1_000_000  # in a request's body

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",  # so that an erased page does not stay on an analyst's disk
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """The token is a bearer token, or the password of a browser's login.

    A login, unlike a cookie, is never sent to another port of the same host. Its user name is the author
    of corrections.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["path"] != "/health" and (refusal := self._refusal(scope, Headers(scope=scope))):
            status, detail = refusal
            challenge = {"WWW-Authenticate": 'Basic realm="Namesakes", charset="UTF-8"'}
            app = JSONResponse({"detail": detail}, status, challenge if status == 401 else None)
        await app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        # Another site can make its own name resolve to loopback, but cannot send our name as the host.
        if self._token is None and not is_loopback(_without_port(host)):
            return 403, "Without NAMESAKES_TOKEN, this server answers only as localhost."
        if _from_another_site(scope["method"], headers):
            return 403, "Requests from other sites are refused."
        user, secret = _credentials(headers.get("authorization", ""))
        if self._token is not None and not compare_digest(secret, self._token.encode()):
            return 401, "Send NAMESAKES_TOKEN as a bearer token, or sign in with it as the password."
        scope["user"] = user
        if "transfer-encoding" in headers:
            return 411, "Send the body with a Content-Length."
        if int(headers.get("content-length", 0)) > MOST_BYTES:
            return 413, f"A request's body is at most {MOST_BYTES:,} bytes."
        return None


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _from_another_site(method: str, headers: Headers) -> bool:
    """A link from elsewhere may open a page. Programs send neither header."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none") and (method, headers.get("sec-fetch-dest")) != (
            "GET",
            "document",
        )
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _credentials(authorization: str) -> tuple[str | None, bytes]:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return None, value.strip().encode("latin-1")
    try:
        user, _, password = b64decode(value).partition(b":")
        return user.decode(), password
    except ValueError:
        return None, b""
