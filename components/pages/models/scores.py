"""How well each learner predicts one target: in the subgroup, in each group, and two of the published experiments."""

from dataclasses import replace

from analytics import Answer, Study, wording
from analytics.models.classifiers import CauseOfDeath, Classifiers, ClassifiersByGroup, RiskModel
from analytics.models.names import BASELINE
from components.figures.models import parts
from components.figures.models.classes import MOST_CLASSES, class_bars, confusion_matrix
from components.figures.models.skill import learner_skill
from components.figures.models.threshold import at_threshold, threshold_charts
from components.pages.models import forms, score_tables
from components.widgets import Chart, Choice, Panel, Slider
from components.widgets.controls import Control, Settings
from components.widgets.views import Options

AUC = "AUC is the chance that a case is ranked above a non-case: 0.5 is guessing, and 1 is perfect."


def _classes(answer: Answer) -> dict[str, str]:
    return {label: label for label in answer.facts["classes"]}


def _threshold_controls(answer: Answer) -> list[Control]:
    learners = parts.learners_of(answer)
    usual = learners[parts.shown_learner(answer, {"learner": ""})]
    return [
        *([Choice("learner", "Learner", learners, usual)] if len(learners) > 1 else []),
        Choice("focus", "Class to find", _classes(answer), answer.facts["focus"]),
        Slider("threshold", "Flag scores above", 0, 1, 0.01),
    ]


def _at_threshold(answer: Answer, options: Options) -> str:
    now = at_threshold(answer, options)
    start = f"Above a score of {now['threshold']:.2f}, {answer.facts['labels'][now['learner']]}"
    if not now["tp"] + now["fp"]:
        return f"{start} flags nobody as “{now['class']}”, so precision is undefined. Try a lower threshold."
    recall, precision, specificity = (
        parts.estimate(now, name, 0, percent=True) for name in ("recall", "precision", "specificity")
    )
    return f"{start} finds {recall} of “{now['class']}”, with precision {precision} and specificity {specificity}."


def _best_f(answer: Answer, options: Options) -> str:
    label = options["only"] if options["only"] in answer.facts["classes"] else answer.facts["focus"]
    scores = answer.tables["scores"]
    scores = scores[(scores["class"] == label) & scores["learner"].isin(parts.learners_of(answer))]
    best = scores.loc[scores["f"].idxmax()]
    if not best["f"]:
        return f"No learner finds a single “{label}” when its highest score decides."
    where = f" in {best['group']}" if "group" in scores else ""
    return (
        f"For “{label}”, the highest F is {parts.estimate(best, 'f', 0, percent=True)}, by "
        f"{answer.facts['labels'][best['learner']]}{where}; chance gives {wording.percent(best['f_chance'])}. "
        "Whether a learner beats guessing is judged by its AUC, not by this."
    )


def _confusion(answer: Answer, options: Options) -> str:
    row = answer.tables["overall"].set_index("learner").loc[parts.shown_learner(answer, options)]
    weighted = " Counts are weighted to make up for those lost early." if answer.facts["weighted"] else ""
    return (
        f"{row['label']} is right for {parts.estimate(row, 'accuracy', 0, percent=True)} when its highest score "
        f"decides; chance gives {wording.percent(row['accuracy_chance'])}.{weighted}"
    )


def _skill_sentence(answer: Answer, _: Options) -> str:
    """An error in a measurement's own unit sounds small or large until it stands beside that of guessing."""
    if answer.facts["classes"]:
        return answer.headline
    errors = []
    for group, rows in parts.with_groups(answer, answer.tables["overall"]).groupby("group", sort=False):
        best, guessing = parts.without_guessing(rows)["mae"].min(), rows["mae"][rows["learner"] == BASELINE].min()
        where = f" in {group}" if "groups" in answer.facts else ""
        errors.append(f"{_error(best, answer)}{where} ({_error(guessing, answer)} by just guessing the mean)")
    return f"{answer.headline} The best learner's average error is {wording.listing(errors)}."


def _error(size: float, answer: Answer) -> str:
    return f"{wording.number(size, 1 if size >= 10 else 2)} {answer.facts['unit']}".strip()


SKILL = Chart(
    name="skill",
    title=parts.titled("can it be predicted better than by guessing?"),
    table="overall",
    draw=learner_skill,
    sentence=_skill_sentence,
    hint=f"Each learner is a method of prediction. {AUC} For a number, 1 − RRSE is the share of guessing's error that "
    "is removed. A fold is a part of the patients, kept back to score what was learnt on the rest. “Beats guessing” "
    "allows for the number of learners.",
)
BARS = Chart(
    name="classes",
    title="How well does each learner find each class?",
    table="scores",
    draw=class_bars,
    sentence=_best_f,
    controls=lambda answer: [
        Choice(
            "only",
            "Class",
            _classes(answer),
            "Every class" if len(answer.facts["classes"]) <= MOST_CLASSES else "The first few",
        )
    ],
    hint="Precision is the share of those flagged who are in the class, recall the share of the class that is "
    "flagged, and F their harmonic mean. Precision is undefined if nobody is flagged. Lines are 95% intervals. "
    "Click a bar for the patients of its class.",
)
THRESHOLD = Chart(
    name="threshold",
    title="What does moving the threshold gain, and cost?",
    table="thresholds",
    draw=threshold_charts,
    sentence=_at_threshold,
    controls=_threshold_controls,
    hint="Dots mark the threshold. Dashed lines are guessing, and in the last chart perfect calibration.",
)
CONFUSION = Chart(
    name="confusion",
    title="Which classes are mistaken for which?",
    table="confusion",
    draw=confusion_matrix,
    sentence=_confusion,
    half=True,
)

SCORES = Panel(
    name="scores",
    question=Classifiers,
    defaults=lambda study: {**forms.opening(study), **forms.opening_learners(study)},
    options={"only": "", "focus": "", "learner": "", "threshold": 0.5},
    controls=[forms.TARGET, forms.HORIZON, forms.PREDICTORS],
    expert=[forms.LEARNERS, forms.LEARNER_SET, *forms.FOLDS, *forms.TUNING],
    views=[
        SKILL,
        BARS,
        THRESHOLD,
        CONFUSION,
        score_tables.VOTES,
        score_tables.BEST,
        score_tables.OVERALL,
        score_tables.SELECTION,
    ],
)
GROUPS = replace(
    SCORES, name="groups", question=ClassifiersByGroup, views=[SKILL, BARS, score_tables.BEST, score_tables.OVERALL]
)
RISK = replace(
    SCORES,
    name="risk",
    question=RiskModel,
    defaults=forms.opening_on_classes,
    options={**SCORES.options, "threshold": 0.2},
    controls=[forms.CLASS_TARGET, forms.HORIZON, forms.PREDICTORS],
    expert=forms.FOLDS,
    views=[
        replace(
            score_tables.SELECTION,
            title=parts.titled("which few variables make a risk model?"),
        ),
        THRESHOLD,
    ],
)


def _cause(study: Study) -> Settings:
    return {"target": CauseOfDeath().target_in(study), **forms.opening_learners_for_many(study)}


DEATH = replace(
    SCORES,
    name="death",
    question=CauseOfDeath,
    defaults=_cause,
    options={**SCORES.options, "threshold": 0.25},
    controls=[forms.PREDICTORS],
)
