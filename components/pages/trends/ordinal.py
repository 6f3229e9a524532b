"""Ordinal rules over trends, in the rule browser."""

from dataclasses import replace
from typing import Any

from dash import html

from analytics import Answer, Study, wording
from analytics.trends import OrdinalRules
from analytics.trends.landmark import usual_landmark
from components.pages.rules.browser import ADJUSTED_P, GRID, selected_rule, side_columns
from components.pages.rules.detail import SELECTED
from components.pages.trends.choices import AGGREGATES, EVENT, MEASUREMENTS, usual_settings
from components.widgets import Choice, Choices, Column, Custom, Number, Panel, Shown, Table, Toggle
from components.widgets.controls import Settings
from components.widgets.views import Options

_LENGTHS = {1: "1", 2: "2", 3: "3"}


def _related_columns(answer: Answer) -> list[Column]:
    measures = [Column("confidence", "Confidence", "percent", digits=0), Column("lift", "Lift", "number"), ADJUSTED_P]
    return [*side_columns(answer.tables["related_rules"]), *measures]


_RELATED = Table(name="related", title="Which rules are folded away?", table="related_rules", columns=_related_columns)


def _related(shown: Shown) -> Any:
    if shown.answer.tables["related_rules"].empty:
        return None
    return html.Details([html.Summary("Show them"), _RELATED.body(shown)], className="method")


def _related_sentence(answer: Answer, _: Options) -> str:
    rules = wording.count(len(answer.tables["related_rules"]), "rule")
    return f"{rules} had measurements of one kind on both sides, such as two pressures or two lipids."


def _seeks_event(study: Study, settings: Settings) -> bool:
    return bool(study.events) and settings["consequent"] != "trends"


ORDINAL = Panel(
    name="ordinal",
    question=OrdinalRules,
    defaults=lambda study: {**usual_settings(study), "landmark": usual_landmark(study)},
    controls=[
        MEASUREMENTS,
        Number("landmark", "First years", help="Trends are measured over these years, and events count after them."),
        Toggle("consequent", "Rules for", {"both": "Both", "event": "The event", "trends": "Other trends"}),
        replace(EVENT, when=_seeks_event),
        Number("horizon", "Within (years)", when=_seeks_event),
    ],
    expert=[
        Choices("aggregates", "Summed up by", AGGREGATES),
        Toggle("max_length", "Features in “if”", _LENGTHS),
        Toggle("consequent_length", "Features in “then”", _LENGTHS),
        Number("bins", "Levels"),
        Choice("screen", "Screen", {"chi_squared": "Chi-squared", "inclination": "Intensity of inclination"}),
        Number("min_support", "Least support (%)", percent=True),
        Number("min_confidence", "Least confidence (%)", percent=True),
        Number("min_lift", "Least lift"),
        Number("most", "Rules of each kind"),
        Number("seed", "Seed"),
    ],
    views=[
        GRID,
        Custom(
            name="related",
            title=_RELATED.title,
            table="related_rules",
            render=_related,
            sentence=_related_sentence,
            slide=_RELATED,
        ),
    ],
    follow_ups=selected_rule,
    embeds=[SELECTED],
)
