"""The Rules page."""

from components.pages.followup import AGAINST_TREES
from components.pages.rules.contrast import CONTRAST
from components.pages.rules.detail import TYPED
from components.pages.rules.search import SEARCH
from components.widgets import Page, Tab

PAGE = Page(
    path="rules",
    title="Rules",
    question="Which combinations go with the outcome, and which of them hold up?",
    tabs=[
        Tab("search", "Find rules", [SEARCH]),
        Tab("test", "Test a rule", [TYPED]),
        Tab("contrast", "Between groups", [CONTRAST]),
        AGAINST_TREES,
    ],
)
