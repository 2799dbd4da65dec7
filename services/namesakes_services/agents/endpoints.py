"""A worker's HTTP port: /metrics for Prometheus, and /live and /ready for probes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from namesakes.errors import NamesakesError
from namesakes_services.agents.progress import Progress


@asynccontextmanager
async def serve_endpoints(host: str, port: int, agents: Sequence[Progress]) -> AsyncIterator[None]:
    async def metrics(_: web.Request) -> web.Response:
        body = await asyncio.to_thread(generate_latest)  # a collector may read the database
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def live(_: web.Request) -> web.Response:
        return _verdict({agent.stage: agent.alive for agent in agents})

    async def ready(_: web.Request) -> web.Response:
        return _verdict({agent.stage: agent.ready for agent in agents})

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/live", live), web.get("/ready", ready)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise NamesakesError(f"Cannot serve metrics on {host}:{port}: {error.strerror}.") from None
        yield
    finally:
        await runner.cleanup()


def _verdict(stages: dict[str, bool]) -> web.Response:
    return web.json_response(stages, status=200 if all(stages.values()) else 503)
