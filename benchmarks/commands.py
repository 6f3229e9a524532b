"""`cohortlens run` on the same six studies: uncached, then from the cache.

A time is that of the whole command, which starts Python, reads the study from its files and writes the tables. The
last rows are the first use after installing, when numba compiles. Other questions go the same way, so they
take their time through Python plus that of `summary`. Needs Linux.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import duration, real_data
from benchmarks.studies import show_by_study

KINDS = ("summary", "trends", "rules", "classifiers")
USERS_MISTAKE = 2


def command(kind: str, source: str, home: Path, **environment: str) -> tuple[str, float]:
    """Its time, and its peak memory in megabytes."""
    (home / "question.toml").write_text(f'kind = "{kind}"')
    words = [sys.executable, "-m", "cli", "run", home / "question.toml", "--study", source, "--out", home / kind]
    environment = {**os.environ, "COHORTLENS_HOME": str(home / "workspace"), **environment}
    start = time.perf_counter()
    with subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    taken, code = duration(time.perf_counter() - start), os.waitstatus_to_exitcode(status)
    if code not in (0, USERS_MISTAKE):
        raise RuntimeError(f"`{kind}` failed on {source}.")
    return "–" if code else taken, usage.ru_maxrss / 1024


def column_for(source: str, home: Path) -> dict[str, str]:
    runs = {kind: [command(kind, source, home) for _ in range(2)] for kind in KINDS}
    cells = {
        f"`{kind}`": "–" if cold == "–" else f"{cold}, {cached}" for kind, ((cold, _), (cached, _)) in runs.items()
    }
    cells["Peak memory"] = f"{max(megabytes for both in runs.values() for _, megabytes in both):,.0f} MB"
    if source == str(real_data("stulong.db")):
        (fresh := home / "fresh").mkdir()
        for kind in KINDS[1:]:
            cells[f"`{kind}`, compiling"] = command(kind, source, fresh, NUMBA_CACHE_DIR=str(fresh / "kernels"))[0]
    return cells


if __name__ == "__main__":
    show_by_study("Question", column_for)
