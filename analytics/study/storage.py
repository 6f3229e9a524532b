"""A Study in a folder: its description as JSON, and its tables as Arrow files, which are read without decoding."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.errors import UserError
from analytics.study.about import About, Group
from analytics.study.event import Event
from analytics.study.study import Study
from analytics.study.variable import Variable

FORMAT = 1


def write_study(study: Study, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    index = study.patients.index
    numbered = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    _write(folder / "identifiers.arrow", {} if numbered else {"id": pa.array(index)})
    _write(folder / "patients.arrow", _plain(study.patients))
    _write(folder / "visits.arrow", _plain(study.visits))
    parts = {
        f"{part} {name}": getattr(each, part) for name, each in study.events.items() for part in ("time", "status")
    }
    _write(folder / "events.arrow", parts)
    description = {"format": FORMAT, "fingerprint": study.fingerprint, "id": index.name, **study.description()}
    (folder / "study.json").write_text(json.dumps(description, indent=1), encoding="utf-8")


def flush(folder: Path) -> None:
    """Waits until a written study would survive a power cut."""
    for path in folder.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def read_study(folder: Path) -> Study:
    description = json.loads((folder / "study.json").read_text(encoding="utf-8"))
    if description["format"] > FORMAT:
        raise UserError(f"The study in {folder} was stored by a newer CohortLens. Upgrade to open it.")
    variables = {each["name"]: Variable(**each) for each in description["variables"]}
    measurements = {each["name"]: Variable(**each) for each in description["measurements"]}
    patients, follow_up = _frame(folder / "patients.arrow", variables), _read(folder / "events.arrow")
    if identifiers := _read(folder / "identifiers.arrow"):
        patients.index = pd.Index(identifiers["id"].to_pandas())
    patients.index.name = description["id"]
    study = Study(
        about=About(**description["about"]),
        patients=patients,
        variables=variables,
        visits=_frame(folder / "visits.arrow", measurements),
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
    # Hashing the data again would take longer than reading it.
    vars(study)["fingerprint"] = description["fingerprint"]
    return study


def _plain(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Categories as their codes, since the catalogue holds their names."""
    return {name: each.array.codes if each.dtype == "category" else each.to_numpy() for name, each in table.items()}


def _write(path: Path, columns: Mapping[str, Any]) -> None:
    table = pa.table(dict(columns))
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def _read(path: Path) -> dict[str, pa.ChunkedArray]:
    with pa.OSFile(str(path)) as file:
        table = pa.ipc.open_file(file).read_all()
    return dict(zip(table.column_names, table.columns, strict=True))


def _frame(path: Path, catalogue: Mapping[str, Variable]) -> pd.DataFrame:
    columns = {name: column.to_numpy() for name, column in _read(path).items()}
    for name, variable in catalogue.items():
        if not variable.is_numeric:
            columns[name] = pd.Categorical.from_codes(columns[name], variable.categories, variable.kind == "ordinal")
    return pd.DataFrame(columns, copy=False)
