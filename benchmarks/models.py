"""The learners and the association map, against Weka and scikit-learn.

The map has STULONG's three groups, 60 pairs, the six published learners and three folds. Ours is the whole question,
uncached, in a process of its own: it uses every core, and also validates the choice of learner and tests each score,
which the peers don't. Weka runs in one JVM, and only its cross-validations are timed. Our imports and compiling are
left out. It needs Debian's weka, a JDK and COHORTLENS_TEST_DATA; Weka and scikit-learn take several minutes.
"""

import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn import compose, impute, naive_bayes, neighbors, neural_network, pipeline, preprocessing, svm, tree
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import analytics
from analytics.models.association_map import AssociationMap
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.learners.encoding import bin_edges, binned
from analytics.models.names import LABELS
from analytics.models.settings import PUBLISHED, PUBLISHED_FOR_NUMBERS
from analytics.models.table import Table, Target
from analytics.models.task import make_task
from benchmarks import weka
from benchmarks.harness import Result, apart, best_time, peak_megabytes, real_data, show

MAP = AssociationMap(
    sources=("social", "activity", "drinking"),
    targets=(
        *("work_activity", "leisure_activity", "commute", "commute_time", "alcohol", "beer", "wine", "spirits"),
        *("smoking", "smoking_ever", "years_smoked", "coffee", "tea", "sugar", "bmi", "weight", "systolic"),
        *("diastolic", "cholesterol", "triglycerides", "triceps_skinfold", "subscapular_skinfold", "height"),
    ),
    learners=PUBLISHED,
)
Job = tuple[Table, Target, str]


def run() -> Iterator[Result]:
    yield from _map()
    yield from _wide_table()
    yield from _many_rows()


def _map() -> Iterator[Result]:
    study = analytics.open_study(real_data("stulong.db"))
    groups = [analytics.Subgroup(group=group.name).select(study) for group in study.main_groups]
    tasks = [make_task(group, cell.target, cell.predictors) for group in groups for cell in MAP.cells(study)]
    jobs = [
        (task.table, task.target, learner)
        for task in tasks
        for learner in (PUBLISHED_FOR_NUMBERS if task.target.is_numeric else PUBLISHED)
    ]
    seconds, megabytes = apart(_timed, "stulong.db", MAP)
    name = f"Association map, {len(tasks)} cells"
    yield Result(name, seconds, "Weka", sum(each.seconds for each in weka.cross_validate(jobs)), 10, megabytes)
    yield Result(name, seconds, "scikit-learn", best_time(lambda: list(map(_nearest_in_sklearn, jobs)), 1), 2)


def _wide_table() -> Iterator[Result]:
    """Forty numbers and twenty categories, a twentieth missing, and a class that depends noisily on a few."""
    random = np.random.default_rng(0)
    values = np.hstack([random.normal(size=(1400, 40)).round(2), random.integers(0, 4, (1400, 20))])
    risk = values[:, 0] + values[:, 1] * values[:, 2] + (values[:, 40] == 1) + random.normal(size=1400)
    values[random.random(values.shape) < 0.05] = np.nan
    names, target = [f"x{i}" for i in range(60)], Target((risk > 1).astype(np.int64), ["no", "yes"])
    table = Table(values, names, [[]] * 40 + [list("abcd")] * 20, [False] * 60)
    # Weka's ID3 takes only categories, so both sides get them.
    codes, sizes = binned(values, table.categories, bin_edges(table, 4))
    nominal = Table(codes, names, [list(map(str, range(size))) for size in sizes], table.ordered)
    jobs = [(nominal if learner == "id3" else table, target, learner) for learner in weka.CLASSIFIERS]
    # The quick learners run three times, so that Java has compiled them too.
    quick = [job for job in jobs if job[2] != "mlp"]
    outcomes = weka.cross_validate(quick + quick + jobs)[-len(jobs) :]
    for (data, _, learner), peer in zip(jobs, outcomes, strict=True):
        seconds = best_time(partial(out_of_fold, make_learner(learner), data, target, assign_folds(target)))
        yield Result(f"{LABELS[learner]}, 3 folds of 1,400 × 60", seconds, "Weka", peer.seconds, 1)


def _many_rows() -> Iterator[Result]:
    for learner in ("naive_bayes", "c45", "boosting"):
        question = {"kind": "classifiers", "target": "HeartDiseaseorAttack", "learners": learner}
        seconds, megabytes = apart(_timed, "brfss-2015.csv.zip", question)
        yield Result(f"{LABELS[learner]}, 3 folds of 253,680 rows", seconds, megabytes=megabytes)


def _timed(file: str, question: AssociationMap | dict) -> tuple[float, float]:
    study = analytics.open_study(real_data(file))
    for learners, y in ((PUBLISHED, list("aaaaaabbbbbb")), (PUBLISHED_FOR_NUMBERS, np.arange(12.0))):
        for learner in learners:
            make_learner(learner).fit(np.arange(12.0)[:, None], y).predict([[0.0]])
    start = time.perf_counter()
    analytics.ask(study, question, cache=False)
    return time.perf_counter() - start, peak_megabytes()


def _nearest_in_sklearn(job: Job) -> np.ndarray:
    """CART stands in for C4.5, and a shallow CART for Ridor. The perceptron keeps its quicker batches and stopping."""
    table, target, learner = job
    hidden = (max(int(np.maximum(table.sizes, 1).sum() + len(target.classes)) // 2, 1),)
    network = {"activation": "logistic", "solver": "sgd", "learning_rate_init": 0.3, "momentum": 0.2, "max_iter": 500}
    classifiers = {
        "naive_bayes": naive_bayes.GaussianNB(),
        "mlp": neural_network.MLPClassifier(hidden, **network),
        "svm": svm.SVC(kernel="linear"),
        "knn": neighbors.KNeighborsClassifier(1),
        "c45": tree.DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2),
        "ridor": tree.DecisionTreeClassifier(max_depth=3),
    }
    regressors = {
        "mlp": neural_network.MLPRegressor(hidden_layer_sizes=hidden, **network),
        "svm": svm.SVR(kernel="linear", epsilon=0.001),
        "knn": neighbors.KNeighborsRegressor(1),
    }
    encode = compose.make_column_transformer(
        (preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False), table.sizes > 0),
        remainder=pipeline.make_pipeline(impute.SimpleImputer(), preprocessing.MinMaxScaler()),
    )
    model = pipeline.make_pipeline(encode, (regressors if target.is_numeric else classifiers)[learner])
    y = preprocessing.minmax_scale(target.values) if target.is_numeric else target.values
    with warnings.catch_warnings(action="ignore"):
        return cross_val_predict(model, table.values, y, cv=PredefinedSplit(assign_folds(target)))


if __name__ == "__main__":
    show(run())
