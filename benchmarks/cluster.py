"""What a Dask cluster costs: the same job on this machine's threads, and on two workers that share the same cores.

The scheduler and the workers are real processes on loopback. Both sides are warmed by a small job first, and the count
of permutations is chosen so that the job takes over ten seconds on threads. The answers must be identical. Needs the
dask extra.
"""

import logging
import math
import os
import time
from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import joblib
import pandas as pd
from distributed import LocalCluster

import analytics
from analytics.workspace.cluster import disconnect
from benchmarks.harness import Result, real_data, show

JOB_SECONDS = 14
TRIAL = {"kind": "rules", "max_length": 2, "permutations": 200}


def run() -> Iterator[Result]:
    study = analytics.open_study(real_data("stulong.db"))
    _timed(study, TRIAL)
    seconds_each = (_timed(study, TRIAL)[0] - _timed(study, TRIAL | {"permutations": 0})[0]) / TRIAL["permutations"]
    permutations = min(10_000, math.ceil(JOB_SECONDS / max(seconds_each, 1e-4)))
    question = TRIAL | {"permutations": permutations}
    here, expected = _timed(study, question)
    threads = max(1, joblib.cpu_count() // 2)
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=threads,
            host="127.0.0.1",
            dashboard_address=None,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        patch.dict(os.environ, COHORTLENS_SCHEDULER=cluster.scheduler_address),
    ):
        _timed(study, TRIAL)
        there, answer = _timed(study, question)
        disconnect()
    pd.testing.assert_frame_equal(answer.tables["rules"], expected.tables["rules"], check_exact=True)
    task = f"Rule search with {permutations:,} permutations, on two Dask workers"
    yield Result(task, there, "Local threads", here, 1 / 1.25)


def _timed(study: analytics.Study, question: dict[str, Any]) -> tuple[float, analytics.Answer]:
    start = time.perf_counter()
    answer = analytics.ask(study, question, cache=False)
    return time.perf_counter() - start, answer


if __name__ == "__main__":
    show(run())
