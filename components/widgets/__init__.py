"""What pages are declared with."""

from components.address import go
from components.widgets.card import embed
from components.widgets.controls import Choice, Choices, Number, Slider, Switch, Text, Toggle
from components.widgets.cuts import cut_editor
from components.widgets.elements import button, graph, message
from components.widgets.page import Page, Tab
from components.widgets.panel import Panel
from components.widgets.tables import Column, grid, plain_table
from components.widgets.views import Chart, Custom, Drawing, Shown, Table

__all__ = [
    "Chart",
    "Choice",
    "Choices",
    "Column",
    "Custom",
    "Drawing",
    "Number",
    "Page",
    "Panel",
    "Shown",
    "Slider",
    "Switch",
    "Tab",
    "Table",
    "Text",
    "Toggle",
    "button",
    "cut_editor",
    "embed",
    "go",
    "graph",
    "grid",
    "message",
    "plain_table",
]
