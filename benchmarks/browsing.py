"""What the benchmarks of the dashboard share: the real server, its memory, and the time until a page is painted."""

import os
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Page

TIMED = """async () => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const isBusy = () => document.querySelector(
        '.panel:not([data-state="done"]), .dash-graph--pending, .dash-graph:not(:has(.main-svg))');
    const start = performance.now();
    ACTION;
    while (!isBusy()) await new Promise((done) => setTimeout(done));
    do { await frame(); await frame(); } while (isBusy());
    return (performance.now() - start) / 1000;
}"""


def until_painted(page: Page, action: str) -> float:
    """Seconds from this JavaScript until every card is answered and its charts are drawn."""
    page.wait_for_timeout(300)
    return page.evaluate(TIMED.replace("ACTION", action))


@contextmanager
def server(source: str, home: Path) -> Iterator[tuple[psutil.Process, int]]:
    """The `cohortlens` command's process, and its port."""
    command = [sys.executable, "-m", "cli", source, "--port", "0"]
    environment = {**os.environ, "COHORTLENS_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            yield psutil.Process(process.pid), int(re.search(rb"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
        finally:
            process.terminate()


@contextmanager
def memory_of(process: psutil.Process) -> Iterator[Callable[[], float]]:
    samples = [0]

    def sample() -> None:
        with suppress(psutil.Error):
            samples.append(sum(each.memory_full_info().pss for each in [process, *process.children(recursive=True)]))

    with repeatedly(sample):
        yield lambda: max(samples) / 2**20


@contextmanager
def repeatedly(action: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(0.5):
            action()

    with ThreadPoolExecutor(1) as thread:
        repeating = thread.submit(repeat)
        try:
            yield
        finally:
            done.set()
        repeating.result()
