"""Tests and rankings that follow up a finding."""

from analytics.core import Question
from analytics.followup.questions import Density, Importance, Paired, Welch

QUESTIONS: tuple[type[Question], ...] = (Paired, Welch, Density, Importance)
