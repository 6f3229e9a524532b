"""The Trends page."""

from components.pages.trends.curves import BEFORE_EVENT, TRAJECTORIES
from components.pages.trends.discovery import DISCOVERY
from components.pages.trends.ordinal import ORDINAL
from components.pages.trends.survival import COX, INCIDENCE
from components.pages.trends.windows import WINDOWS
from components.widgets import Page, Tab

PAGE = Page(
    path="trends",
    title="Trends",
    question="How did risk factors move before the event, and does the slope matter?",
    tabs=[
        Tab("trajectories", "Trajectories", [TRAJECTORIES]),
        Tab("before", "Before the event", [BEFORE_EVENT]),
        Tab("windows", "Does the slope matter?", [WINDOWS]),
        Tab("rules", "Trend rules", [ORDINAL]),
        Tab("survival", "Survival", [COX, INCIDENCE]),
        Tab("discovery", "Find subgroups", [DISCOVERY]),
    ],
)
