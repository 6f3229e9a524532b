"""The opening question of every tab, for all patients, through Python: uncached, then from the cache.

Each study has a process and an empty workspace of its own, with kernels already compiled; the first
question to need a library pays for importing it. Ten times STULONG is
simulated. The last three are random tables that nothing was tuned to: wide (2,000 × 400 numbers), sparse (20,000 × 40,
nine in ten values missing) and many categories (20,000 × 12, up to 300 each). A dash means that the question does not
apply, or was declined with a sentence. Needs the examples extra.
"""

import os
import tempfile
from collections.abc import Callable

import numpy as np
import pandas as pd

from analytics import Study, Subgroup, UserError, open_study
from analytics.study.simulated import simulated_tables
from analytics.study.stulong import read_stulong
from benchmarks.harness import apart, peak_megabytes, real_data, timed
from components.pages import PAGES


def _random_table(rows: int, columns: int, column: Callable[[np.random.Generator, int], object]) -> Study:
    random = np.random.default_rng(0)
    table = pd.DataFrame({f"v{i}": column(random, rows) for i in range(columns)})
    return open_study(table.assign(outcome=random.choice(["no", "yes"], rows, p=[0.8, 0.2])))


STUDIES: dict[str, Callable[[], Study]] = {
    "STULONG": lambda: open_study(real_data("stulong.db")),
    "10 × STULONG": lambda: read_stulong(simulated_tables(scale=10)),
    "Olmsted": lambda: open_study("olmsted"),
    "Wide": lambda: _random_table(2_000, 400, lambda random, n: random.normal(size=n)),
    "Sparse": lambda: _random_table(
        20_000, 40, lambda random, n: np.where(random.random(n) < 0.1, random.normal(size=n), np.nan)
    ),
    "Many categories": lambda: _random_table(
        20_000, 12, lambda random, n: np.char.add("c", random.integers(random.integers(2, 300), size=n).astype(str))
    ),
}


def column_for(name: str) -> dict[str, str]:
    cells = {}
    with tempfile.TemporaryDirectory() as home:
        os.environ["COHORTLENS_HOME"] = home
        study = STUDIES[name]()
        panels = {
            panel: f"{page.title}: `{panel.question.kind}`"
            for page in PAGES
            for tab in page.tabs
            for panel in tab.panels
        }
        for panel, label in panels.items():
            try:
                asked = panel.asked(study, Subgroup())
                cells[label] = f"{timed(asked.answer)}, {timed(asked.answer)}"
            except UserError:
                cells[label] = "–"
    return cells | {"Peak memory": f"{peak_megabytes():,.0f} MB"}


def main() -> None:
    table = pd.DataFrame({name: apart(column_for, name) for name in STUDIES})
    print(f"| Question | {' | '.join(table.columns)} |\n|---|{'--:|' * len(table.columns)}")
    for label, cells in table.iterrows():
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
