"""An Answer as one zip file: JSON, an Arrow file for each table and a skops file for each model."""

import io
import json
import zipfile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.core import Answer, Note, Provenance
from analytics.workspace import estimators

FORMAT = 1


def encode(answer: Answer, key: str) -> bytes:
    """Raises TypeError for an answer that holds something other than flat tables, JSON and trusted models."""
    models = estimators.store(answer.models)
    manifest = {
        "format": FORMAT,
        "key": key,
        "headline": answer.headline,
        "notes": [note.model_dump() for note in answer.notes],
        "facts": answer.facts,
        "patient_level": answer.patient_level,
        "provenance": answer.provenance.model_dump(),
        "tables": {name: _mixed_columns(table) for name, table in answer.tables.items()},
        "models": {name: types for name, (_, types) in models.items()},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("answer.json", json.dumps(manifest, default=_plain))
        for number, table in enumerate(answer.tables.values()):
            archive.writestr(f"{number}.arrow", _table_bytes(table))
        for number, (model, _) in enumerate(models.values()):
            archive.writestr(f"{number}.skops", model)
    return content.getvalue()


def decode(content: bytes, key: str) -> Answer:
    """Every part is checked against its checksum, so damage raises and never changes a number."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        manifest = json.loads(archive.read("answer.json"))
        if (manifest["format"], manifest["key"]) != (FORMAT, key):
            raise ValueError("The file holds another answer.")
        tables = {
            name: _table(archive.read(f"{number}.arrow"), mixed)
            for number, (name, mixed) in enumerate(manifest["tables"].items())
        }
        models = {
            name: (archive.read(f"{number}.skops"), types)
            for number, (name, types) in enumerate(manifest["models"].items())
        }
    return Answer(
        tables=tables,
        headline=manifest["headline"],
        notes=tuple(Note(**note) for note in manifest["notes"]),
        facts=manifest["facts"],
        models=estimators.StoredModels(models),
        patient_level=tuple(manifest["patient_level"]),
        provenance=Provenance(**manifest["provenance"]),
    )


def _mixed_columns(table: pd.DataFrame) -> list[int]:
    """Arrow would force a column of Python objects into one type, so its cells travel as JSON."""
    return [position for position, dtype in enumerate(table.dtypes) if pd.api.types.is_object_dtype(dtype)]


def _table_bytes(table: pd.DataFrame) -> bytes:
    plain = table.copy(deep=False)
    for position in _mixed_columns(table):
        plain.isetitem(position, pd.array([json.dumps(x, default=_plain) for x in table.iloc[:, position]], "str"))
    try:
        arrow = pa.Table.from_pandas(plain, nthreads=1)
    except (ValueError, pa.ArrowException) as error:
        raise TypeError("A table can't be stored.") from error
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, arrow.schema) as writer:
        # One batch even when there are no rows, since the categories travel with it.
        writer.write_batch(pa.record_batch([column.combine_chunks() for column in arrow.columns], schema=arrow.schema))
    return sink.getvalue()


def _table(content: bytes, mixed: list[int]) -> pd.DataFrame:
    table = pa.ipc.open_stream(content).read_all().to_pandas(use_threads=False).copy()  # Arrow's arrays are read-only
    for position in mixed:
        cells = [json.loads(cell) for cell in table.iloc[:, position]]
        table.isetitem(position, pd.Series(cells, index=table.index, dtype=object))
    return table


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is pd.NA:
        return None
    raise TypeError(f"A value of type {type(value).__name__} can't be stored in an answer.")
