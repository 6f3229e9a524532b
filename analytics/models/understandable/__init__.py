"""Models that a clinician can check: a few short rules, or a few prototype patients.

The learners are in `catalogue`, apart from the questions, because they import scikit-learn.
"""

from analytics.core import Question

QUESTIONS: tuple[type[Question], ...] = ()
