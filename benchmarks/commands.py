"""The same questions through `cohortlens run`, and the other commands that compute: uncached, then from the cache.

A time is that of the whole command, which starts Python, reads the study from its files and writes the tables. With no
settings, `rules` combines every variable, and on the wide table writes a million rules. The last rows are the first use
after installing, when numba compiles. A command's peak memory is never reported below the benchmark's own, of up to
400 MB. Needs Linux.
"""

import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomli_w

from analytics import open_study
from benchmarks.harness import duration, real_data
from benchmarks.openings import opening_questions
from benchmarks.studies import show_by_study

WITH_KERNELS = ("trends", "rules", "classifiers", "short_rules")
USERS_MISTAKE = 2


@dataclass
class Terminal:
    source: str
    home: Path
    environment: dict[str, str] = field(default_factory=dict)
    peak_megabytes: float = 0

    def timed(self, *words: str | Path, runs: int = 2) -> str:
        """A dash if the command declines."""
        environment, times = {**os.environ, "COHORTLENS_HOME": str(self.home / "workspace"), **self.environment}, []
        for _ in range(runs):
            start, command = time.perf_counter(), [sys.executable, "-m", "cli", *words]
            with subprocess.Popen(
                command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as child:
                _, status, usage = os.wait4(child.pid, 0)
            times.append(duration(time.perf_counter() - start))
            self.peak_megabytes = max(self.peak_megabytes, usage.ru_maxrss / 1024)
            if (code := os.waitstatus_to_exitcode(status)) == USERS_MISTAKE:
                return "–"
            if code:
                raise RuntimeError(f"{words} failed on {self.source}.")
        return ", ".join(times)

    def asked(self, question: dict[str, Any], runs: int = 2) -> str:
        (path := self.home / "question.toml").write_text(tomli_w.dumps(question), encoding="utf-8")
        return self.timed("run", path, "--study", self.source, "--out", self.home / "out", runs=runs)


def column_for(source: str, home: Path) -> dict[str, str]:
    terminal, questions = Terminal(source, home), opening_questions(open_study(source))
    cells = {label: terminal.asked(question) if question else "–" for label, question in questions.items()}
    cells["`cohortlens report --tour`"] = terminal.timed("report", "--tour", source, "--out", home / "tour.html")
    cells["`cohortlens import`"] = terminal.timed("import", source, "--name", "timed", runs=1)
    cells["Peak memory"] = f"{terminal.peak_megabytes:,.0f} MB"
    bare = Terminal(source, home)
    cells["`rules` with no settings"] = f"{bare.asked({'kind': 'rules'})}; {bare.peak_megabytes:,.0f} MB"
    if source == str(real_data("stulong.db")):
        (fresh := home / "fresh").mkdir()
        installed = Terminal(source, fresh, {"NUMBA_CACHE_DIR": str(fresh / "kernels")})
        for question in filter(None, questions.values()):
            if question["kind"] in WITH_KERNELS:
                cells[f"`{question['kind']}`, compiling"] = installed.asked(question, runs=1)
    return cells


if __name__ == "__main__":
    show_by_study("Question", column_for)
