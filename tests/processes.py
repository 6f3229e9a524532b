"""Real processes for tests, all on loopback and all ended afterwards."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.workspace.toys import eventually

ROOT = Path(__file__).parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name):
    """The path of a system program. Without it the test is skipped, except in CI, which installs it."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    assert path or not os.environ.get("CI"), f"{name} is not installed"
    return path or pytest.skip(f"{name} is not installed")


def certificate(folder):
    """A self-signed certificate for loopback, and its key."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=localhost"]
    subprocess.run([program("openssl"), *request, "-out", cert, "-keyout", key], check=True, capture_output=True)
    return cert, key


class Started(subprocess.Popen):
    def says(self, pattern):
        """The first match in what it has printed, once there is one."""

        def look():
            assert self.poll() is None, self.log.read_text()
            return re.search(pattern, self.log.read_text())

        return eventually(look)[0]


@contextmanager
def started(log, *command):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    with log.open("w") as output:
        process = Started(list(map(str, command)), cwd=log.parent, env=environment, stdout=output, stderr=output)
    process.log = log
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


def python(log, *arguments):
    """With -P, as an installed command runs: the working folder is not searched for modules."""
    return started(log, sys.executable, "-P", *arguments)
