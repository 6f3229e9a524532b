"""A Study in a folder: its description as JSON, and its tables as Arrow files, which are read without decoding."""

import json
import os
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.errors import UserError
from analytics.study.about import About, Group
from analytics.study.event import Event
from analytics.study.study import Study
from analytics.study.variable import Variable

FORMAT = 1


def write_study(study: Study, folder: Path, *, lasting: bool = False) -> None:
    """`lasting` waits until the files would survive a power cut."""
    folder.mkdir(parents=True, exist_ok=True)
    index = study.patients.index
    numbered = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    parts = ((name, part) for name in study.events for part in ("time", "status"))
    persons = {} if study.persons is None else {"person": study.persons}
    tables = {
        "identifiers": ({} if numbered else {"id": pa.array(index)}) | persons,
        "patients": _plain(study.patients),
        "visits": _plain(study.visits),
        "events": {f"{part} {name}": getattr(study.events[name], part) for name, part in parts},
    }
    with ThreadPoolExecutor() as pool:
        writes = [pool.submit(_write, folder / f"{name}.arrow", columns, lasting) for name, columns in tables.items()]
        description = {"format": FORMAT, "fingerprint": study.fingerprint, "id": index.name, **study.description()}
        with _writing(folder / "study.json", lasting) as file:
            file.write(json.dumps(description, indent=1).encode())
        for write in writes:
            write.result()


def _write(path: Path, columns: Mapping[str, np.ndarray], lasting: bool) -> None:
    table = pa.table(columns)
    with _writing(path, lasting) as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


@contextmanager
def _writing(path: Path, lasting: bool) -> Iterator[pa.OSFile]:
    with pa.OSFile(str(path), "wb") as file:
        yield file
        if lasting:
            os.fsync(file.fileno())


def read_study(folder: Path) -> Study:
    description = json.loads((folder / "study.json").read_text(encoding="utf-8"))
    if description["format"] > FORMAT:
        raise UserError(f"The study in {folder} was stored by a newer CohortLens. Upgrade to open it.")
    variables = {each["name"]: Variable(**each) for each in description["variables"]}
    measurements = {each["name"]: Variable(**each) for each in description["measurements"]}
    patients, follow_up = _frame(folder / "patients.arrow", variables), _read(folder / "events.arrow")
    if "id" in (identifiers := _read(folder / "identifiers.arrow")):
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
        persons=identifiers["person"].to_numpy() if "person" in identifiers else None,
    )
    # Hashing the data again would take longer than reading it.
    vars(study)["fingerprint"] = description["fingerprint"]
    return study


def _plain(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Categories as their codes, since the catalogue holds their names."""
    return {name: each.array.codes if each.dtype == "category" else each.to_numpy() for name, each in table.items()}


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
