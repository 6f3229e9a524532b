"""Form controls. Each writes one setting to the address, and needs no callback."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import dash_bootstrap_components as dbc
from dash import dcc, html
from dash.development.base_component import Component

from analytics import Study
from components.widgets.elements import aria, icon

Settings = Mapping[str, Any]
Offered = Mapping[Any, str] | Callable[[Study, Settings], Mapping[Any, str]]
"""Labels by value, or a function that makes them from the study and the panel's settings."""


@dataclass(frozen=True)
class Control(ABC):
    field: str
    label: str
    _: KW_ONLY
    help: str = ""
    resets: tuple[str, ...] = ()
    """Fields that return to their defaults when this one changes."""
    when: Callable[[Study, Settings], bool] | None = None
    """Hides the control where it has no bearing."""

    def render(self, panel: str, study: Study, settings: Settings) -> Component | None:
        if self.when and not self.when(study, settings):
            return None
        name = f"{panel}.{self.field}"
        identity = {"type": "control", "name": name}
        widget = self.widget(identity, settings.get(self.field), study, settings)
        shown = {
            "name": name,
            "value": widget.value,  # type: ignore[attr-defined]
            "scale": self.scale,
            "resets": [field if "." in field else f"{panel}.{field}" for field in self.resets],
        }
        hint = self.help and html.Span(
            icon("question-circle"), className="hint", tabIndex=0, role="img", **aria(label=self.help)
        )
        target = f'{{"name":"{name}","type":"control"}}'
        return html.Div(
            [
                html.Div([html.Label(self.label, htmlFor=target), hint], className="control-label"),
                widget,
                dcc.Store({"type": "control-shown", "name": name}, data=shown),
            ],
            className=f"control control-{type(self).__name__.lower()}",
            role="group",
            key=name,
            **aria(label=self.label),
        )

    @property
    def scale(self) -> int:
        """What the value is multiplied by for display."""
        return 1

    @abstractmethod
    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component: ...


@dataclass(frozen=True)
class Choice(Control):
    options: Offered
    placeholder: str = ""
    """What it means to choose nothing. Without it, something must be chosen."""

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        value = value if isinstance(value, str | int | float) and value != "" else None
        options = self.listed(study, settings, [] if value is None else [value])
        return dcc.Dropdown(
            options,
            value,
            id=identity,
            clearable=bool(self.placeholder),
            placeholder=self.placeholder,
            searchable=len(options) > 8,
            maxHeight=340,
        )

    def listed(self, study: Study, settings: Settings, chosen: list[Any]) -> Any:
        labels = dict(self.options(study, settings) if callable(self.options) else self.options)
        labels |= {value: str(value) for value in chosen if value not in labels}
        return [{"value": value, "label": label} for value, label in labels.items()]


class Choices(Choice):
    """Several of the options."""

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        values = value if isinstance(value, list | tuple) else [value]
        chosen = [each for each in values if isinstance(each, str | int | float)]
        options = self.listed(study, settings, chosen)
        return dcc.Dropdown(
            options, chosen, id=identity, multi=True, debounce=True, placeholder=self.placeholder, maxHeight=340
        )


class Toggle(Choice):
    """One of two to four options, all on show."""

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        return dbc.RadioItems(
            self.listed(study, settings, []),
            value=value if isinstance(value, str | int | float) else None,
            id=identity,
            className="segmented",
            inputClassName="btn-check",
            labelClassName="segment",
            labelCheckedClassName="chosen",
        )


@dataclass(frozen=True)
class Number(Control):
    """The question checks the range, so that a wrong value gets its sentence."""

    _: KW_ONLY
    percent: bool = False
    """A share, typed as a percentage."""
    placeholder: str = ""

    @property
    def scale(self) -> int:
        return 100 if self.percent else 1

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        shown = round(value * self.scale, 10) if isinstance(value, int | float) else None
        return dbc.Input(
            id=identity, value=shown, type="number", step="any", debounce=True, placeholder=self.placeholder
        )


@dataclass(frozen=True)
class Text(Control):
    placeholder: str = ""

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        text = "" if value is None else str(value)
        return dbc.Input(id=identity, value=text, debounce=True, placeholder=self.placeholder, autocomplete="off")


@dataclass(frozen=True)
class Slider(Control):
    low: float
    high: float
    step: float

    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        shown = value if isinstance(value, int | float) else self.low
        return dcc.Slider(self.low, self.high, self.step, value=shown, id=identity, marks=None)


class Switch(Control):
    def widget(self, identity: dict[str, str], value: Any, study: Study, settings: Settings) -> Component:
        return dbc.Switch(id=identity, value=bool(value))
