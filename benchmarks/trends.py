"""Window features against pandas' grouped rolling windows, and the whole window-length table.

Both sides start from the same table of visits, skip missing values, and give the five aggregates of every window of
five examinations; the results are checked to agree. The peer takes grouped rolling means of t, y, t², ty and y²,
and combines them. Times are the best of several warm runs, except that the peer runs once on a million visits.
The other two sizes show how our time grows. Peak memory is that of a fresh process, data and libraries included.
Needs stulong.db in COHORTLENS_TEST_DATA.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from analytics import ask, open_study
from analytics.trends.windows import Series, sliding
from benchmarks.harness import Result, apart, best_time, peak_megabytes, real_data, show

LENGTH = 5
PEER = "pandas, grouped rolling"


def ours(visits: pd.DataFrame) -> np.ndarray:
    return sliding(Series(*(visits[column].to_numpy() for column in ("patient", "time", "value"))), LENGTH).aggregates


def by_pandas(visits: pd.DataFrame) -> np.ndarray:
    known = visits.dropna()
    t, y = known["time"], known["value"]
    products = pd.DataFrame({"t": t, "y": y, "tt": t * t, "ty": t * y, "yy": y * y})
    means = products.groupby(known["patient"], sort=False).rolling(LENGTH).mean().dropna()
    t, y, tt, ty, yy = means.to_numpy().T
    tt, ty, yy = tt - t * t, ty - t * y, yy - y * y
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.array([y, np.sqrt(yy * LENGTH / (LENGTH - 1)), ty / tt, y - t * ty / tt, ty / np.sqrt(tt * yy)])


def random_visits(count: int) -> pd.DataFrame:
    """Ten visits a patient on average, about a year apart, with one value in twenty missing."""
    random = np.random.default_rng(0)
    patient = np.sort(random.integers(0, count // 10, count))
    time = pd.Series(random.uniform(0.5, 1.5, count)).groupby(patient).cumsum()
    value = np.where(random.random(count) < 0.05, np.nan, random.normal(135, 18, count))
    return pd.DataFrame({"patient": patient, "time": time, "value": value})


def time_and_memory(count: int) -> tuple[float, float]:
    visits = random_visits(count)
    ours(visits)  # loads the kernel
    return best_time(lambda: ours(visits), repeats=10), peak_megabytes()


def peer_time(visits: pd.DataFrame) -> float:
    results: list[np.ndarray] = []
    seconds = best_time(lambda: results.append(by_pandas(visits)))
    mine = ours(visits)
    varying = mine[1] > 0  # where a series is flat, pandas' running sums leave noise
    np.testing.assert_allclose(mine[:, varying], results[0][:, varying], rtol=1e-5, atol=1e-5)
    return seconds


def run() -> Iterator[Result]:
    stulong = open_study(real_data("stulong.db"))
    systolic = stulong.examinations[["patient", "time", "systolic"]].rename(columns={"systolic": "value"})
    peer_seconds = peer_time(systolic)
    yield Result("Five window aggregates, STULONG", best_time(lambda: ours(systolic)), PEER, peer_seconds, 10)
    for count in (250_000, 1_000_000, 4_000_000):
        seconds, megabytes = apart(time_and_memory, count)
        result = Result(f"Five window aggregates, {count:,} visits", seconds, megabytes=megabytes)
        if count == 1_000_000:
            result = replace(result, peer=PEER, peer_seconds=peer_time(random_visits(count)), target=10)
        yield result
    table = best_time(lambda: ask(stulong, {"kind": "trends"}, cache=False))
    yield Result("The window-length table, STULONG, 36 cells (aim: under 1 s)", table)


if __name__ == "__main__":
    show(run())
