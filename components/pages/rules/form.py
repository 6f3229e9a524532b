"""The controls that describe a space of rules."""

from dataclasses import dataclass, replace
from typing import Any

from dash import html
from dash.development.base_component import Component

from analytics import Study, UserError, wording
from analytics.models.future import usual_horizon
from analytics.questions import as_question, with_recipes
from analytics.rules.language import language_of
from analytics.rules.quantifiers import QUANTIFIERS
from analytics.rules.settings import MOST_CANDIDATES, Search
from analytics.rules.size import refusal
from components.widgets import Choice, Choices, Number, Switch, Toggle, button, go, options
from components.widgets.controls import Control, Settings
from components.widgets.tables import MOST_GRID_ROWS

RUNS_UNASKED = 50_000_000
"""A larger search waits for a click."""
DISPLAY_OPTIONS = {"adding": ""}
SELECTION = ("rule.antecedent", "rule.consequent", "rule.condition", "rule.horizon")


def opening_search(study: Study) -> dict[str, Any]:
    outcome = study.default_outcome
    return {
        "antecedent": [name for name in study.about.suggested.key_variables if name != outcome],
        "consequent": [outcome],
        "horizon": usual_horizon(study),
        "max_length": 2,
        "ordered": "cut",
        "one_per_related": True,
        "max_rules": 1000,
        "max_candidates": RUNS_UNASKED,
    }


@dataclass(frozen=True)
class SearchSize(Control):
    """Says how many rules the form describes, before any is tried. `field` is the question's kind."""

    def render(self, panel: str, study: Study, settings: Settings) -> Component | None:
        fields = {name: value for name, value in settings.items() if name not in DISPLAY_OPTIONS}
        try:
            question = as_question({**fields, "kind": self.field})
            assert isinstance(question, Search)
            language = language_of(with_recipes(study, question), question)
        except UserError:
            return None
        size = [html.Strong(f"{sum(language.layers.values()):,}"), f" {self.label}"]
        if language.visited > question.max_candidates and not refusal(language, MOST_CANDIDATES):
            # With room to spare, since quantiles give a subgroup a few literals more or fewer.
            allowed = min(2 * language.visited, MOST_CANDIDATES)
            size.append(button("Run this large search", go(settings={f"{panel}.max_candidates": allowed})))
        return self.widget({}, size, study, settings)

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        return html.Div(value, className="search-size", key="size")


def _names_an_event(study: Study, settings: Settings) -> bool:
    named = settings["consequent"] or study.default_outcome
    return any(str(name) in study.events for name in (named if isinstance(named, list) else [named]))


def _threshold(name: str) -> Number:
    field, quantifier = f"quantifiers.{name}", QUANTIFIERS[name]
    return Number(
        field,
        f"{quantifier.label} ({quantifier.guha})",
        placeholder="0 to 1" if quantifier.highest == 1 else "",
        when=lambda _, settings: settings["adding"] == name or field in settings,
    )


def _has_a_part(_: Study, settings: Settings) -> bool:
    return bool(settings.get("parts.own.variables"))


HORIZON = Number("horizon", "Within (years)", when=_names_an_event)
SIDES = (
    Choices(
        "antecedent", "If: variables to combine", options.predictors, "All that can't give it away", resets=SELECTION
    ),
    Choices("consequent", "Then: outcome", options.outcomes, "The main outcome", resets=SELECTION),
    replace(HORIZON, resets=SELECTION),
    Toggle("max_length", "Conditions, at most", {n: str(n) for n in (1, 2, 3, 4)}),
)
THRESHOLDS = (
    Number("min_support", "Least support (%)", percent=True, help="The share of the subgroup with both sides."),
    Number(
        "min_confidence",
        "Least confidence (%)",
        percent=True,
        help="Of those who meet the “if”, the share with the “then”.",
    ),
    Choice(
        "adding",
        "Add a threshold (GUHA quantifier)",
        {name: f"{each.label} ({each.guha})" for name, each in QUANTIFIERS.items()},
        "Choose…",
        help="Every threshold with a value applies. Empty its box to remove it.",
    ),
    *map(_threshold, QUANTIFIERS),
)
LANGUAGE = (
    Choice(
        "ordered",
        "Numbers and grades",
        {
            "category": "One band at a time",
            "cut": "Above or below a cut",
            "right_cut": "Above a cut",
            "left_cut": "Below a cut",
            "interval": "Any run of bands",
            "cyclic": "Any run, wrapping around",
            "subset": "Any set of bands",
        },
    ),
    Number("bins", "Bands", help="For a number with no clinical thresholds: how many bands of equal count."),
    Toggle("nominal", "Categories", {"category": "One", "subset": "Any set"}),
    Toggle("connective", "Joined by", {"and": "And", "or": "Or"}),
    Choices("negate", "May be negated", options.blocks_and_variables, "None"),
    Choices("condition", "Also within subsets by", options.blocks_and_variables, "Nothing", help="GUHA's condition."),
    Number("max_consequent", "Outcomes in a rule"),
    Number("max_size", "Items in all, at most", placeholder="No limit", help="Ordonez's κ: both sides together."),
    Switch("one_per_related", "One of related variables", help="Such as one of the two pressures."),
    Choices("related.own", "At most one of", options.blocks_and_variables, "No further group"),
    Choices(
        "parts.own.variables", "A part of the “if” from", options.predictors, "No part", help="GUHA's partial cedent."
    ),
    Choice("parts.own.connective", "The part is joined by", {"and": "And", "or": "Or"}, "And", when=_has_a_part),
    Number("parts.own.min_length", "The part has at least", placeholder="0", when=_has_a_part),
    Number("parts.own.max_length", "The part has at most", placeholder="Any", when=_has_a_part),
    Switch("allow_leaks", "Allow give-aways", help="Variables that define the outcome, or are known only after it."),
    Toggle("max_rules", "Keep the best", {n: wording.number(n, 0) for n in (200, 1000, MOST_GRID_ROWS)}),
)
