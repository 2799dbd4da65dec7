"""Feed a crawl in waves, and strike once in each, while a worker has a batch in hand.

The seed fixes the records, the faults, their order and the point in the batch. The scheduler does the rest.
"""

import random
import signal
import sys
import time
from collections import Counter

from aiokafka import TopicPartition

from namesakes_services.kafka.reading import new_consumer
from tests.faults import traps
from tests.faults.analyst import Analyst
from tests.faults.audit import audit
from tests.faults.crawl import bad_record, crawl
from tests.streaming.deployment import Deployment

POINTS = {
    "extractor": (traps.FETCHED, traps.WRITING, traps.COMPUTED),
    "weighter": (traps.FETCHED, traps.COMPUTED),
    "clusterer": (traps.FETCHED, traps.WRITING, traps.COMPUTED),
}
STAGES = tuple(POINTS)
PAST_A_COMMIT = 1.3  # seconds, after which an offset that was acknowledged too early is committed


class Harness:
    def __init__(self, deployment, db, broker, postgres, web, seed):
        self.deployment, self.broker, self.postgres = deployment, broker, postgres
        self.seed, self.rng = seed, random.Random(seed)
        self.analyst = Analyst(db, random.Random(seed))  # its draws depend on what has arrived
        self.names = self.rng.sample(sorted(web), 4)
        self.records = crawl(web, self.names, self.rng)
        self.routes = {route.stage: route for route in deployment.settings.routes}
        self.workers = {stage: [] for stage in STAGES}
        self.sent, self.bad = [], {stage: [] for stage in STAGES}
        self.tally = Counter()

    def run(self):
        self.deployment.run("watch", "add", *self.names)
        for stage in STAGES:
            self._start(stage)
        plan = self._plan()
        for number, (fault, stage, point) in enumerate(plan):
            print(f"seed {self.seed}, {time.strftime('%X')}: {fault.__name__}, {stage} {point}", flush=True)
            if fault == self.replay:  # it would mend what the faults so far have lost
                self._audit()
            worker = self._catch(stage, point, self.records[number :: len(plan)])
            fault(stage, worker)
            self._release(worker)
            self.tally[fault.__name__] += 1
            self.tally["corrections"] += any(self.analyst.correct() for _ in range(20))
        self._audit()
        self.tally["bad records"] = sum(map(len, self.bad.values()))
        return self.tally

    def kill(self, stage, worker):
        self._start(stage)
        time.sleep(PAST_A_COMMIT)
        self.workers[stage].remove(worker)
        worker.stop()

    def freeze(self, stage, worker):
        """It wakes with a stale batch, after another worker has taken its partitions and done its work."""
        worker.child.send_signal(signal.SIGSTOP)
        if len(self.workers[stage]) == 1:
            self._start(stage)
        time.sleep(self.deployment.settings.kafka_session_seconds)
        self._await_members(stage, len(self.workers[stage]) - 1)
        self.deployment.wait_until(lambda: not self._backlog(stage).lag)
        worker.child.send_signal(signal.SIGCONT)

    def add_worker(self, stage, _):
        self._start(stage)
        self._await_members(stage, len(self.workers[stage]))

    def remove_worker(self, stage, worker):
        if len(self.workers[stage]) == 1:
            self._start(stage)
        self._retire(stage, worker)

    def restart_broker(self, _, worker):
        self._restart(self.broker, worker)

    def restart_database(self, _, worker):
        self._restart(self.postgres, worker)

    def replay(self, stage, worker):
        """From offset zero, which Kafka allows only once the group is empty."""
        self._await_starts()
        self._retire(stage, worker)
        for other in list(self.workers[stage]):
            self._retire(stage, other)
        self._await_members(stage, 0)
        route = self.routes[stage]

        async def rewind(admin):
            partitions = [TopicPartition(route.source, n) for n in await admin.require(route.source)]
            async with new_consumer(self.deployment.settings, group_id=route.group) as consumer:
                consumer.assign(partitions)
                await consumer.commit(dict.fromkeys(partitions, 0))

        self.deployment.admin(rewind)
        assert self._backlog(stage).done == 0
        self._start(stage)

    def _plan(self):
        """Every kind of fault, and a kill of every stage."""
        rng = self.rng
        anywhere = [self.freeze, self.add_worker, self.remove_worker, self.restart_broker]
        faults = [(self.kill, stage) for stage in STAGES] + [(f, rng.choice(STAGES)) for f in anywhere]
        faults += [(self.restart_database, "extractor"), (self.restart_database, "clusterer")]
        rng.shuffle(faults)
        faults.insert(rng.randint(2, len(faults)), (self.replay, "extractor"))
        return [(fault, stage, rng.choice(POINTS[stage])) for fault, stage in faults]

    def _catch(self, stage, point, wave):
        """Send a wave, and return the worker that stands at that point of a batch."""
        folder = self.deployment.folder
        traps.trap_file(folder, stage, point).touch()
        bad = {each: bad_record(self.rng) for each in STAGES}
        wave.insert(self.rng.randrange(len(wave)), bad["extractor"])
        self.sent += wave
        for each, record in bad.items():
            self.bad[each].append(record)
        for each, route in self.routes.items():
            sender = Deployment(folder, kafka=self.broker.bootstrap, input_topic=route.source)
            sender.produce(wave if each == "extractor" else [bad[each]], enable_idempotence=True)
        return self.deployment.wait_until(
            lambda: next((w for w in self.workers[stage] if traps.held_file(folder, w.child.pid).exists()), 0)
        )

    def _release(self, worker):
        traps.held_file(self.deployment.folder, worker.child.pid).unlink(missing_ok=True)

    def _start(self, stage):
        self.workers[stage].append(self.deployment.spawn(sys.executable, "-P", traps.__file__, stage))

    def _retire(self, stage, worker):
        self.workers[stage].remove(worker)
        worker.child.send_signal(signal.SIGTERM)
        self._release(worker)
        assert worker.child.wait(60) == 0, worker.output

    def _restart(self, server, worker):
        self._await_starts()  # a worker that starts in an outage exits, as it should
        server.stop()
        self._release(worker)
        time.sleep(0.5)
        server.start()

    def _await_starts(self):
        everyone = [worker for workers in self.workers.values() for worker in workers]
        self.deployment.wait_until(lambda: all('"started"' in worker.output for worker in everyone))

    def _await_members(self, stage, count):
        async def members(admin):
            (response,) = await admin.describe_consumer_groups([self.routes[stage].group])
            (group,) = response.to_object()["groups"]
            return len(group["members"]) if group["state"] in ("Stable", "Empty") else None

        self.deployment.wait_until(lambda: self.deployment.admin(members) == count)

    def _backlog(self, stage):
        return self.deployment.backlogs()[STAGES.index(stage)]

    def _audit(self):
        self.deployment.drain()
        audit(self.deployment, self.names, self.sent, self.bad, self.analyst)
