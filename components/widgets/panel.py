"""A panel declares one question: its form, and the views of its answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from analytics import Answer, Question, Study, Subgroup, UserError, ask
from analytics.errors import unknown
from analytics.questions import as_question
from components.address import Address
from components.widgets.controls import Control, Settings
from components.widgets.views import Options, Shown, View


@dataclass(frozen=True, eq=False, kw_only=True)
class Panel:
    name: str
    """Unique across pages. It prefixes the panel's settings in the address, and pins store it."""
    question: type[Question]
    views: Sequence[View]
    defaults: Callable[[Study], Settings] = lambda study: {}
    """The fields of an opening question that suits the study. Raises UserError if there is none."""
    options: Options = field(default_factory=dict)
    """The display options, with their defaults. Every other setting is a field of the question."""
    controls: Sequence[Control] = ()
    expert: Sequence[Control] = ()
    follow_ups: Callable[[Shown], Any] | None = None
    """What comes under the cards, such as another panel through `embed`."""
    embeds: Sequence["Panel"] = ()
    """The panels that it may embed."""

    def settings(self, study: Study, chosen: Settings) -> dict[str, Any]:
        """Every field and option as the form shows it, whether or not they make a valid question."""
        fields = self.question.model_fields.items()
        standard = {
            name: each.get_default(call_default_factory=True) for name, each in fields if not each.is_required()
        }
        return to_jsonable_python({**standard, **self.options, **self.defaults(study), **chosen}, fallback=str)

    def asked(self, study: Study, subgroup: Subgroup, chosen: Settings | None = None) -> "Asked":
        fields = to_jsonable_python({**self.defaults(study), **(chosen or {})}, fallback=str)
        options = {name: _checked(name, fields.pop(name, usual), usual) for name, usual in self.options.items()}
        return Asked(self, study, subgroup, as_question({**fields, "kind": self.question.kind}), options)

    def view(self, name: str) -> View:
        views = {view.name: view for view in self.views}
        if name not in views:
            raise unknown("view", name, views)
        return views[name]

    def sentence(self, view: View, answer: Answer, options: Options) -> str:
        if view.sentence:
            return view.sentence(answer, options)
        return answer.headline if view is self.views[0] else ""

    def family(self) -> Iterator["Panel"]:
        yield self
        for panel in self.embeds:
            yield from panel.family()


@dataclass(frozen=True)
class Asked:
    """A panel's question as it stands at one address."""

    panel: Panel
    study: Study
    subgroup: Subgroup
    question: Question
    options: Options

    def answer(self) -> Answer:
        return ask(self.study, self.question, self.subgroup)


class PanelRequest:
    """What the browser sends for a panel: its name, the part of the address that it depends on, and its presets."""

    def __init__(self, sent: Mapping[str, Any]) -> None:
        self.panel = panel_named(sent["panel"])
        self.address = Address(sent["query"])
        self.chosen = {**sent["preset"], **self.address.settings(self.panel.name)}

    def asked(self) -> Asked:
        return self.panel.asked(self.address.study(), self.address.subgroup(), self.chosen)


def panel_named(name: str) -> Panel:
    from components.pages import PANELS  # the pages are made of panels

    if name not in PANELS:
        raise UserError("This version of CohortLens no longer has that analysis.")
    return PANELS[name]


def _checked(name: str, value: Any, usual: Any) -> Any:
    alike = next((kinds for kinds in (bool, int | float, str, list | tuple) if isinstance(usual, kinds)), object)
    if not isinstance(value, alike):
        raise UserError(f"The setting “{name}” can't be {value!r:.80}.")
    return value
