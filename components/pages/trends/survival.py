"""Survival beside the trends: Cox regression, and the incidence in each arm with death competing."""

from dataclasses import replace

from analytics import Answer, Study, wording
from analytics.cohort.choosing import main_event
from analytics.trends import Cox
from components.figures.trends.forest import forest
from components.pages.cohort.survival import SURVIVAL
from components.pages.trends.choices import EVENT
from components.widgets import Chart, Choices, Column, Panel, Table, options
from components.widgets.controls import Settings


def _title(answer: Answer) -> str:
    return f"What goes with a higher hazard of {wording.in_sentence(answer.facts['event_label'])}?"


def _incidence_defaults(study: Study) -> Settings:
    compare = "arms" if study.about.suggested.arms else "auto"
    return {"event": main_event(study), "method": "cumulative_incidence", "compare": compare}


COX = Panel(
    name="cox",
    question=Cox,
    defaults=lambda study: {"event": main_event(study)},
    controls=[
        EVENT,
        Choices(
            "covariates",
            "Covariates",
            options.predictors,
            placeholder="The key variables",
            help="Choosing a trend over the first years starts the clock at their end.",
        ),
    ],
    views=[
        Chart(
            name="forest",
            title=_title,
            table="hazard_ratios",
            draw=forest,
            hint="A hazard ratio of 2 means that events come twice as fast, with the other rows held equal (Cox "
            "regression). Trust a filled square: it holds after allowing for the number of rows. Click a category "
            "to choose its patients, or a number to see its spread.",
        ),
        Table(
            name="proportional",
            title="Do the ratios stay the same through follow-up?",
            table="proportional_hazards",
            topics=["proportional hazards"],
            columns=[Column("label", "Covariate"), Column("p", "p", "p"), Column("p_adjusted", "Adjusted p", "p")],
            sentence=lambda answer, _: answer.facts["proportional"],
            hint="Cox regression assumes that they do. A small p says that a covariate's effect changes with time.",
        ),
    ],
)

INCIDENCE = replace(SURVIVAL, name="incidence", defaults=_incidence_defaults)
