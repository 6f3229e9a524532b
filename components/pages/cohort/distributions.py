"""Distributions that filter on a click."""

from analytics.cohort import Distributions
from analytics.cohort.choosing import key_variables
from components.figures.cohort.distributions import histograms
from components.widgets import Chart, Choices, Panel, options

DISTRIBUTIONS = Panel(
    name="distributions",
    question=Distributions,
    defaults=lambda study: {"variables": key_variables(study, most=9)},
    controls=[Choices("variables", "Variables", options.blocks_and_variables)],
    views=[
        Chart(
            name="histograms",
            title="How are the values spread?",
            table="distributions",
            draw=histograms,
            hint="Bars are shares of the known values, and the outermost take in all beyond them. "
            "Click a bar to keep only its patients.",
        )
    ],
)
