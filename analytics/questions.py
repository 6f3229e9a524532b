"""Every kind of question and every recipe for a derived variable, gathered from the features."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from analytics import cohort, explain, followup, models, rules, trends, wording
from analytics.core import Question
from analytics.core.question import mentions
from analytics.errors import UserError, unknown
from analytics.study import AFTERWARDS, Study, Subgroup
from analytics.study.recipes import Recipe, derive, within

QUESTIONS: dict[str, type[Question]] = {
    question.kind: question
    for feature in (cohort, trends, rules, followup, models, explain)
    for question in feature.QUESTIONS
}
RECIPES: dict[str, Recipe] = {"within": within, **trends.RECIPES, **models.RECIPES, **followup.RECIPES}


def as_question(question: Question | Mapping[str, Any]) -> Question:
    """The validated question, or a UserError that names each wrong field."""
    if isinstance(question, Question):
        return question
    fields = dict(question)
    kind = fields.pop("kind", None)
    if kind is None:
        raise UserError(f"A question needs a “kind”. Choose from {', '.join(QUESTIONS)}.")
    if not isinstance(kind, str) or kind not in QUESTIONS:
        raise unknown("kind of question", kind, QUESTIONS)
    try:
        return QUESTIONS[kind].model_validate(fields)
    except ValidationError as error:
        raise UserError(" ".join(dict.fromkeys(_sentence(each, kind) for each in error.errors()))) from None


def with_recipes(study: Study, *askers: Question | Subgroup) -> Study:
    """The study with every derived variable that is named.

    A variable known only some years after entry starts the events' clock then, so that it can't see its outcome.
    """
    names = list(dict.fromkeys(mentions(askers)))
    study = derive(study, names, RECIPES)
    known_at = [study.variables[name].known_at for name in names if name in study.variables]
    landmark = max((years for years in known_at if years < AFTERWARDS), default=0)
    return study.from_landmark(landmark) if landmark else study


def _sentence(error: Mapping[str, Any], kind: str) -> str:
    field = ".".join(part for part in error["loc"] if isinstance(part, str))
    match error["type"]:
        case "extra_forbidden":
            return str(unknown(f"field of a {kind} question", field, QUESTIONS[kind].model_fields))
        case "missing":
            return f"A {kind} question needs “{field}”."
        case "value_error":
            return str(error["ctx"]["error"])
    reason = error["msg"].replace("Input should", "it should").replace("valid tuple", "list")
    return f"“{field}” can't be {error['input']!r:.80}: {wording.in_sentence(reason)}."
