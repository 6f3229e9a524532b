"""Scores against scikit-learn's, and the tests of skill against shuffling."""

import numpy as np
import pytest
from sklearn import metrics

import analytics
from analytics.models import skill
from analytics.models.catalogue import make_learner
from analytics.models.folds import assign_folds, out_of_fold
from analytics.models.outcome import censoring_weights
from analytics.models.table import Table, Target
from analytics.stats.survival import RiskTable

LEARNERS = ["naive_bayes", "c45", "knn", "ensemble"]


@pytest.fixture(scope="module", params=["cvd", "education"])
def answer(request, simulated):
    question = {"kind": "classifiers", "target": request.param, "learners": LEARNERS}
    return analytics.ask(simulated, question, "RG", cache=False)


def predictions(answer, learner):
    """The true classes, their weights and the scores."""
    patients, table = answer.tables["patients"], answer.tables["predictions"]
    scores = table.loc[table["learner"] == learner, "score"].to_numpy().reshape(len(patients), -1)
    return patients["actual"].cat.codes.to_numpy(), patients["weight"].to_numpy(), scores


@pytest.mark.parametrize("learner", LEARNERS)
def test_scores_are_scikit_learns(answer, learner):
    y, weights, scores = predictions(answer, learner)
    said, weighted = scores.argmax(axis=1), {"sample_weight": weights}
    own, overall, confusion = (
        answer.tables[name].query(f"learner == {learner!r}") for name in ("scores", "overall", "confusion")
    )
    expected = metrics.precision_recall_fscore_support(y, said, zero_division=np.nan, **weighted)
    np.testing.assert_allclose(own[["precision", "recall", "f"]].T, expected[:3])
    np.testing.assert_array_equal(own["support"], np.bincount(y))
    np.testing.assert_allclose(confusion["count"], metrics.confusion_matrix(y, said, **weighted).ravel())
    aucs = [metrics.roc_auc_score(y == c, column, **weighted) for c, column in enumerate(scores.T)]
    np.testing.assert_allclose(own["auc"], aucs)
    assert overall["accuracy"].item() == pytest.approx(metrics.accuracy_score(y, said, **weighted))
    assert overall["balanced_accuracy"].item() == pytest.approx(metrics.balanced_accuracy_score(y, said, **weighted))
    assert (overall["skill_low"] < overall["skill"]).all() and (overall["skill"] < overall["skill_high"]).all()


def test_chance_is_what_shuffled_predictions_earn(answer):
    y, weights, scores = predictions(answer, "naive_bayes")
    random = np.random.default_rng(0)
    shuffled = [
        metrics.precision_recall_fscore_support(y, random.permutation(scores.argmax(axis=1)), sample_weight=weights)[:3]
        for _ in range(100)
    ]
    own = answer.tables["scores"].query("learner == 'naive_bayes'")
    np.testing.assert_allclose(
        own[["precision_chance", "recall_chance", "f_chance"]].T, np.mean(shuffled, axis=0), atol=0.015
    )


def test_guessing_has_no_skill_and_an_undefined_precision(answer):
    own = answer.tables["scores"].query("learner == 'baseline'")
    assert own["precision"].notna().sum() == 1
    assert (own["auc"] == 0.5).all()


def test_each_threshold_counts_those_above_it(answer):
    y, weights, scores = predictions(answer, "c45")
    label = answer.facts["classes"][1]
    own = f"learner == 'c45' and `class` == {label!r}"
    rows = answer.tables["thresholds"].query(own)
    above = scores[:, 1] > rows["threshold"].to_numpy()[:, None]
    np.testing.assert_allclose(rows["tp"], above @ (weights * (y == 1)), atol=1e-9)
    np.testing.assert_allclose(rows["tn"], ~above @ (weights * (y != 1)), atol=1e-9)
    bins = answer.tables["calibration"].query(own)
    assert (bins["patients"].sum(), bins["cases"].sum()) == (len(y), (y == 1).sum())


def test_each_patient_is_scored_by_a_model_that_never_saw_them(answer, simulated):
    patients, (y, _, scores) = answer.tables["patients"], predictions(answer, "knn")
    for fold, own in patients.groupby("fold"):
        model = answer.models[f"knn/{fold}"]
        assert len(model.rows_) == len(patients) - len(own)
        np.testing.assert_allclose(model.predict_proba(simulated.patients.loc[own["patient"]]), scores[own.index])
    counts = patients.groupby(["actual", "fold"]).size().unstack()
    assert (counts.max(axis=1) - counts.min(axis=1)).max() <= 1
    assert (scores.argmax(axis=1) == y).mean() < 0.9


