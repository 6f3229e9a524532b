"""What every benchmark shares. A benchmark is a module whose `run()` yields results."""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Result:
    task: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    """How many times faster than the peer we aim to be; 0.5 allows twice its time."""
    megabytes: float | None = None

    def row(self) -> str:
        ratio = self.peer_seconds / self.seconds if self.peer_seconds else None
        verdict = (
            f"{round(self.target, 2):g}×, {'met' if ratio >= self.target else '**missed**'}"
            if self.target and ratio
            else ""
        )
        cells = (
            self.task,
            duration(self.seconds),
            f"{self.megabytes:,.0f} MB" if self.megabytes else "",
            f"{self.peer}: {duration(self.peer_seconds)}" if self.peer_seconds else self.peer,
            f"{ratio:,.{2 if ratio < 10 else 0}f}×" if ratio else "",
            verdict,
        )
        return f"| {' | '.join(cells)} |"


HEADER = "| Task | Ours | Peak memory | Peer | Speed-up | Target |\n|---|--:|--:|---|--:|---|"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def best_time(work: Callable[[], object], repeats: int = 5, budget: float = 3.0) -> float:
    """The quickest of several runs, stopping early once the budget of seconds is spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def timed(work: Callable[[], object]) -> str:
    """One run, as text."""
    return duration(best_time(work, repeats=1))


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """Runs in a fresh process, whose peak memory is then its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def peak_megabytes() -> float:
    """Of this process so far, so measure in a process of its own. Linux only."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1024


def real_data(name: str) -> Path:
    return Path(os.environ["COHORTLENS_TEST_DATA"]).resolve() / name


def show(results: Iterable[Result]) -> None:
    print(HEADER)
    for result in results:
        print(result.row(), flush=True)
