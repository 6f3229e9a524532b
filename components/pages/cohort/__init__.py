"""The Cohort page."""

from components.pages.cohort.baseline import BASELINE
from components.pages.cohort.dictionary import DICTIONARY, PATIENTS
from components.pages.cohort.distributions import DISTRIBUTIONS
from components.pages.cohort.survival import SURVIVAL
from components.pages.followup import FOLLOW_UP
from components.widgets import Page, Tab

PAGE = Page(
    path="cohort",
    title="Cohort",
    question="Who is in this subgroup, how do they differ from the rest, and what happened to them?",
    tabs=[
        Tab("baseline", "Baseline", [BASELINE]),
        Tab("distributions", "Distributions", [DISTRIBUTIONS]),
        Tab("events", "Events", [SURVIVAL]),
        FOLLOW_UP,
        Tab("patients", "Patients", [PATIENTS]),
        Tab("dictionary", "Data dictionary", [DICTIONARY]),
    ],
)
