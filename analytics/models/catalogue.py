"""Every learner by name."""

from typing import Any

from analytics.errors import UserError, unknown
from analytics.models.learner import Learner
from analytics.models.learners.baseline import Baseline
from analytics.models.learners.naive_bayes import NaiveBayes
from analytics.models.learners.neighbours import Neighbours
from analytics.models.learners.perceptron import Perceptron
from analytics.models.learners.ridor import Ridor
from analytics.models.learners.risk_model import SelectiveBayes
from analytics.models.learners.svm import SupportVectors
from analytics.models.learners.trees import C45, ID3
from analytics.models.learners.yardsticks import Boosting, Logistic, Ridge
from analytics.models.names import BASELINE, ENSEMBLE
from analytics.models.settings import Validated
from analytics.models.task import Task
from analytics.models.understandable.catalogue import LEARNERS as UNDERSTANDABLE
from analytics.models.understandable.settings import MOST_ROWS, MOST_ROWS_FOR_SIMILARITY
from analytics.models.validation import Candidate

LEARNERS: dict[str, type[Learner]] = {
    BASELINE: Baseline,
    "naive_bayes": NaiveBayes,
    "mlp": Perceptron,
    "svm": SupportVectors,
    "knn": Neighbours,
    "id3": ID3,
    "c45": C45,
    "ridor": Ridor,
    "selective_bayes": SelectiveBayes,
    "logistic": Logistic,
    "linear": Ridge,
    "boosting": Boosting,
    **UNDERSTANDABLE,
}


def make_learner(name: str, seed: int = 0, **settings: Any) -> Learner:
    if name not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    learner = LEARNERS[name](**settings)
    if hasattr(learner, "random_state"):
        learner.random_state = seed
    return learner


def candidates_for(question: Validated, task: Task) -> dict[str, Candidate]:
    """The question's learners, apart from guessing and the ensemble, which validation adds itself."""
    names = [name for name in question.learners_for(task.target.is_numeric) if name not in (BASELINE, ENSEMBLE)]
    if not names:
        raise UserError("Choose at least one learner besides the baseline and the ensemble, such as naive_bayes.")
    learners = {name: make_learner(name, question.seed) for name in names}
    for learner in learners.values():
        for setting, value in question.tuning().items():
            if hasattr(learner, setting):
                learner.set_params(**{setting: value})
    return {name: Candidate(learner, caveat=_sampling(name, len(task.target))) for name, learner in learners.items()}


def _sampling(name: str, rows: int) -> str:
    """Nothing may sample silently."""
    if name in UNDERSTANDABLE and rows > MOST_ROWS:
        return f"{LEARNERS[name].label} learns from a random sample of at most about {MOST_ROWS:,} rows."
    if name == "sbl" and rows > MOST_ROWS_FOR_SIMILARITY:
        return f"{LEARNERS[name].label} tunes its distance on at most about {MOST_ROWS_FOR_SIMILARITY:,} random rows."
    return ""
