"""The ways to show an answer. Each view is one card on a page, and can be one slide of a report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from dash import html

from analytics import Answer, Study
from components.widgets.controls import Control
from components.widgets.elements import graph
from components.widgets.footer import Counts, fewest_and_most, stated
from components.widgets.tables import Column, grid, plain_table

Options = Mapping[str, Any]
"""A panel's settings that change only how its answer is shown."""


@dataclass(frozen=True)
class Shown:
    """An answer in its place on a page."""

    answer: Answer
    options: Options
    study: Study
    panel: str

    def controls(self, *controls: Control) -> html.Div:
        """Controls inside a card, for those whose options come from the answer."""
        settings = {**self.answer.provenance.question, **self.options}
        return html.Div([each.render(self.panel, self.study, settings) for each in controls], className="controls")


@dataclass(frozen=True, kw_only=True)
class View(ABC):
    name: str
    """Pins store it, so it must not change."""
    title: str | Callable[[Answer], str]
    """A question."""
    table: str
    """The answer's table that downloads. The view is left out when the answer lacks it."""
    sentence: Callable[[Answer, Options], str] | None = None
    """By default a panel's first view says the answer's headline."""
    hint: str = ""
    """How to read it, or what a click does."""
    half: bool = False
    """Shares its row with the next view on a wide screen."""
    controls: Callable[[Answer], Sequence[Control]] | None = None
    analysed: Counts = stated
    """By default the answer's fact `patients`."""
    topics: Sequence[str] = ()
    """Phrases that mark a sentence of the methods or notes as its own. Other views' slides leave that sentence out."""

    def heading(self, answer: Answer) -> str:
        return self.title(answer) if callable(self.title) else self.title

    def patients(self, answer: Answer) -> tuple[int, ...]:
        """The fewest and the most that its figures rest on."""
        return fewest_and_most(self.analysed(answer))

    def as_slide(self) -> "View | None":
        return self

    @abstractmethod
    def body(self, shown: Shown) -> Any: ...


@dataclass(frozen=True, kw_only=True)
class Chart(View):
    """A click on a point whose `customdata` is, or ends with, a move from `go` makes that move."""

    draw: Callable[[Answer, Options], go.Figure]

    def body(self, shown: Shown) -> Any:
        return graph(self.draw(shown.answer, shown.options))


@dataclass(frozen=True, kw_only=True)
class Drawing(View):
    """Made with `figures.svg`. It can be saved as a picture."""

    draw: Callable[[Answer, Options], dict[str, Any]]
    slide: Chart | None = None
    """What stands for it in a report."""

    def as_slide(self) -> View | None:
        return self.slide

    def body(self, shown: Shown) -> Any:
        return self.draw(shown.answer, shown.options)


@dataclass(frozen=True, kw_only=True)
class Table(View):
    columns: Sequence[Column] | Callable[[Answer], Sequence[Column]]
    rows: Callable[[Answer, Options], pd.DataFrame] | None = None
    """By default the table itself. In a sortable view these must be its rows, in its order."""
    sortable: bool = False
    unfiltered: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    """The rows that a slide starts from when the reader has filtered none. By default all."""

    def content(self, answer: Answer, options: Options) -> tuple[pd.DataFrame, Sequence[Column]]:
        rows = self.rows(answer, options) if self.rows else answer.tables[self.table]
        return rows, self.columns(answer) if callable(self.columns) else self.columns

    def body(self, shown: Shown) -> Any:
        rows, columns = self.content(shown.answer, shown.options)
        return grid(rows, columns, f"{shown.panel}-{self.name}-grid") if self.sortable else plain_table(rows, columns)


@dataclass(frozen=True, kw_only=True)
class Custom(View):
    render: Callable[[Shown], Any]
    slide: Chart | Table | None = None
    """What stands for it in a report. Without one it can't be pinned."""

    def as_slide(self) -> View | None:
        return self.slide

    def body(self, shown: Shown) -> Any:
        return self.render(shown)
