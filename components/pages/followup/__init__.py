"""Tabs that the Cohort and Rules pages share."""

from components.pages.followup.importance import IMPORTANCE
from components.pages.followup.measurements import DENSITY, PAIRED, WELCH
from components.pages.followup.trees import RULES_AND_TREES
from components.widgets import Tab

FOLLOW_UP = Tab("follow-up", "Follow-up tests", [WELCH, DENSITY, PAIRED, IMPORTANCE])
AGAINST_TREES = Tab("against-trees", "Against trees", [RULES_AND_TREES])
