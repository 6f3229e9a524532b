"""The model: its form, how good it is, and the way to the patient's part."""

from dataclasses import replace

from dash import html

from analytics import Answer, Study, Subgroup, wording
from analytics.explain.patient_model import ModelChoice, PatientModel
from analytics.models.names import LABELS
from components.pages.models.forms import CLASS_TARGET, HORIZON, PREDICTORS, opening_on_classes
from components.pages.patient.case import PATIENT
from components.pages.patient.moves import CASE
from components.widgets import (
    Choice,
    Column,
    Custom,
    Number,
    Panel,
    Shown,
    Switch,
    Table,
    Toggle,
    button,
    embed,
    go,
)
from components.widgets.controls import Settings
from components.widgets.elements import aria
from components.widgets.panel import Asked
from components.widgets.views import Options

NAME = "explainer"
PARTS = {
    "why": "Why",
    "visits": "Visits",
    "what_if": "What if",
    "similar": "Similar patients",
    "opinions": "Second opinions",
}
LEARNERS = {name: f"{LABELS[name]} (rules)" for name in ("ssv", "mlp2ln", "fsm_rectangular", "c45", "ridor", "id3")} | {
    name: LABELS[name] for name in ("logistic", "naive_bayes", "boosting", "mlp", "svm", "knn", "fsm", "sbl")
}


class ModelPanel(Panel):
    """A rule's patients are too few and too alike to learn from, so by default the bar only says whom to show."""

    def asked(self, study: Study, subgroup: Subgroup, chosen: Settings | None = None) -> Asked:
        chosen = chosen or {}
        learnt_from = subgroup if chosen.get("learn_from") == "subgroup" else Subgroup()
        return super().asked(study, learnt_from, {**chosen, "opinions": chosen.get("show") == "opinions"})


def _quality(answer: Answer, _: Options) -> str:
    row = answer.tables["quality"].set_index("class").loc[answer.facts["focus"]]
    recall, precision, base = (wording.percent(row[name]) for name in ("recall", "precision", "precision_chance"))
    if not row["predicted"]:
        return f"{answer.headline} It never says “{row.name}”, so only its scores tell patients apart."
    return (
        f"{answer.headline} It finds {recall} of the {row['support']:,} with “{row.name}”, and when it says so it is "
        f"right {precision} of the time, against {base} by chance."
    )


def _opening(part: str) -> str:
    """The visits owe nothing to the model, so it is scrolled out of their way."""
    return go(settings={f"{NAME}.show": part}, reveal=CASE if part == "visits" else None)


def _patient_part(shown: Shown) -> html.Div:
    parts = {name: title for name, title in PARTS.items() if name != "visits" or shown.study.measurements}
    part = shown.options["show"] if shown.options["show"] in parts else "why"
    tabs = [button(title, _opening(name), "part", **aria(pressed=name == part)) for name, title in parts.items()]
    choice = {name: shown.answer.provenance.question.get(name) for name in ModelChoice.model_fields}
    patient = embed(PATIENT, **choice, parts=[part], learn_from=shown.options["learn_from"])
    return html.Div([html.Nav(tabs, className="tabs patient-tabs", **aria(label="Views")), patient])


_BY_CLASS = Table(
    name="quality",
    title="How good is the model, for each class?",
    table="quality",
    columns=[
        Column("class", "Class"),
        Column("support", "Patients", "count"),
        Column("recall", "Found (recall)", "percent"),
        Column("precision", "Right when said (precision)", "percent"),
        Column("precision_chance", "Right by chance", "percent"),
        Column("auc", "AUC", "number", digits=2),
    ],
)
_VARIED = (f"{CASE}.vary",)

MODEL = ModelPanel(
    name=NAME,
    question=PatientModel,
    defaults=opening_on_classes,
    options={"show": "why", "learn_from": "study"},
    controls=[
        replace(CLASS_TARGET, resets=_VARIED),
        replace(PREDICTORS, placeholder="The usual predictors", resets=_VARIED),
        Choice("learner", "With", LEARNERS),
    ],
    expert=[
        HORIZON,
        Number("max_conditions", "Most conditions", help="In all the rules together, for the learners of short rules."),
        Switch("balanced", "Weigh classes equally", help="Otherwise the best rule for a rare outcome is “nobody”."),
        Number("folds", "Folds"),
        Toggle("learn_from", "Learn from", {"study": "The whole study", "subgroup": "This subgroup"}),
    ],
    views=[
        Custom(
            name="quality",
            title="How good is the model?",
            table="quality",
            sentence=_quality,
            render=lambda shown: None,
            slide=_BY_CLASS,
        )
    ],
    follow_ups=_patient_part,
    embeds=[PATIENT],
)
