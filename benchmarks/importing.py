"""Importing a million rows, and reopening them, beside `pandas.read_csv` on the same file.

Each measurement runs in a process of its own, after its imports. An import is everything that `cohortlens import` does:
it reads, checks, fingerprints and stores the study, and flushes it to disk. Peak memory is the rise over the process's
size before the work. The file is simulated: an identifier, ten measurements with gaps, five codes and four texts.

With --stages it prints where the time goes, beside what bare Arrow takes to parse the file and to store its numbers.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from analytics import open_study
from analytics.opening import read_source
from analytics.study.importing import Description, import_tables, tables_at
from analytics.study.importing.description import Source
from analytics.study.importing.quality import findings
from analytics.workspace import studies
from benchmarks.harness import Result, apart, best_time, peak_megabytes, show

ROWS = 1_000_000
REPEATS = 3


def cohort(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    columns = {"id": random.permutation(rows) + 1}
    for place in range(10):
        values = random.normal(20 * place + 30, 5 + place, rows).round(place % 3)
        columns[f"measure_{place}"] = np.where(random.random(rows) < 0.03, np.nan, values)
    columns |= {f"code_{place}": random.integers(0, 2 + place, rows) for place in range(5)}
    words = pd.array(["never", "former", "current", "occasional", "heavy"], dtype="str")
    return pd.DataFrame(columns | {f"text_{n}": words.take(random.integers(0, 2 + n, rows)) for n in range(4)})


def write(path: Path, table: pd.DataFrame) -> float:
    """Returns the table's size in memory, in megabytes."""
    csv.write_csv(pa.Table.from_pandas(table), path, csv.WriteOptions(quoting_style="none"))
    return table.memory_usage(deep=True).sum() / 2**20


def import_study(path: Path) -> None:
    study, description = read_source(path)
    findings(study)
    studies.save("million", study, description, replacing=True)


def reopen(_: Path) -> None:
    open_study("million")


def _measured(work: Callable[[Path], object], path: Path) -> tuple[float, float]:
    before, start = peak_megabytes(), time.perf_counter()
    work(path)
    return time.perf_counter() - start, peak_megabytes() - before


def alone(work: Callable[[Path], object], path: Path) -> tuple[float, float]:
    """Seconds and megabytes of the quickest run."""
    return min(apart(_measured, work, path) for _ in range(REPEATS))


def files() -> Iterator[tuple[str, Path, float]]:
    """Each shape of study, its file and its megabytes in memory, in a workspace of their own."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, COHORTLENS_HOME=f"{folder}/workspace"):
        path, flat = Path(folder) / "million.csv", cohort(ROWS)
        visits = flat.assign(id=flat.index // 5, days=flat.index % 5 * 400)
        for shape, table in {"patients": flat, "visits in one long table": visits}.items():
            yield shape, path, write(path, table)


def run() -> Iterator[Result]:
    for shape, path, size in files():
        peer, _ = alone(pd.read_csv, path)
        seconds, megabytes = alone(import_study, path)
        task = f"Import a CSV file of {ROWS:,} {shape} (peak memory {megabytes / size:.1f} times the table's)"
        yield Result(task, seconds, "pandas.read_csv", peer, 1 / 1.5, megabytes)
        seconds, megabytes = alone(reopen, path)
        yield Result("Reopen that study", seconds, "pandas.read_csv", peer, 5, megabytes)
    for rows in (1_400, ROWS):
        table = cohort(rows)
        yield Result(f"Open a DataFrame of {rows:,} × 20", best_time(partial(open_study, table)))


def _our_stages(path: Path) -> Iterator[str]:
    tables = tables_at(path)
    tables[Source()]
    yield "ours: parse"
    imported = import_tables(tables, Description(), complete=False)
    yield "ours: read columns, identifiers and visits"
    findings(imported.study)
    yield "ours: check quality"
    studies.save("million", imported.study, imported.settled, replacing=True)
    yield "ours: fingerprint, write and flush"


def _bare_stages(path: Path) -> Iterator[str]:
    table = csv.read_csv(path)
    yield "bare Arrow: parse"
    numbers = table.select([name for name in table.column_names if name.startswith(("id", "measure"))])
    with path.with_suffix(f".{os.getpid()}").open("wb") as file:
        with pa.ipc.new_file(file, numbers.schema) as writer:
            writer.write_table(numbers)
        os.fsync(file.fileno())
    yield "bare Arrow: write and flush the identifier and measurements"


def _peer_stages(path: Path) -> Iterator[str]:
    pd.read_csv(path)
    yield "pandas.read_csv"


def _clocked(stages: Callable[[Path], Iterator[str]], path: Path) -> pd.DataFrame:
    clocks = {"start": (time.perf_counter(), time.process_time())}
    clocks |= {stage: (time.perf_counter(), time.process_time()) for stage in stages(path)}
    return pd.DataFrame.from_dict(clocks, "index", columns=["seconds", "of processor"]).diff().dropna()


def show_stages() -> None:
    for shape, path, _ in files():
        works = [_peer_stages, _bare_stages, _our_stages] * REPEATS
        runs = pd.concat(apart(_clocked, stages, path) for stages in works)
        print(runs.groupby(level=0, sort=False).min().rename_axis(columns=shape).round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    show_stages() if "--stages" in sys.argv else show(run())
