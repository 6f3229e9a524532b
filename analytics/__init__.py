"""CohortLens as a library: open a study, and ask it a question.

>>> study = open_study("simulated")
>>> answer = ask(study, {"kind": "summary"}, group="RG")
"""

from analytics.asking import ask
from analytics.core import Answer, Question
from analytics.errors import NotEnoughData, UserError
from analytics.opening import open_study
from analytics.questions import QUESTIONS
from analytics.study import Condition, Study, Subgroup

__all__ = [
    "QUESTIONS",
    "Answer",
    "Condition",
    "NotEnoughData",
    "Question",
    "Study",
    "Subgroup",
    "UserError",
    "ask",
    "open_study",
]
