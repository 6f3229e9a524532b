"""The controls that the Models panels share."""

from dataclasses import replace

from analytics import Study, UserError
from analytics.models.future import foreseeable, usual_horizon
from analytics.models.names import BASELINE, LABELS
from analytics.questions import RECIPES
from analytics.study.recipes import derive
from components.widgets import Choice, Choices, Number, Toggle, options
from components.widgets.controls import Settings

MOST_CELLS_FOR_EVERY_LEARNER = 200_000
MOST_CELLS_FOR_TREES = 2_000_000
MOST_PATIENTS_FOR_MANY = 2_000


def targets(study: Study, settings: Settings) -> dict[str, str]:
    """Events, variables, disorders found at a later visit, and the derived variable that a link may have set."""
    later = {name: f"{label}, new at a later visit" for name, label in foreseeable(study).items()}
    return options.outcomes(_with_target(study, settings)) | {
        name: label for name, label in later.items() if _is_later(study, name)
    }


def class_targets(study: Study, settings: Settings) -> dict[str, str]:
    numbers = options.numbers(study)
    return {name: label for name, label in targets(study, settings).items() if name not in numbers}


def _with_target(study: Study, settings: Settings) -> Study:
    try:
        return derive(study, [str(settings["target"])], RECIPES)
    except UserError:
        return study  # The answer's card says what is wrong with it.


def _is_later(study: Study, name: str) -> bool:
    return name in study.measurements and name not in study.variables


def _has_horizon(study: Study, settings: Settings) -> bool:
    return str(settings["target"]) in study.events or _is_later(study, str(settings["target"]))


def opening_learners(study: Study) -> Settings:
    """Where the usual learners would keep a page waiting for minutes, it opens on quick ones. The form shows which."""
    if study.patients.size <= MOST_CELLS_FOR_EVERY_LEARNER:
        return {}
    return {"learner_set": "quick" if study.patients.size <= MOST_CELLS_FOR_TREES else "quickest"}


def opening_learners_for_many(study: Study) -> Settings:
    """For many targets or classes at once, the wait grows long much sooner."""
    return {"learner_set": "quickest"} if len(study) > MOST_PATIENTS_FOR_MANY or opening_learners(study) else {}


def opening(study: Study) -> Settings:
    """The main outcome, at ten years or at as long a horizon as follow-up allows."""
    return {"target": study.default_outcome, "horizon": usual_horizon(study)}


def opening_on_classes(study: Study) -> Settings:
    settings = opening(study)
    classes = class_targets(study, settings)
    if not classes:
        raise UserError("This needs an event or a variable with categories to predict, and the study has none.")
    return settings if settings["target"] in classes else {**settings, "target": list(classes)[-1]}


TARGET = Choice("target", "Predict", targets, resets=("learners",))
HORIZON = Number("horizon", "Years ahead", when=_has_horizon)
PREDICTORS = Choices("predictors", "From", options.predictors, "Everything that can't give it away")
LEARNERS = Choices(
    "learners", "Learners", {name: LABELS[name] for name in LABELS if name != BASELINE}, "The usual ones"
)
LEARNER_SET = Toggle(
    "learner_set",
    "Of the usual ones",
    {"usual": "All", "quick": "Quick", "quickest": "Quickest"},
    help="The quickest are Naive Bayes and regression. The quick ones add C4.5 and boosting.",
    when=lambda _, settings: not settings["learners"],
)
FOLDS = [
    Number("folds", "Folds", help="Each patient is scored by a model trained on the other folds."),
    Number("repeats", "Repeats", help="More repeats steady the scores. They don't narrow the intervals."),
    Number("seed", "Random seed"),
]
TUNING = [Number("k", "Neighbours", placeholder="1"), Number("max_depth", "Tree depth", placeholder="No limit")]
CLASS_TARGET = replace(TARGET, options=class_targets)
