"""Weka's ARFF, whose header declares each attribute's kind and categories."""

from pathlib import Path

import pandas as pd

from analytics.study.importing.description import Column
from analytics.study.importing.limits import check_shape
from analytics.study.importing.names import names_identifier
from analytics.study.importing.table import Table, column_names


def read_arff(path: Path, encoding: str) -> Table:
    import arff

    with path.open(encoding=encoding) as file:
        content = arff.load((line.removeprefix("\ufeff") for line in file), return_type=arff.DENSE_GEN)
        names = column_names(path.name, (name for name, _ in content["attributes"]))
        rows = []
        for row in content["data"]:
            rows.append(row)
            check_shape(path.name, len(rows), len(names))
    declared = {
        name: Column(kind="nominal", categories=tuple(kind)) if isinstance(kind, list) else Column(kind="numeric")
        for name, (_, kind) in zip(names, content["attributes"], strict=True)
        if kind != "STRING" and not names_identifier(name)
    }
    return Table.of(path.name, pd.DataFrame(rows, columns=names), declared=declared)
