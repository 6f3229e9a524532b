"""The real server on STULONG: time to the first page, memory of all its processes, and twenty users during a job.

The first page is timed from the command, with an empty workspace, until Chromium has every card answered. Memory is the
peak sum of proportional set sizes, which counts a shared page once, while each page is opened for each main group. The
users replay, over loopback and without a pause, the requests that Chromium made for those pages. Needs Linux, Chromium
and psutil.
"""

import http.client
import os
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Page, sync_playwright

import analytics
from analytics.asking import Working, cancel, request
from analytics.workspace import runners
from benchmarks.browsing import memory_of, repeatedly, server
from benchmarks.harness import Result, real_data, show

USERS = 20
LOAD_SECONDS = 6
PAGES = ("cohort", "trends", "rules", "models")
GROUPS = ("All", "NG", "RG", "PG")
ANSWERED = """() => document.querySelector(".panel")
    && [...document.querySelectorAll(".panel")].every((panel) => panel.dataset.state === "done")"""


def run() -> Iterator[Result]:
    source = real_data("stulong.db")
    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, COHORTLENS_HOME=home),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        with server(str(source), Path(home)) as (process, port), memory_of(process) as megabytes:
            _open(page, f"http://127.0.0.1:{port}/")
            yield Result("From the command to the first answered page", time.perf_counter() - start, "The aim", 5, 1)
            addresses = [f"http://127.0.0.1:{port}/{path}?group={group}" for group in GROUPS for path in PAGES]
            start = time.perf_counter()
            for address in addresses:
                _open(page, address)
            task = "Four pages for four groups, uncached (memory of all processes; the aim is 1,000 MB)"
            yield Result(task, time.perf_counter() - start, megabytes=megabytes())
            bodies = _requests_of(page, addresses[2 * len(PAGES) : 3 * len(PAGES)])
            browser.close()
            quiet = _percentile_95(port, bodies)
            with _long_job(source):
                busy = _percentile_95(port, bodies)
            task = f"{USERS} users on cached pages during a long job, 95th percentile"
            yield Result(task, busy, "No job", quiet, 1 / 3, megabytes())


def _open(page: Page, address: str) -> None:
    page.goto(address)
    page.wait_for_function(f"({ANSWERED})", polling=50)


def _requests_of(page: Page, addresses: list[str]) -> list[bytes]:
    bodies = []
    page.on("request", lambda sent: sent.method == "POST" and bodies.append(sent.post_data_buffer))
    for address in addresses:
        _open(page, address)
    return bodies


@contextmanager
def _long_job(source: Path) -> Iterator[None]:
    """A rule search with permutations, which keeps every core busy. The server's own runner takes it."""
    question = analytics.QUESTIONS["rules"](permutations=10_000, max_length=2)
    study = analytics.open_study(source)

    def poll() -> Working:
        state = request(study, question, analytics.Subgroup())
        if not isinstance(state, Working):
            raise RuntimeError(f"The job must run throughout the load, but it ended: {state}")
        return state

    while not (state := poll()).share:
        time.sleep(0.2)
    with repeatedly(poll):
        yield
    cancel(state.key)
    runners.leave()


def _percentile_95(port: int, bodies: list[bytes]) -> float:
    """Any reply but a success ends the benchmark."""
    deadline = time.perf_counter() + LOAD_SECONDS

    def user(number: int) -> list[float]:
        waits, choose = [], random.Random(number).choice
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while (start := time.perf_counter()) < deadline:
                connection.request(
                    "POST", "/_dash-update-component", choose(bodies), {"Content-Type": "application/json"}
                )
                reply = connection.getresponse()
                if b"The fault is ours" in reply.read() or reply.status not in (200, 204):
                    raise RuntimeError(f"A user met an error, with status {reply.status}.")
                waits.append(time.perf_counter() - start)
        return waits

    with ThreadPoolExecutor(USERS) as users:
        return float(np.percentile(np.concatenate(list(users.map(user, range(USERS)))), 95))


if __name__ == "__main__":
    show(run())
