"""A process that runs agents until it is told to stop or one of them fails."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from namesakes.accounts.outcomes import StageName
from namesakes.pipeline.stages import Stage
from namesakes_services.agents.agent import Agent
from namesakes_services.agents.endpoints import serve_endpoints
from namesakes_services.agents.logs import start_logging
from namesakes_services.kafka.publisher import open_publisher
from namesakes_services.kafka.settings import KafkaSettings, Route
from namesakes_services.kafka.topics import check_routes

log = logging.getLogger(__name__)

GRACE_SECONDS = 25  # within the 30 that Kubernetes allows by default


async def work(
    settings: KafkaSettings, routes: Sequence[Route], open_stage: Callable[[StageName], Stage]
) -> None:
    """Return after SIGTERM or SIGINT. A failure is raised, and its batch stays uncommitted."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await check_routes(settings, routes)
    stages = {route: open_stage(route.stage) for route in routes}
    start_logging()
    async with AsyncExitStack() as stack:
        agents = []
        for route, stage in stages.items():
            sink = (
                await stack.enter_async_context(open_publisher(settings, route.sink)) if route.sink else None
            )
            agents.append(Agent(settings, route, stage, sink, stopping))
        if settings.metrics_port:
            watched = [agent.progress for agent in agents]
            await stack.enter_async_context(
                serve_endpoints(settings.metrics_host, settings.metrics_port, watched)
            )
        running = asyncio.gather(*(agent.run() for agent in agents))
        await stopping.wait()
        failure = next((agent.failure for agent in agents if agent.failure), None)
        _exit_within_grace(failure)
        await running
    if failure:
        raise failure
    log.info("stopped")


def _exit_within_grace(failure: BaseException | None) -> None:
    """A stuck batch or a dead broker must not hold the process. What is not committed will be repeated."""

    def give_up() -> None:
        log.error("exiting without a clean stop", extra={"facts": {"cause": str(failure or "a signal")}})
        os._exit(1)

    timer = threading.Timer(GRACE_SECONDS, give_up)
    timer.daemon = True
    timer.start()
