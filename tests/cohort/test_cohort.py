from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from analytics import Condition, NotEnoughData, Subgroup, ask, open_study
from analytics.study import CENSORED, COMPETING, HAPPENED, Event


def test_baseline_against_everyone_else(simulated):
    answer = ask(simulated, {"kind": "baseline", "variables": ["bmi", "marital_status"]}, where="cholesterol >= 240")
    patients = simulated.patients
    inside, outside = patients[patients["cholesterol"] >= 240], patients[patients["cholesterol"] < 240]
    one, other = inside["bmi"].dropna(), outside["bmi"].dropna()
    row = answer.tables["baseline"].iloc[0]
    assert answer.facts["sets"] == {"Subgroup": len(inside), "Everyone else": len(outside)}
    assert (row["known"], row["missing"], row["mean"]) == (len(one), len(inside) - len(one), pytest.approx(one.mean()))
    assert row["p"] == pytest.approx(stats.ttest_ind(one, other, equal_var=False).pvalue)
    size = abs(one.mean() - other.mean()) / np.sqrt((one.var() + other.var()) / 2)
    assert row["standardised_difference"] == pytest.approx(size)
    assert f"Not compared: {patients['cholesterol'].isna().sum()} men" in answer.headline


def test_baseline_marks_what_defines_the_groups(simulated):
    table = ask(simulated, {"kind": "baseline"}).tables["differences"].set_index("variable")
    assert table.loc[["cholesterol", "smoking"], "defines_the_sets"].all()
    assert not table.loc[["age", "education"], "defines_the_sets"].any()


def test_every_bar_leads_to_exactly_the_patients_it_counts(simulated):
    table = ask(simulated, {"kind": "distributions"}, "PG").tables["distributions"].query("set == 'PG'")
    patients = Subgroup(group="PG").select(simulated).patients
    assert [Condition.parse(text).holds(patients).sum() for text in table["condition"]] == list(table["count"])
    totals = table.groupby("variable")["count"].sum()
    assert totals.to_dict() == patients[totals.index].count().to_dict()


@pytest.mark.parametrize("values", [[1e-9, 2e-9, 7e-9] * 9, [0.5] * 300 + [-1e9, 1e9], [0.1, 0.2, 0.3, 0.7, None]])
def test_awkward_numbers_are_all_counted(values):
    table = ask(open_study(pd.DataFrame({"x": values})), {"kind": "distributions"}).tables["distributions"]
    assert table["count"].sum() == pd.Series(values).count()


def test_event_curves_equal_statsmodels(simulated):
    answer = ask(simulated, {"kind": "survival", "event": "cvd", "horizon": 12}, "RG")
    cvd, inside = simulated.events["cvd"], Subgroup(group="RG").members(simulated)
    followed, happened = cvd.time > 0, cvd.status == 1
    peer = SurvfuncRight(cvd.time[followed & inside], happened[followed & inside])
    assert answer.tables["sets"]["risk"][0] == pytest.approx(1 - peer.surv_prob[peer.surv_times <= 12][-1])
    expected = survdiff(cvd.time[followed], happened[followed], inside[followed])[1]
    assert answer.facts["logrank_p"] == pytest.approx(expected)
    at_risk = answer.tables["at_risk"].set_index(["set", "years"])["at_risk"]
    assert at_risk["RG", 10] == np.sum(inside & (cvd.time >= 10))


def test_no_risk_is_quoted_beyond_follow_up(simulated):
    answer = ask(simulated, {"kind": "survival", "event": "death", "horizon": 40})
    assert answer.tables["sets"]["risk"].isna().all()
    assert "Nobody was followed for 40 years" in answer.headline


def test_a_table_without_events_says_so():
    with pytest.raises(NotEnoughData, match="no events"):
        ask(open_study(pd.DataFrame({"x": [1.5, 2.5, 4]})), {"kind": "survival"})


def test_a_study_without_groups_is_shown_by_its_outcome():
    table = pd.DataFrame({"age": np.arange(40.0, 80), "outcome": ["no"] * 30 + ["yes"] * 10})
    answer = ask(open_study(table), {"kind": "baseline", "variables": "age"}, cache=False)
    assert answer.facts["sets"] == {"outcome: no": 30, "outcome: yes": 10}
    assert list(answer.tables["baseline"]["mean"]) == [54.5, 74.5]


def test_a_short_study_is_not_split_into_its_cases_and_its_dead():
    """Nobody is followed for ten years, so only those who died first are known to be spared that long."""
    years, status = np.repeat([2.0, 3.0, 6.0], [10, 5, 45]), np.repeat([HAPPENED, COMPETING, CENSORED], [10, 5, 45])
    study = open_study(pd.DataFrame({"age": np.arange(30.0, 90)}))
    study = replace(study, events={"cvd": Event("cvd", "CVD", years, status)})
    sets = ask(study, {"kind": "baseline"}, cache=False).facts["sets"]
    assert sets == {"CVD within 5 years: no": 50, "CVD within 5 years: yes": 10}


@pytest.mark.parametrize(("group", "warned"), [("All", False), ("RG", False), ("NG", True)])
def test_sets_from_outside_the_chosen_group_get_a_warning(simulated, group, warned):
    answer = ask(simulated, {"kind": "survival", "compare": "arms"}, group, cache=False)
    assert any(f"although {group} is chosen" in note.text for note in answer.notes) == warned


def test_a_whole_number_stands_under_its_own_bar():
    study = open_study(pd.DataFrame({"age": np.repeat(np.arange(40.0, 52), 3), "outcome": ["no", "yes"] * 18}))
    bars = ask(study, {"kind": "distributions", "variables": "age"}, cache=False).tables["distributions"]
    assert bars[["bar", "position", "count"]].to_numpy().tolist() == [[str(age), age, 3] for age in range(40, 52)]
