"""What happened to the subgroup."""

import pandas as pd

from analytics import Answer
from analytics.cohort import Survival
from analytics.cohort.choosing import main_event
from analytics.cohort.survival import risk_text
from components.figures.cohort.survival import event_curves
from components.pages.cohort.compare import COMPARE
from components.widgets import Chart, Choice, Column, Number, Panel, Table, Toggle, options
from components.widgets.footer import in_all_rows
from components.widgets.views import Options


def _risks(answer: Answer, _: Options) -> pd.DataFrame:
    sets = answer.tables["sets"]
    return sets.assign(estimate=list(map(risk_text, sets["risk"], sets["low"], sets["high"])))


def _columns(answer: Answer) -> list[Column]:
    source = answer.provenance
    return [
        Column("set", "Who"),
        Column("patients", source.people.capitalize(), "count"),
        Column("prevalent", "Already affected", "count"),
        Column("not_followed", "Not followed", "count"),
        Column("at_risk", "At risk", "count"),
        Column("events", "Events in\nall years", "count"),
        Column("competing_deaths", "Died first", "count"),
        Column("estimate", f"Risk by year {source.question['horizon']:g} (95% interval)", "figure"),
    ]


_AT_RISK = in_all_rows("sets", "at_risk")
SURVIVAL = Panel(
    name="survival",
    question=Survival,
    defaults=lambda study: {"event": main_event(study)},
    options={"scale": "risk"},
    controls=[
        Choice("event", "Event", options.events),
        COMPARE,
        Toggle(
            "method",
            "Estimate",
            {"kaplan_meier": "Kaplan–Meier", "cumulative_incidence": "Death competes"},
            help="Kaplan–Meier gives the risk if nobody died of something else first. With death competing, the "
            "curve is the share who really have the event.",
        ),
    ],
    expert=[
        Number("horizon", "Quote the risk at year"),
        Toggle("scale", "Curves show", {"risk": "Risk", "event_free": "Event-free share"}),
    ],
    views=[
        Chart(
            name="curves",
            title=lambda answer: f"{answer.facts['event']}: how does the risk build up?",
            table="curves",
            draw=event_curves,
            analysed=_AT_RISK,
            hint="Shaded bands are 95% intervals. Where few remain at risk, the curve says little.",
        ),
        Table(
            name="counts",
            title="Who do the curves rest on?",
            table="sets",
            rows=_risks,
            columns=_columns,
            analysed=_AT_RISK,
        ),
    ],
)
