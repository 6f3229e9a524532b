import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from analytics.stats import differences
from analytics.stats.intervals import mean_interval, wilson
from analytics.stats.multiplicity import holm
from analytics.stats.pearson import pearson


@given(st.integers(0, 30), st.integers(1, 30))
def test_wilson(yes, no):
    expected = stats.binomtest(yes, yes + no).proportion_ci(method="wilson")
    assert wilson(yes, yes + no) == pytest.approx(tuple(expected), abs=1e-12)


@given(st.lists(st.integers(0, 9), min_size=12, max_size=12))
def test_pearson_passes_over_empty_rows_and_columns(cells):
    tables = np.reshape(cells, (2, 2, 3))
    for table, statistic, p in zip(tables, *pearson(tables), strict=True):
        used = table[table.any(axis=1)][:, table.any(axis=0)]
        expected = stats.chi2_contingency(used, correction=False)[:2] if min(used.shape) > 1 else (0, np.nan)
        assert (statistic, p) == pytest.approx(expected, abs=1e-9, nan_ok=True)


def test_wilsons_interval_holds_none_and_all():
    n = np.arange(1, 1000)
    assert (wilson(0, n)[0] == 0).all() and (wilson(n, n)[1] == 1).all()


def test_mean_interval():
    sample = np.array([1.0, 4, 5, 9])
    expected = stats.ttest_1samp(sample, 0).confidence_interval()
    assert mean_interval(sample.mean(), sample.std(ddof=1), 4) == pytest.approx(tuple(expected))


def test_holm_ignores_tests_that_were_not_made():
    p = np.random.default_rng(0).random(12) ** 4
    adjusted = holm([np.nan, *p])
    assert np.isnan(adjusted[0])
    np.testing.assert_allclose(adjusted[1:], multipletests(p, method="holm")[1])


def test_two_categories_give_the_textbook_standardised_difference():
    expected = 0.2 / np.sqrt((0.3 * 0.7 + 0.1 * 0.9) / 2)
    assert differences.standardised_shares(np.array([[30, 70], [5, 45]])) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("counts", "name"),
    [
        ([[20, 30], [25, 25]], "chi-squared"),
        ([[1, 9], [6, 2]], "Fisher's exact"),
        ([[1, 2, 9], [5, 3, 1]], "Monte Carlo"),
    ],
)
def test_sparse_counts_avoid_chi_squared(counts, name):
    assert differences.by_counts(np.array(counts)).name == name
