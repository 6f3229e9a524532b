"""Rule mining against pyfim and CleverMiner: `pip install pyfim cleverminer`.

Each side starts from the same DataFrame of categories, in a warm process, and must find the same number of rules at a
support of 1% and a confidence of 70%. Ours goes through `open_study` and `ask` with the cache off, and ends with the
finished table: words, intervals and p-values. The peers end with bare counts. pyfim's three algorithms are raced, and
the quickest counts; at a million rows only the winner at 100,000 runs. CleverMiner takes minutes, and runs once.
Peak memory is that of a whole fresh process, its DataFrame included.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

import analytics
from analytics.rules.quantifiers import fewest_patients
from benchmarks.harness import Result, apart, best_time, peak_megabytes, real_data, show
from benchmarks.rule_peers import PYFIM_ALGORITHMS, cedent, cleverminer_rules, pyfim_rules

SUPPORT, CONFIDENCE = 0.01, 0.7
AGAINST_PYFIM = {1400: 2, 100_000: 10, 1_000_000: 20}
AGAINST_CLEVERMINER = 100


@dataclass(frozen=True)
class Task:
    name: str
    frame: pd.DataFrame
    targets: list[str]
    length: int

    @property
    def title(self) -> str:
        return f"Rules, {self.name}, {len(self.frame):,} rows, length {self.length}"

    @property
    def predictors(self) -> list[str]:
        return [name for name in self.frame if name not in self.targets]

    @property
    def base(self) -> int:
        return fewest_patients(SUPPORT, len(self.frame))

    def ours(self, **more: object) -> pd.DataFrame:
        question = {"kind": "rules", "antecedent": self.predictors, "consequent": self.targets, "keep": "all"}
        question |= {"max_length": self.length, "min_support": SUPPORT, "min_confidence": CONFIDENCE, **more}
        return analytics.ask(analytics.open_study(self.frame), question, cache=False).tables["rules"]


def synthetic(rows: int, length: int) -> Task:
    """22 variables of two to four uneven categories, and three outcomes that each depend on four of them."""
    random = np.random.default_rng(0)
    shares = [random.dirichlet(np.full(2 + i % 3, 4)) for i in range(22)]
    codes = {f"x{i}": random.choice(len(each), rows, p=each).astype(np.int8) for i, each in enumerate(shares)}
    for j in range(3):
        score = sum(codes[f"x{i}"] - codes[f"x{i}"].mean() for i in range(4 * j, 4 * j + 4))
        codes[f"y{j}"] = (random.random(rows) < 1 / (1 + np.exp(-0.6 * score))).astype(np.int8)
    frame = pd.DataFrame({name: pd.Categorical.from_codes(c, list("abcd")[: c.max() + 1]) for name, c in codes.items()})
    return Task("synthetic", frame, ["y0", "y1", "y2"], length)


def real_tasks() -> Iterator[Task]:
    """pyfim knows no missing values, so they are a category here. Numbers are cut into thirds for every side."""
    stulong = analytics.open_study(real_data("stulong.db"))
    targets = ["hypertension_risk", "cholesterol_risk", "overweight_risk"]
    yield Task("STULONG", _categories(stulong.patients[[*list(stulong.variables)[:22], *targets]]), targets, 4)
    mushroom = pd.read_csv(real_data("mushroom.csv"))
    yield Task("mushroom", _categories(mushroom), ["edibility"], 4)
    brfss = pd.read_csv(real_data("brfss-2015.csv.zip"))
    yield Task("BRFSS", _categories(brfss), ["HeartDiseaseorAttack", "Stroke", "Diabetes"], 4)


def _categories(frame: pd.DataFrame) -> pd.DataFrame:
    def coded(column: pd.Series) -> pd.Categorical:
        many = pd.api.types.is_numeric_dtype(column) and column.nunique() > 6
        codes, values = pd.factorize(pd.qcut(column, 3, duplicates="drop") if many else column, use_na_sentinel=False)
        return pd.Categorical.from_codes(codes, [f"c{code}" for code in range(len(values))])

    return pd.DataFrame({name: coded(column) for name, column in frame.items()})


def against_pyfim(task: Task, algorithms: tuple[str, ...] = PYFIM_ALGORITHMS) -> Result:
    found, times = len(task.ours()), {}

    def theirs(algorithm: str) -> None:
        assert len(pyfim_rules(task.frame, task.targets, task.length, task.base, CONFIDENCE, algorithm)) == found

    for algorithm in algorithms:
        times[algorithm] = best_time(partial(theirs, algorithm), budget=1)
    best = min(times, key=times.__getitem__)
    target = AGAINST_PYFIM[min(AGAINST_PYFIM, key=lambda rows: abs(np.log(rows / len(task.frame))))]
    return Result(f"{task.title}: {found:,} rules", best_time(task.ours), f"pyfim {best}", times[best], target)


def against_cleverminer(task: Task, guha: bool) -> Result:
    """With `guha`: intervals and subsets of up to two categories, under a condition."""
    kinds, more, cedents = dict.fromkeys(task.predictors, ("subset", 1)), {}, {}
    if guha:
        *names, condition = task.predictors
        wide = [name for name in names if len(task.frame[name].cat.categories) > 2]
        kinds = dict.fromkeys(names, ("subset", 1)) | {
            name: (("seq", "subset")[i % 2], 2) for i, name in enumerate(wide)
        }
        coefficient = {"seq": "interval", "subset": "subset"}
        literals = {name: {"coefficient": coefficient[kind], "longest": most} for name, (kind, most) in kinds.items()}
        parts = {"condition": {"side": "condition", "variables": [condition], "min_length": 1}}
        more = {"antecedent": names, "literals": literals, "parts": parts}
        cedents = {"cond": cedent({condition: ("subset", 1)}, 1)}
    cedents |= {"ante": cedent(kinds, task.length), "succ": cedent(dict.fromkeys(task.targets, ("subset", 1)), 1)}
    found = len(task.ours(**more))

    def theirs() -> None:
        assert len(cleverminer_rules(task.frame, task.base, CONFIDENCE, **cedents)) == found

    title = f"{task.title}{', intervals and subsets with a condition' if guha else ''}: {found:,} rules"
    seconds = best_time(partial(task.ours, **more))
    return Result(title, seconds, "CleverMiner", best_time(theirs, repeats=1), AGAINST_CLEVERMINER)


def _memory(rows: int, length: int) -> float:
    synthetic(rows, length).ours()
    return peak_megabytes()


def pyfim_results() -> Iterator[Result]:
    for length in (3, 4):
        yield against_pyfim(synthetic(1400, length))
        yield (race := against_pyfim(synthetic(100_000, length)))
        megabytes = apart(_memory, 1_000_000, length)
        winner = race.peer.removeprefix("pyfim ")
        yield replace(against_pyfim(synthetic(1_000_000, length), (winner,)), megabytes=megabytes)
    yield from map(against_pyfim, real_tasks())


def cleverminer_results() -> Iterator[Result]:
    for rows in (1400, 100_000):
        yield against_cleverminer(synthetic(rows, 3), guha=False)
        yield against_cleverminer(synthetic(rows, 3), guha=True)
    yield against_cleverminer(synthetic(1400, 4), guha=False)


def run() -> Iterator[Result]:
    yield from pyfim_results()
    yield from cleverminer_results()


if __name__ == "__main__":
    show(run())
