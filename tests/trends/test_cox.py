import numpy as np
import pandas as pd
import pytest

from analytics import NotEnoughData, UserError, ask


def trial():
    """Whole years, so that many events tie. The effect of `fading` wears off."""
    random = np.random.RandomState(7)
    age, fading, arm = random.normal(55, 8, 400), random.binomial(1, 0.5, 400), random.choice(3, 400, p=[0.5, 0.3, 0.2])
    onset = 12 * random.weibull(np.where(fading, 0.7, 1.5)) * np.exp(-0.04 * (age - 55) - 0.3 * arm)
    lost = random.uniform(2, 25, 400)
    variables = {"age": age, "fading": fading.astype(float), "arm": pd.Categorical.from_codes(arm, list("abc"))}
    return {"time": np.ceil(np.minimum(onset, lost)), "status": onset <= lost, **variables}


def cox(study, **fields):
    return ask(study, {"kind": "cox", **fields}, cache=False)


def cautions(answer):
    return " ".join(note.text for note in answer.notes if note.level == "caution")


def test_figures_equal_those_of_r(study_of):
    # From R's survival 3.5.3: fit <- coxph(Surv(time, status) ~ age + fading + arm); cox.zph(fit)
    answer = cox(study_of(**trial()), covariates=["age", "fading", "arm"])
    ratios = answer.tables["hazard_ratios"]
    assert ratios["coefficient"].tolist() == pytest.approx(
        [0.03176984, -0.0089430285, 0.27589452, 0.48795792], rel=1e-6
    )
    assert ratios["error"].tolist() == pytest.approx([0.0076005532, 0.12434627, 0.14115076, 0.1612073], rel=1e-6)
    assert answer.tables["proportional_hazards"]["p"].tolist() == pytest.approx(
        [0.19069596, 6.4583593e-12, 0.6114787, 8.6254633e-10], rel=1e-5
    )
    assert answer.facts["p_model"] == pytest.approx(5.105769e-05, rel=1e-5)
    assert ratios["contrast"].tolist() == ["per 10", "per 0.5", "b against a", "c against a"]
    assert ratios["hazard_ratio"][0] == pytest.approx(np.exp(10 * ratios["coefficient"][0]))
    assert "not proportional for fading:" in cautions(answer)


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        (lambda data: np.ones(400), "it has the same value"),
        (lambda data: 12 * data["age"], "it follows from age"),
        (lambda data: np.full(400, np.nan), "no case has it recorded"),
        (lambda data: data["status"].astype(float), "it separates the cases"),
        (lambda data: -data["time"], "it separates the cases"),
        (lambda data: pd.Categorical(np.where(data["status"], "x", "y")), "every case falls in the category “x”"),
        (lambda data: pd.Categorical(np.arange(400).astype(str)), "it has more than 30 categories"),
    ],
)
def test_a_covariate_that_cannot_be_fitted_is_named_and_left_out(study_of, odd, reason):
    data = trial()
    data["time"] = data["time"] + np.arange(400) / 400
    study = study_of(**data, odd=odd(data))
    answer = cox(study, covariates=["age", "odd"])
    assert f"Odd can't be fitted: {reason}" in cautions(answer)
    pd.testing.assert_frame_equal(answer.tables["hazard_ratios"], cox(study, covariates="age").tables["hazard_ratios"])


def test_a_category_without_events_is_named_and_the_rest_are_fitted(study_of):
    data = trial()
    answer = cox(study_of(**data | {"status": data["status"] & (data["arm"] != "c")}), covariates="arm")
    assert "Arm “c” can't be fitted, having no events" in cautions(answer)
    assert answer.tables["hazard_ratios"]["category"].tolist() == ["b"]


def test_no_events_and_hindsight_are_refused(study_of, simulated):
    with pytest.raises(NotEnoughData, match="Nobody here had"):
        cox(study_of(**trial() | {"status": np.zeros(400)}))
    with pytest.raises(UserError, match="known only after"):
        cox(simulated, covariates="visit_count")


def test_the_default_model_is_no_larger_than_its_events_support(simulated):
    answer = ask(simulated, {"kind": "cox"}, "RGI", cache=False)
    assert 1 < len(answer.tables["hazard_ratios"]) <= answer.facts["events"] / 9
