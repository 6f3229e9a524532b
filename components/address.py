"""The address is the dashboard's only state, so links, reloads and the back button all work.

It reads `/rules?study=…&group=RG&where=…&tab=…&<panel>.<field>=…`. assets/address.js writes it.
"""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs

import orjson
from flask import current_app
from pydantic_core import from_json

from analytics import Condition, Study, Subgroup, open_study
from analytics.errors import unknown
from analytics.opening import stored_studies
from analytics.study import ALL


class Address:
    def __init__(self, query: str) -> None:
        self._values = parse_qs(query.removeprefix("?"), keep_blank_values=True)

    def get(self, name: str, default: str = "") -> str:
        return self._values.get(name, [""])[-1] or default

    @property
    def filters(self) -> list[str]:
        return self._values.get("where", [])

    def study(self) -> Study:
        return open_study(self.source())

    def source(self) -> str:
        """Only a stored name may stand in an address, never a path."""
        name = self.get("study")
        if name and name not in stored_studies():
            raise unknown("study", name, stored_studies())
        return name or current_app.config["STUDY"]

    def subgroup(self) -> Subgroup:
        return Subgroup(group=self.get("group", ALL), where=tuple(map(Condition.parse, self.filters)))

    def settings(self, panel: str) -> dict[str, Any]:
        prefix = f"{panel}."
        return {key.removeprefix(prefix): _decoded(self.get(key)) for key in self._values if key.startswith(prefix)}


def go(
    *,
    page: str | None = None,
    tab: str | None = None,
    study: str | None = None,
    group: str | None = None,
    where: Condition | str | None = None,
    without: str | None = None,
    settings: Mapping[str, Any] | None = None,
    reveal: str | None = None,
) -> str:
    """A move to another address, for a button, a chart's point or a grid's row. What isn't named stays.

    `where` adds a filter and `without` removes one. `settings` maps "panel.field" to a value, or to None for its
    default. `reveal` names a panel to scroll to.
    """
    move = {"page": page, "tab": tab, "study": study, "group": group, "without": without, "reveal": reveal}
    move = {"go": 1, **move, "where": where and str(where), "settings": settings}  # type: ignore[dict-item]
    text = json.dumps({key: value for key, value in move.items() if value is not None}, default=str)
    # Figures escape these two signs in all their text.
    return text.replace("<", "\\u003c").replace("&", "\\u0026")


def _decoded(text: str) -> Any:
    """What could not be sent back to a browser stays text: NaN, an endless integer, half a character, deep nesting."""
    try:
        from_json(text)  # orjson would read deeper than it can write
        return orjson.loads(text)
    except ValueError:
        return text
