"""Tests and rankings that follow up a finding."""

from analytics.core import Question
from analytics.followup.questions import Density, Importance, Paired, Welch
from analytics.followup.trees.question import AgainstTrees

QUESTIONS: tuple[type[Question], ...] = (Paired, Welch, Density, Importance, AgainstTrees)
