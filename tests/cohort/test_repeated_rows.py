"""Copies of a person's row add no evidence to any test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analytics

RANDOM = np.random.default_rng(0)
PEOPLE = pd.DataFrame(
    {"id": np.arange(80) + 1000, "x": RANDOM.normal(size=80), "z": RANDOM.normal(size=80), "ill": ["no", "yes"] * 40}
)
ROUNDS = pd.concat([PEOPLE.assign(round=name) for name in "abc"], ignore_index=True)
ILL, WELL = (PEOPLE["x"][PEOPLE["ill"] == each] for each in ("yes", "no"))
WELCH = stats.ttest_ind(ILL, WELL, equal_var=False).pvalue


@pytest.mark.parametrize("where", [(), 'round != "a"'])
@pytest.mark.parametrize(
    ("question", "table", "p"),
    [
        ({"kind": "baseline", "variables": "x", "compare": "ill"}, "differences", WELCH),
        ({"kind": "welch", "variable": "x", "split": 'ill == "yes"'}, "test", WELCH),
        ({"kind": "discovery", "outcome": "x", "splits": {1: 'ill == "yes"'}}, "nodes", WELCH),
        ({"kind": "paired", "first": "x", "second": "z"}, "tests", stats.ttest_rel(PEOPLE["x"], PEOPLE["z"]).pvalue),
    ],
)
def test_a_person_is_tested_once(question, table, p, where):
    answer = analytics.ask(analytics.open_study(ROUNDS), question, where=where, cache=False)
    assert answer.tables[table]["p"][0] == pytest.approx(p)
