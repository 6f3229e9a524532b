"""The Models page."""

from components.pages.models import understandable
from components.pages.models.experiments import FUTURE, MAP, SUBSETS
from components.pages.models.scores import DEATH, GROUPS, RISK, SCORES
from components.pages.models.trees import TREES
from components.widgets import Page, Tab

PAGE = Page(
    path="models",
    title="Models",
    question="What can be predicted, for which class, by which method, and is that better than guessing?",
    tabs=[
        Tab("scores", "Scores", [SCORES]),
        Tab("groups", "By group", [GROUPS]),
        Tab("map", "Association map", [MAP]),
        Tab("subsets", "Subsets", [SUBSETS]),
        Tab("future", "Years ahead", [FUTURE]),
        Tab("death", "Cause of death", [DEATH]),
        Tab("risk", "Risk model", [RISK]),
        Tab("trees", "Trees", [TREES]),
        understandable.TAB,
    ],
)
