"""Reads a user's own files into a Study."""

import pandas as pd

from analytics.study import About, Study, Variable


def from_frame(frame: pd.DataFrame, title: str = "Table") -> Study:
    columns, variables = {}, {}
    for name, column in frame.reset_index(drop=True).items():
        name = str(name)
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > 2:
            columns[name], variables[name] = column.astype(float), Variable(name=name, label=name, kind="numeric")
        else:
            columns[name] = column.astype("category").cat.rename_categories(lambda each: str(each).removesuffix(".0"))
            categories = tuple(columns[name].cat.categories)
            variables[name] = Variable(name=name, label=name, kind="nominal", categories=categories)
    return Study(About(title=title), pd.DataFrame(columns), variables)
