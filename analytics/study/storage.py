"""A Study in a folder: its description as JSON and its tables as Parquet."""

import json
from pathlib import Path

import pandas as pd

from analytics.errors import UserError
from analytics.study.about import About, Group
from analytics.study.event import Event
from analytics.study.study import Study
from analytics.study.variable import Variable

FORMAT = 1


def write_study(study: Study, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    study.patients.to_parquet(folder / "patients.parquet")
    study.visits.to_parquet(folder / "visits.parquet")
    follow_up = {
        f"{part} {name}": getattr(event, part) for name, event in study.events.items() for part in ("time", "status")
    }
    pd.DataFrame(follow_up).to_parquet(folder / "events.parquet")
    description = {"format": FORMAT, "fingerprint": study.fingerprint, **study.description()}
    (folder / "study.json").write_text(json.dumps(description, indent=1), encoding="utf-8")


def read_study(folder: Path) -> Study:
    description = json.loads((folder / "study.json").read_text(encoding="utf-8"))
    if description["format"] > FORMAT:
        raise UserError(f"The study in {folder} was stored by a newer CohortLens. Upgrade to open it.")
    variables = {each["name"]: Variable(**each) for each in description["variables"]}
    measurements = {each["name"]: Variable(**each) for each in description["measurements"]}
    follow_up = pd.read_parquet(folder / "events.parquet")
    return Study(
        about=About(**description["about"]),
        patients=_read_table(folder / "patients.parquet", variables),
        variables=variables,
        visits=_read_table(folder / "visits.parquet", measurements),
        measurements=measurements,
        events={
            each["name"]: Event(
                time=follow_up[f"time {each['name']}"].to_numpy(),
                status=follow_up[f"status {each['name']}"].to_numpy(),
                **each,
            )
            for each in description["events"]
        },
        groups={each["name"]: Group(**each) for each in description["groups"]},
    )


def _read_table(path: Path, catalogue: dict[str, Variable]) -> pd.DataFrame:
    table = pd.read_parquet(path)
    # Parquet forgets the categories of a column that has no values.
    for name, variable in catalogue.items():
        if not variable.is_numeric:
            ordered = variable.kind == "ordinal"
            table[name] = table[name].astype("category").cat.set_categories(variable.categories, ordered=ordered)
    return table
