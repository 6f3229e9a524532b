"""Models that a clinician can check: a few short rules, or a few typical patients.

The learners are in `catalogue`, apart from the questions, because they import scikit-learn.
"""

from analytics.core import Question
from analytics.models.understandable.questions import RuleBounds, RuleStability, ShortRules, Simplicity, TypicalPatients

QUESTIONS: tuple[type[Question], ...] = (ShortRules, Simplicity, RuleBounds, RuleStability, TypicalPatients)
