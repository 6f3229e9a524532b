"""The six studies that every feature is timed on, each as a user would name it."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import pandas as pd

from analytics.study.simulated import simulated_tables
from benchmarks.harness import real_data


def show_by_study(heading: str, column_for: Callable[[str, Path], dict[str, str]]) -> None:
    """Prints a table with a column for each study. `column_for` gets the study's source and an empty folder."""
    with TemporaryDirectory() as scratch:
        columns = {
            name: column_for(source, Path(mkdtemp(dir=scratch))) for name, source in _sources(Path(scratch)).items()
        }
    print(f"| {heading} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label in next(iter(columns.values())):
        print(f"| {label} | {' | '.join(cells.get(label, '') for cells in columns.values())} |")


def _sources(folder: Path) -> dict[str, str]:
    """Writes into the folder those that are generated."""
    random = np.random.default_rng(0)

    def table(name: str, rows: int, columns: int, column: Callable[[int], object]) -> str:
        frame = pd.DataFrame({f"v{i}": column(rows) for i in range(columns)})
        frame.assign(outcome=random.choice(["no", "yes"], rows, p=[0.8, 0.2])).to_csv(folder / name, index=False)
        return str(folder / name)

    def sparse(rows: int) -> np.ndarray:
        return np.where(random.random(rows) < 0.1, random.normal(size=rows), np.nan)

    def categories(rows: int) -> np.ndarray:
        return np.char.add("c", random.integers(random.integers(2, 300), size=rows).astype(str))

    (tenfold := folder / "tenfold").mkdir()
    for name, frame in simulated_tables(scale=10).items():
        frame.to_csv(tenfold / f"{name}.csv", index=False)
    return {
        "STULONG": str(real_data("stulong.db")),
        "10 × STULONG": str(tenfold),
        "Olmsted": "olmsted",
        "Wide": table("wide.csv", 2_000, 400, lambda rows: random.normal(size=rows)),
        "Sparse": table("sparse.csv", 20_000, 40, sparse),
        "Many categories": table("categories.csv", 20_000, 12, categories),
    }
