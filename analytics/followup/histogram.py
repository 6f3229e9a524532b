"""Counts in bins that several samples share."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analytics.cohort.distributions import ranges
from analytics.study import Condition


def histogram(samples: Mapping[str, pd.Series], filters: Sequence[Condition | None]) -> pd.DataFrame:
    """Of known values. Given the filter that selects a sample, `condition` selects the patients of each of its bars."""
    bins = list(ranges(pd.concat(samples.values())))
    return pd.DataFrame(
        {
            "sample": name,
            "bar": bar,
            "position": position,
            "count": (count := int(inside.holds(values.to_frame(str(values.name))).sum())),
            "share": count / len(values),
            "condition": "" if selects is None else str(selects & inside),
        }
        for (name, values), selects in zip(samples.items(), filters, strict=True)
        for position, bar, inside in bins
    )
