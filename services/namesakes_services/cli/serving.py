"""`namesakes serve`."""

from typing import Annotated

import typer

from namesakes_services.cli.options import Db

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[
        str | None,
        typer.Option(help="Else NAMESAKES_HOST, else 127.0.0.1. Beyond loopback, set NAMESAKES_TOKEN."),
    ] = None,
    port: Annotated[int | None, typer.Option(help="Else NAMESAKES_PORT, else 8000.")] = None,
    db: Db = None,
) -> None:
    """Serve the web page and the HTTP API."""
    from namesakes_services.api.server import ServerSettings, serve

    serve(ServerSettings.load(db=db, host=host, port=port))
