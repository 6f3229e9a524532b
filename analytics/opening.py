"""Finds the study that a name, a path or a table stands for."""

from pathlib import Path

import pandas as pd

from analytics.study import Study
from analytics.study.importing import from_frame
from analytics.study.stulong import read_stulong, stulong_tables


def open_study(source: str | Path | pd.DataFrame | Study = "simulated") -> Study:
    if isinstance(source, Study):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if source == "simulated":
        from analytics.study.simulated import simulated_study

        return simulated_study()
    if tables := stulong_tables(Path(source)):
        return read_stulong(tables)
    return from_frame(pd.read_csv(source, na_values=["?", ""], keep_default_na=False), Path(source).stem)


def stored_studies() -> dict[str, str]:
    """The title of every stored and built-in study, by name."""
    return {"simulated": "Simulated cohort"}
