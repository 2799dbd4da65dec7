"""Start the server: on loopback, or elsewhere behind a token."""

import socket
from typing import Annotated

import uvicorn
from msgspec import Meta

from namesakes.errors import NamesakesError
from namesakes.settings import Settings
from namesakes.store.database import Database
from namesakes_services.api.app import create_app
from namesakes_services.api.guard import is_loopback

_SHORTEST_TOKEN = 16


class ServerSettings(Settings, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8000
    token: str | None = None


def serve(settings: ServerSettings) -> None:
    if settings.token is None and not is_loopback(settings.host):
        raise NamesakesError(f"Others can reach {settings.host}, so set NAMESAKES_TOKEN to a secret first.")
    if settings.token is not None and len(settings.token) < _SHORTEST_TOKEN:
        raise NamesakesError(
            f"NAMESAKES_TOKEN needs at least {_SHORTEST_TOKEN} characters. `openssl rand -hex 16` makes one."
        )
    with Database.open(settings) as db, _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        print(f"Namesakes is at http://{host}:{listener.getsockname()[1]}/", flush=True)
        # No access log: the addresses that are asked for hold people's names.
        config = uvicorn.Config(
            create_app(db, settings.token),
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise NamesakesError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer waits 40 ms for an ACK
    return listener
