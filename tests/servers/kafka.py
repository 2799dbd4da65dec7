"""One node of Apache Kafka, started from Maven Central's jars on free loopback ports."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from tests.servers.process import Process, Server, Unavailable, free_ports

POM = Path(__file__).with_name("pom.xml")
ADVICE = "install Java 17 and Maven, or set NAMESAKES_TEST_KAFKA to a broker's host:port"
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


class KafkaServer(Server):
    """`bootstrap` is a plain listener. `properties` may be changed until the server is entered."""

    def __init__(self, properties=None):
        self._java = _java()
        self.bootstrap, controller = (f"127.0.0.1:{port}" for port in free_ports(2))
        self.process = None
        self.format_options = []
        self.properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://{controller}",
            "log.dirs": "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.initial.rebalance.delay.ms": 0,
            "log.cleaner.dedupe.buffer.size": 2 << 20,
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 5000,  # a restarted node waits this long for its old self
            **(properties or {}),
        }

    def start(self):
        log = self.folder / "kafka.log"
        log.unlink(missing_ok=True)
        self.process = Process([*self._java, "kafka.Kafka", "server.properties"], log, cwd=self.folder)
        self.process.wait_until(lambda: "Kafka Server started" in self.process.output)

    def stop(self):
        """Kill the broker: the next start recovers as after a crash."""
        if self.process:
            self.process.stop()

    def _initialise(self):
        lines = (f"{key}={value}\n" for key, value in self.properties.items())
        (self.folder / "server.properties").write_text("".join(lines))
        arguments = "kafka.tools.StorageTool format -c server.properties -t bmFtZXNha2VzLXRlc3QtMQ"
        _run([*self._java, *arguments.split(), *self.format_options], cwd=self.folder)


def write_groups_tool(folder):
    """Kafka's own kafka-consumer-groups.sh, which like this one only starts a class."""
    main = "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand"
    script = folder / "kafka-consumer-groups.sh"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(_java())} {main} "$@"\n')
    script.chmod(0o755)


def _java():
    return ["java", "-Xmx512m", *QUICK_START, "-cp", f"{_jars()}/*"]


def _jars():
    if not shutil.which("java"):
        raise Unavailable(ADVICE)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "namesakes"
    jars = cache / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test processes run side by side
        if not jars.exists():
            if not shutil.which("mvn"):
                raise Unavailable(ADVICE)
            partial = jars.with_suffix(".partial")
            _run(
                ["mvn", "-q", "-B", "-f", POM, "dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
            )
            partial.rename(jars)
    return jars


def _run(command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
