"""Cohorts: what they hold, how they are read, and how patients are chosen from them."""

from analytics.study.about import About, Group, Suggestions
from analytics.study.condition import EVERYONE, AllOf, AnyOf, Between, Condition, Known, Not, OneOf
from analytics.study.event import CENSORED, COMPETING, HAPPENED, Event
from analytics.study.study import Study
from analytics.study.subgroup import ALL, Subgroup
from analytics.study.variable import AFTERWARDS, AT_ENTRY, Variable

__all__ = [
    "AFTERWARDS",
    "ALL",
    "AT_ENTRY",
    "CENSORED",
    "COMPETING",
    "EVERYONE",
    "HAPPENED",
    "About",
    "AllOf",
    "AnyOf",
    "Between",
    "Condition",
    "Event",
    "Group",
    "Known",
    "Not",
    "OneOf",
    "Study",
    "Subgroup",
    "Suggestions",
    "Variable",
]
