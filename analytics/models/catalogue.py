"""Every learner by name."""

from typing import Any

from analytics.errors import unknown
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

LEARNERS: dict[str, type[Learner]] = {
    "baseline": Baseline,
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
}


def make_learner(name: str, seed: int = 0, **settings: Any) -> Learner:
    if name not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    learner = LEARNERS[name](**settings)
    if hasattr(learner, "random_state"):
        learner.random_state = seed
    return learner
