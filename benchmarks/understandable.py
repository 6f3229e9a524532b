"""The understandable learners' time against Weka's perceptron.

The timed table is STULONG's: ten-year CVD from everything known at entry. Both sides cross-validate three folds on one
thread, and ours include the inner cross-validation that sizes each model. Classes weigh equally, which is the slower
case. Each learner runs in a process of its own, whose peak memory is reported. Compiling and starting Java are left
out. It needs Debian's weka, a JDK and COHORTLENS_TEST_DATA; Weka takes a minute or two.
"""

import time
from collections.abc import Iterator

import numpy as np

import analytics
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.models.task import make_task
from analytics.models.understandable.catalogue import LEARNERS
from benchmarks import weka
from benchmarks.harness import Result, apart, peak_megabytes, real_data, show


def run() -> Iterator[Result]:
    task = make_task(analytics.open_study(real_data("stulong.db")), "cvd")
    (peer,) = weka.cross_validate([(task.table, task.target, "mlp")])
    size = "{:,} × {}".format(*task.table.values.shape)
    for name in LEARNERS:
        seconds, megabytes = apart(_timed, name, task.table, task.target)
        yield Result(f"{LABELS[name]}, 3 folds of {size}", seconds, "Weka's perceptron", peer.seconds, 1, megabytes)


def _timed(name: str, table: Table, target: Target) -> tuple[float, float]:
    learner = make_learner(name, balanced=True)
    learner.fit(np.arange(12.0)[:, None], list("aaaaaabbbbbb"))
    start = time.perf_counter()
    out_of_fold(learner, table, target, assign_folds(target))
    return time.perf_counter() - start, peak_megabytes()


if __name__ == "__main__":
    show(run())
