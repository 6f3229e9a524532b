"""Every learner by name."""

from typing import Any

from analytics.errors import unknown
from analytics.models.learner import Learner
from analytics.models.learners.baseline import Baseline
from analytics.models.learners.naive_bayes import NaiveBayes

LEARNERS: dict[str, type[Learner]] = {
    "baseline": Baseline,
    "naive_bayes": NaiveBayes,
}


def make_learner(name: str, seed: int = 0, **settings: Any) -> Learner:
    if name not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    learner = LEARNERS[name](**settings)
    if hasattr(learner, "random_state"):
        learner.random_state = seed
    return learner
