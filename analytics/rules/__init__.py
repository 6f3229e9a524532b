"""Association rules, graded by evidence."""

from analytics.core import Question
from analytics.rules.questions import OneRule, RuleContrast, Rules

QUESTIONS: tuple[type[Question], ...] = (Rules, OneRule, RuleContrast)
