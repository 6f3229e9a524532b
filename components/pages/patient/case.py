"""The patient's panel. Its name keeps its settings out of the address, and its question is never cached."""

from analytics import Study, Subgroup
from analytics.explain.patient import MOST_SCALE, Patient
from components.pages.patient import record
from components.pages.patient.cards import CARDS
from components.pages.patient.moves import CASE
from components.widgets import Choice, Custom, Number, Panel, Slider, Toggle
from components.widgets.controls import Settings
from components.widgets.panel import Asked


class CasePanel(Panel):
    """A patient who was stepped to in one subgroup gives way to the first of another."""

    def asked(self, study: Study, subgroup: Subgroup, chosen: Settings | None = None) -> Asked:
        settings, scope = dict(chosen or {}), [subgroup.group, *map(str, subgroup.where)]
        if settings.pop("chosen_in", scope) != scope and settings.get("patient"):
            settings |= {"patient": "", "values": None}
        return super().asked(study, subgroup, settings)


def _sources(study: Study, _: Settings) -> dict[str, str]:
    from_visits = {"visits": "Scatter between visits"} if study.measurements else {}
    return {**from_visits, "range": "2.5% of range", "fitted": "Fitted"}


def _is_about_noise(_: Study, settings: Settings) -> bool:
    return any(part in settings["parts"] for part in ("why", "what_if"))


PATIENT = CasePanel(
    name=CASE,
    question=Patient,
    defaults=lambda study: {"uncertainty": "visits" if study.measurements else "range"},
    options={"magnify": 1},
    controls=[
        Toggle(
            "uncertainty",
            "Spread of each measurement",
            _sources,
            help="How far a second measurement would stray, as a standard deviation. Type your own beside any "
            "value. “Fitted” is the share of the range that predicts held-out patients best.",
            when=_is_about_noise,
        ),
        Slider("scale", "Multiply the spreads by", 0, MOST_SCALE, 0.1, when=_is_about_noise),
    ],
    expert=[
        Choice(
            "order",
            "Step through",
            {"doubt": "Closest calls first", "score": "Highest score first", "listed": "As listed"},
        ),
        Number("rule_out", "Rule out below (%)", percent=True),
    ],
    views=[
        Custom(
            name="record",
            title=record.title,
            table="values",
            sentence=lambda answer, _: "",
            render=record.record,
        ),
        *CARDS,
    ],
)
