"""Where a click on a chart leads, on the Cohort page."""

from analytics import Condition
from components.address import go


def list_patients(where: Condition | str, group: str | None = None) -> str:
    """Nowhere for an empty text, which stands for patients outside the subgroup."""
    return go(page="cohort", tab="patients", group=group, where=where) if where else ""


def open_spread(variable: str) -> str:
    return go(page="cohort", tab="distributions", settings={"distributions.variables": [variable]})
