import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight, survdiff

from analytics.stats.survival import RiskTable, risk_interval

seeds = st.integers(0, 10_000)


def follow_up(seed, outcomes):
    random = np.random.default_rng(seed)
    years, status = random.integers(1, 15, 90).astype(float), random.integers(0, outcomes, 90)
    years[:3], status[:3] = 20, 0  # statsmodels' variance is undefined once nobody is left
    return years, status, np.arange(90) % 3 == np.arange(3)[:, None]


@given(seeds)
def test_without_competition_risk_is_kaplan_meier_with_greenwoods_variance(seed):
    years, status, sets = follow_up(seed, 2)
    peer = SurvfuncRight(years[sets[1]], status[sets[1]])
    risk, variance = RiskTable.of(years, status, sets).incidence(peer.surv_times)
    np.testing.assert_allclose(risk[1], 1 - peer.surv_prob)
    np.testing.assert_allclose(np.sqrt(variance[1]), peer.surv_prob_se)


@given(seeds)
def test_with_competition_risk_is_aalen_johansen(seed):
    years, status, sets = follow_up(seed, 3)
    peer = CumIncidenceRight(years[sets[0]], status[sets[0]])
    risk, variance = RiskTable.of(years, status, sets).incidence(peer.times)
    np.testing.assert_allclose(risk[0], peer.cinc[0], atol=1e-12)
    np.testing.assert_allclose(np.sqrt(variance[0]), peer.cinc_se[0], atol=1e-7)


@given(seeds)
def test_logrank(seed):
    years, status, sets = follow_up(seed, 3)
    counts = RiskTable.of(years, status, sets)
    assert counts.logrank() == pytest.approx(survdiff(years, status == 1, sets.argmax(axis=0))[1])
    z = counts.logrank_z(RiskTable.of(years, status, ~sets))
    assert z[0] ** 2 == pytest.approx(survdiff(years, status == 1, sets[0])[0], abs=1e-9)


def test_the_interval_equals_rs_log_log_interval():
    # summary(survfit(Surv(1:8, c(1, 0, 1, 1, 0, 1, 0, 0)) ~ 1, conf.type = "log-log"), times = 4)
    counts = RiskTable.of(np.arange(1.0, 9), np.array([1, 0, 1, 1, 0, 1, 0, 0]), np.ones((1, 8), bool))
    low, high = risk_interval(*counts.incidence(4))
    assert (1 - high[0], 1 - low[0]) == pytest.approx((0.1801889, 0.8440687), abs=1e-6)


def test_with_no_events_nothing_is_claimed():
    counts = RiskTable.of(np.ones(4), np.zeros(4), np.eye(4, dtype=bool))
    assert np.isnan(counts.logrank())
    assert np.isnan(risk_interval(*counts.incidence(1))).all()
