import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from analytics import ask
from analytics.stats.adjusted import adjusted_difference


def compared(study, group="All", **fields):
    answer = ask(study, {"kind": "before_event", **fields}, group, cache=False)
    return answer.tables["comparison"].set_index(["variable", "measure"]), answer.headline


def test_the_difference_is_that_of_weighted_least_squares():
    random = np.random.default_rng(0)
    case, age, weight = np.arange(80) < 25, random.uniform(40, 70, 80), random.exponential(size=80)
    value = random.normal(case + age / 10)
    fit = sm.WLS(value, np.column_stack([case, np.ones(80), age]), weight).fit()
    ours, error = adjusted_difference(value, case, age, weight), fit.HC3_se[0]
    assert ours["difference"] == pytest.approx(fit.params[0])
    assert ours["high"] - ours["difference"] == pytest.approx(2.0639 * error, rel=1e-4)  # t with 24 degrees


def test_every_matched_window_counts_as_if_it_were_cut_out(study_of):
    random = np.random.default_rng(0)
    until, case = random.uniform(3, 12, 60), np.arange(60) < 20
    patient, time = np.nonzero(np.arange(12) < until[:, None])
    visits = pd.DataFrame({"patient": patient, "time": time, "x": random.normal(time**2)})
    study = study_of(until, case, visits.to_dict("list"), age=[50.0] * 60)
    windows = []
    for onset in until[case]:
        matched = np.flatnonzero(~case & (until >= onset))
        before = visits[visits["patient"].isin(matched) & (onset - visits["time"]).between(1, 5, "right")]
        for _, own in before.groupby("patient"):
            slope = np.polyfit(own["time"], own["x"], 1)[0] if len(own) > 1 else 0
            windows.append((1 / len(matched), own["x"].mean(), slope, len(own) * own["time"].var(ddof=0)))
    weight, level, slope, spread = np.array(windows).T
    others = compared(study, years=5, lag=12)[0].loc["x", "others_mean"]
    assert others["level"] == pytest.approx(np.average(level, weights=weight))
    assert others["change"] == pytest.approx(np.average(slope, weights=weight * spread))


def test_a_planted_slope_holds_and_is_said_plainly(cohort_of):
    table, headline = compared(cohort_of(0, measurements=2, slope_effect=0.8))
    assert table.loc[("x0", "change"), "evidence"] == "holds"
    assert table.loc[("x1", "change"), "evidence"] != "holds"
    assert headline.startswith("There is clear evidence that X0 rose more")


@pytest.mark.parametrize("slope_by_age", [0, 0.1])
def test_neither_chance_nor_age_makes_a_finding(cohort_of, slope_by_age):
    studies = (cohort_of(seed, 200, measurements=4, slope_by_age=slope_by_age) for seed in range(15))
    p = pd.concat(compared(study)[0].xs("change", level="measure")["p"] for study in studies)
    assert (p < 0.05).mean() < 0.12
    assert 0.35 < p.mean() < 0.65


def test_a_higher_level_is_not_taken_for_a_rise(study_of):
    random = np.random.default_rng(0)
    level = random.normal(size=500)
    onset = random.exponential(20 / np.exp(level))
    patient, time = np.nonzero(np.arange(16) < onset[:, None])
    visits = {"patient": patient, "time": time, "x": random.normal(5 * level[patient] + time)}
    table, _ = compared(study_of(np.minimum(onset, 15), onset <= 15, visits, age=[50.0] * 500))
    assert table.loc["x", "evidence"].to_dict() == {"change": "no clear sign", "level": "holds"}


def test_pressure_in_the_risk_group_was_higher_and_no_steeper_rise_is_shown(stulong):
    table, headline = compared(stulong, "RG")
    assert table.loc["systolic", "evidence"].to_dict() == {"change": "no clear sign", "level": "holds"}
    assert headline.startswith("There is no clear sign that systolic pressure rose more")
    # From statsmodels, on windows cut out of the raw tables one by one. The unadjusted gap in level is 5.8.
    assert table.loc["systolic", "difference"].tolist() == pytest.approx([0.123013, 4.828015], abs=1e-6)
    assert "At the same age, its average level was 4.8 mmHg higher" in headline


def test_the_published_alignment_gets_no_verdict(simulated):
    assert "comparison" not in ask(simulated, {"kind": "before_event", "align": "last"}, cache=False).tables
