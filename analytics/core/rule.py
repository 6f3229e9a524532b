"""A rule as trees, rule learners and explanations share it."""

from dataclasses import dataclass

from analytics.study import Condition


@dataclass(frozen=True)
class Rule:
    """If `condition`, then `outcome`. In a list of rules, the first that holds decides."""

    condition: Condition
    outcome: str
    covered: float = 0
    """Training patients that the rule decides; fractional where a tree shares out missing values."""
    correct: float = 0