def test_the_ensemble_averages_its_votes_records(answer):
    patient = answer.tables["patients"].iloc[5]
    votes = answer.tables["votes"].query("row == @patient.row")
    model = answer.models[f"ensemble/{patient.fold}"]
    shown = model.votes(dict(zip(votes["learner"], votes["says"], strict=True)))
    np.testing.assert_allclose(
        shown.groupby("class", sort=False)["chance"].mean(), predictions(answer, "ensemble")[2][5]
    )
    np.testing.assert_allclose(shown.groupby("learner", sort=False)["precision"].first(), votes["precision"])
    assert (model.times_.sum(axis=1) == (answer.tables["patients"]["fold"] != patient.fold).sum()).all()


def test_the_ensembles_record_is_weighted_like_the_scores(answer):
    training = answer.tables["patients"].query("fold != 0")
    weights, model = training.groupby("actual")["weight"].sum(), answer.models["ensemble/0"]
    np.testing.assert_allclose(model.record_[0].sum(axis=0), weights)
    np.testing.assert_allclose(model.prior_, weights / weights.sum())


def test_the_published_maximum_is_taken_for_each_measure(answer):
    best = answer.tables["best"].set_index(["class", "measure"])["optimistic"]
    maxima = answer.tables["scores"].query("learner != 'baseline'").groupby("class")[["precision", "recall", "f"]].max()
    for key, value in maxima.stack().items():
        assert best[key] == pytest.approx(value, nan_ok=True)


def test_errors_are_relative_to_the_training_mean(flat):
    question = {"kind": "classifiers", "target": "amount", "predictors": ["x", "colour"], "learners": "linear"}
    answer = analytics.ask(flat, question, cache=False)
    patients, row = answer.tables["patients"], answer.tables["overall"].set_index("learner").loc["linear"]
    y = patients["actual"].to_numpy()
    error = answer.tables["predictions"].query("learner == 'linear'")["score"].to_numpy() - y
    guess = np.array([y[patients["fold"] != fold].mean() for fold in patients["fold"]]) - y
    expected = [np.abs(error).mean(), np.sqrt(np.mean(error**2)), np.abs(error).sum() / np.abs(guess).sum()]
    np.testing.assert_allclose(row[["mae", "rmse", "rae"]].astype(float), expected)
    assert 1 - row["skill"] == pytest.approx(row["rrse"]) == np.linalg.norm(error) / np.linalg.norm(guess)
    assert row["beats_guessing"]


@pytest.mark.parametrize("horizon", [5, 15])
def test_weighted_share_of_cases_is_the_cumulative_incidence(simulated, horizon):
    event = simulated.event("cvd")
    known, followed = ~event.within(horizon).isna(), event.at_risk
    share = np.average(event.within(horizon)[known].astype(bool), weights=censoring_weights(event, horizon)[known])
    table = RiskTable.of(event.years[followed], event.status[followed], np.ones(followed.sum()))
    assert share == pytest.approx(table.incidence(horizon)[0].item())


@pytest.mark.parametrize(("learner", "counts"), [("naive_bayes", [60, 60]), ("knn", [114, 6]), ("c45", [60, 40, 20])])
def test_noise_is_rarely_called_skill(learner, counts):
    random, y = np.random.default_rng(0), np.repeat(np.arange(len(counts)), counts)
    target, members, weights = Target(y, list(range(len(counts)))), np.eye(len(counts))[y], np.ones(len(y))
    p = []
    for seed in range(200):
        table = Table(random.normal(size=(len(y), 6)), list("abcdef"), [[]] * 6, [False] * 6)
        scores, _ = out_of_fold(make_learner(learner), table, target, assign_folds(target, 3, seed))
        p.append(skill.auc_p(skill.shares_below(scores, weights), members, weights))
    assert np.mean(np.less(p, 0.05)) <= 0.06
    assert np.mean(np.less(p, 0.25)) > 0.05


def test_two_classes_share_one_auc_when_scores_round_to_one():
    scores, members = np.array([[1e-30, 1.0], [1e-20, 1.0], [0.5, 0.5]]), np.eye(2)[[1, 0, 0]]
    np.testing.assert_allclose(skill.class_aucs(skill.shares_below(scores, np.ones(3)), members, np.ones(3)), 1)


def test_the_auc_interval_covers_and_never_collapses():
    random = np.random.default_rng(0)
    aucs = (random.normal(1, 1, (2000, 20, 1)) > random.normal(0, 1, (2000, 1, 80))).mean(axis=(1, 2))
    low, high = skill.auc_interval(aucs, 20, 80)
    assert 0.93 < np.mean((low < 0.7602) & (high > 0.7602)) < 0.98
    assert skill.auc_interval(np.ones(1), 2, 30)[0] < 0.7
