"""Association rules, graded by evidence."""

from analytics.core import Question
from analytics.rules.questions import OneRule, RuleContrast, Rules
from analytics.study.recipes import Recipe

QUESTIONS: tuple[type[Question], ...] = (Rules, OneRule, RuleContrast)
RECIPES: dict[str, Recipe] = {}
