"""A page declares tabs of panels, or lays itself out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dash import Dash

from analytics import Study
from components.widgets.panel import Panel


@dataclass(frozen=True)
class Tab:
    name: str
    title: str
    panels: Sequence[Panel]


@dataclass(frozen=True, kw_only=True)
class Page:
    path: str
    title: str
    question: str
    tabs: Sequence[Tab] = ()
    layout: Callable[[Study], Any] | None = None
    """In place of tabs. Its callbacks follow the subgroup through `Input("scope", "data")`, an Address's query,
    and move by sending a `go` to `set_props("move", {"data": …})`."""
    register: Callable[[Dash], None] | None = None
    """Adds the page's own callbacks and routes."""
    everywhere: Callable[[], Any] | None = None
    """Components that every page needs, such as a dialog."""
    uses_subgroup: bool = True

    def panels(self) -> Iterator[Panel]:
        return (member for tab in self.tabs for panel in tab.panels for member in panel.family())
