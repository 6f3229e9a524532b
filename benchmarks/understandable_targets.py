"""The understandable learners' ten-fold accuracy and rule counts on four published tables, beside our targets.

Every file is imported as a user's would be, so that ranges such as “0-2” are ordered and rows with one identifier share
a fold, and gets the default settings. It needs COHORTLENS_TEST_DATA, and takes ten minutes.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

from analytics import open_study
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.learner import Readable
from analytics.models.names import LABELS
from analytics.models.table import Table, Target
from analytics.models.task import make_task
from analytics.models.understandable.catalogue import LEARNERS
from analytics.models.understandable.settings import RULE_LEARNERS
from benchmarks.harness import real_data

SHUFFLES = 10
"""One shuffle's accuracy strays by half a point or more, which is further than some learners lie from a target."""
TARGETS = {
    "Mushroom": ("100% with 4 rules", 0.999, 6, ("ssv", "mlp2ln")),
    "Wisconsin": ("SSV 96.3% with 3 rules; FSM 96.4%; k-NN 97.0%", 0.955, 6, tuple(LEARNERS)),
    "Ljubljana": ("one rule, 76.2% on its training data", 0.73, 3, RULE_LEARNERS),
    "Iris": ("3 errors with 3 rules, in training", 0.94, 4, RULE_LEARNERS),
}
"""What was published, the accuracy to reach, the most rules, and the learners that are held to it."""


def targets() -> pd.DataFrame:
    """Ten-fold accuracy at the default settings, averaged over shuffles, with a row for each table and learner.

    `rules` is the mean over the folds' models and `most_rules` the largest. The closing “otherwise” is not counted. A
    target is `met` if the mean accuracy reaches it and no fold's model has too many rules.
    """
    rows = []
    for data, table, target in _tables():
        published, accuracy, most_rules, learners = TARGETS[data]
        for name in learners:
            row = {"data": data, "learner": name, "label": LABELS[name], **_ten_fold(name, table, target)}
            met = row["accuracy"] >= accuracy and not row["most_rules"] > most_rules
            rows.append(row | {"published": published, "target": accuracy, "target_rules": most_rules, "met": met})
    return pd.DataFrame(rows)


def _tables() -> Iterator[tuple[str, Table, Target]]:
    for data, column in (("Mushroom", "edibility"), ("Wisconsin", "diagnosis"), ("Ljubljana", "outcome")):
        task = make_task(open_study(real_data(f"{data.lower()}.csv")), column, folds=10)
        yield data, task.table, task.target
    yield "Iris", *(kind.of(part) for kind, part in zip((Table, Target), load_iris(return_X_y=True), strict=True))


def _ten_fold(name: str, table: Table, target: Target) -> dict[str, float]:
    accuracies, counts = [], []
    for seed in range(SHUFFLES):
        scores, models = out_of_fold(make_learner(name, seed), table, target, assign_folds(target, 10, seed))
        accuracies.append(np.mean(scores.argmax(axis=1) == target.values))
        counts += [len(model.rules()) - 1 if isinstance(model, Readable) else np.nan for model in models]
    spread = {"accuracy": np.mean(accuracies), "lowest": min(accuracies), "highest": max(accuracies)}
    return spread | {"rules": np.mean(counts), "most_rules": np.max(counts)}


if __name__ == "__main__":
    print(targets().drop(columns="published").round(4).to_string(index=False))
