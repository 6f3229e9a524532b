"""The understandable learners by name."""

from analytics.models.learner import Learner
from analytics.models.understandable.fsm import FeatureSpaceMapping
from analytics.models.understandable.fsm_rectangular import RectangularMapping
from analytics.models.understandable.mlp2ln import LogicalNetwork
from analytics.models.understandable.sbl import SimilarityLearner
from analytics.models.understandable.ssv import SeparabilityTree

LEARNERS: dict[str, type[Learner]] = {
    "ssv": SeparabilityTree,
    "mlp2ln": LogicalNetwork,
    "fsm": FeatureSpaceMapping,
    "fsm_rectangular": RectangularMapping,
    "sbl": SimilarityLearner,
}
