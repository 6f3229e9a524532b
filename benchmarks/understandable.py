"""The understandable learners: their time against Weka's perceptron, and their accuracy on the published tables.

The timed table is STULONG's: ten-year CVD from everything known at entry. Both sides cross-validate three folds on one
thread, and ours include the inner cross-validation that sizes each model. Classes weigh equally, which is the slower
case. Each learner runs in a process of its own, whose peak memory is reported. Compiling and starting Java are left
out. It needs Debian's weka, a JDK and COHORTLENS_TEST_DATA; Weka takes a minute or two.
"""

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

import analytics
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.learner import Readable
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.models.task import make_task
from analytics.models.understandable.catalogue import LEARNERS
from benchmarks import weka
from benchmarks.harness import Result, peak_megabytes, real_data, show

RULES = ("ssv", "mlp2ln", "fsm_rectangular")
TARGETS = {
    "Mushroom": ("100% with 4 rules", 0.999, 6, ("ssv", "mlp2ln")),
    "Wisconsin": ("SSV 96.3% with 3 rules; FSM 96.4%; k-NN 97.0%", 0.955, 6, tuple(LEARNERS)),
    "Ljubljana": ("one rule, 76.2% on its training data", 0.73, 3, RULES),
    "Iris": ("3 errors with 3 rules, in training", 0.94, 4, RULES),
}
"""What was published, the accuracy to reach, the most rules, and the learners that are held to it."""


def run() -> Iterator[Result]:
    task = make_task(analytics.open_study(real_data("stulong.db")), "cvd")
    (peer,) = weka.cross_validate([(task.table, task.target, "mlp")])
    size = "{:,} × {}".format(*task.table.values.shape)
    for name in LEARNERS:
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            seconds, megabytes = process.submit(partial(_timed, name, task.table, task.target)).result()
        yield Result(f"{LABELS[name]}, 3 folds of {size}", seconds, "Weka's perceptron", peer.seconds, 1, megabytes)


def targets(seeds: int = 3) -> pd.DataFrame:
    """Ten-fold accuracy at the default settings, averaged over shuffles, with a row for each table and learner.

    `rules` is the mean over the folds' models and `most_rules` the largest. The closing “otherwise” is not counted. A
    target is `met` if the mean accuracy reaches it and no fold's model has too many rules.
    """
    rows = []
    for data, table, target in _tables():
        published, accuracy, most_rules, learners = TARGETS[data]
        for name in learners:
            row = {"data": data, "learner": name, "label": LABELS[name], **_ten_fold(name, table, target, seeds)}
            met = row["accuracy"] >= accuracy and not row["most_rules"] > most_rules
            rows.append(row | {"published": published, "target": accuracy, "target_rules": most_rules, "met": met})
    return pd.DataFrame(rows)


def _tables() -> Iterator[tuple[str, Table, Target]]:
    for data, column in (("Mushroom", "edibility"), ("Wisconsin", "diagnosis"), ("Ljubljana", "outcome")):
        frame = pd.read_csv(real_data(f"{data.lower()}.csv"), na_values="?").drop(columns="id", errors="ignore")
        yield data, Table.of(frame.drop(columns=column)), Target.of(frame[column])
    yield "Iris", *(kind.of(part) for kind, part in zip((Table, Target), load_iris(return_X_y=True), strict=True))


def _ten_fold(name: str, table: Table, target: Target, seeds: int) -> dict[str, float]:
    accuracies, counts = [], []
    for seed in range(seeds):
        scores, models = out_of_fold(make_learner(name, seed), table, target, assign_folds(target, 10, seed))
        accuracies.append(np.mean(scores.argmax(axis=1) == target.values))
        counts += [len(model.rules()) - 1 if isinstance(model, Readable) else np.nan for model in models]
    spread = {"accuracy": np.mean(accuracies), "lowest": min(accuracies), "highest": max(accuracies)}
    return spread | {"rules": np.mean(counts), "most_rules": np.max(counts)}


def _timed(name: str, table: Table, target: Target) -> tuple[float, float]:
    learner = make_learner(name, balanced=True)
    learner.fit(np.arange(12.0)[:, None], list("aaaaaabbbbbb"))
    start = time.perf_counter()
    out_of_fold(learner, table, target, assign_folds(target))
    return time.perf_counter() - start, peak_megabytes()


if __name__ == "__main__":
    show(run())
    print(targets().drop(columns="published").round(4).to_string(index=False))
