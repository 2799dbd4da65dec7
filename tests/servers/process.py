"""A child process with a log file, and the waiting that goes with one."""

import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

NAMESAKES = Path(sys.executable).with_name("namesakes")


class Unavailable(Exception):
    """This machine lacks something that a server needs. The message says what to install."""


class Process:
    def __init__(self, command, log, **popen):
        self.log = log
        with log.open("ab") as output:
            self.child = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output, stderr=output, **popen
            )

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_until(self, condition, seconds=120):
        """Wait for something that this process should bring about. A failure shows its log."""

        def met():
            assert self.child.poll() is None, f"It exited with {self.child.returncode}."
            return condition()

        try:
            return wait_until(met, seconds)
        except AssertionError as error:
            raise AssertionError(f"{error}\n{self.log.name} ends:\n{self.output[-4000:]}") from None

    def stop(self, how=signal.SIGKILL):
        """Send a signal, wait for the end and return the exit status."""
        self.child.send_signal(how)
        try:
            return self.child.wait(60)
        finally:
            self.child.kill()


class Server:
    """A context manager with a folder of its own. Between `stop` and `start` the data and the ports stay."""

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="namesakes-server-"))
        try:
            self._initialise()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


def wait_until(condition, seconds=120, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s."
        time.sleep(pause)
    return result


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [held.getsockname()[1] for held in sockets]
    for held in sockets:
        held.close()
    return ports
