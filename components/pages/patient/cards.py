"""The cards that explain a patient. Each appears when the answer holds its table."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from analytics import Answer, Study, wording
from analytics.core.records import records
from analytics.explain.wording import chance_text
from components import address
from components.figures import svg
from components.figures.patient import chances
from components.figures.patient.conditions import condition_strips
from components.figures.patient.similar import similarity_map
from components.figures.patient.verdict import influences, risk_alone, risk_and_noise
from components.figures.patient.visits import visit_lines
from components.figures.patient.votes import vote_bars
from components.pages.patient.moves import step_to
from components.widgets import Chart, Choice, Choices, Column, Drawing, Table, Toggle, options
from components.widgets.controls import Control, Settings
from components.widgets.views import Options

MAGNIFICATIONS = {times: f"×{times}" for times in (1, 2, 4)}


def _fact(name: str) -> Callable[[Answer, Options], str]:
    return lambda answer, _: answer.facts[name]


def _rule_rows(answer: Answer, _: Options) -> pd.DataFrame:
    rows = [
        rule
        | {
            "text": f"{rule['rule']}. {wording.capitalised(rule['condition'])}",
            "odds": "–" if pd.isna(rule["chance"]) else chance_text(rule["chance"]),
            "record": f"{rule['correct']:,.0f} of {rule['covered']:,.0f}",
            "go": rule["filter"] and address.go(where=rule["filter"]),
            "look": "deciding" if rule["decides"] else "",
        }
        for rule in records(answer.tables["rules"])
    ]
    return pd.DataFrame(rows)


def _rule_sentence(answer: Answer, _: Options) -> str:
    shown, count = len(answer.tables["rules"]), answer.facts["rule_count"]
    cut = f"These are the {shown} nearest of {count:,} rules. " if shown < count else ""
    return f"{cut}The first that holds decides. Rules are learnt from others, so they can differ between patients."


def _class_rows(answer: Answer, _: Options) -> pd.DataFrame:
    def texts(row: dict) -> dict[str, str]:
        risk, low, high = (wording.percent(row[name], 1) for name in ("risk", "risk_low", "risk_high"))
        return {
            "sampled": f"{wording.percent(row['monte_carlo'], 1)} ± {wording.percent(row['monte_carlo_error'], 1)}",
            "observed": f"{risk} ({low} to {high})" if row["peers"] else "–",
            "status": "Ruled out" if row["ruled_out"] else "Still possible",
        }

    return pd.DataFrame([row | texts(row) for row in records(answer.tables["classes"])])


def _class_columns(answer: Answer) -> list[Column]:
    exact = [Column("closed_form", "Said if measured\nagain (exact)", "percent")] * answer.facts["is_exact"]
    return [
        Column("class", "Outcome"),
        Column("observed", "Risk when judged alike\n(95% CI)", "figure"),
        Column("base_rate", "Risk\namong all", "percent"),
        *exact,
        Column("sampled", "Said if measured\nagain (simulated)", "figure"),
        Column("status", "Status"),
    ]


def _measurements(study: Study, _: Settings) -> dict[str, str]:
    return options.labels(each for each in study.measurements.values() if each.is_numeric)


def _varied(answer: Answer) -> list[Control]:
    labels = dict(zip(answer.tables["values"]["variable"], answer.tables["values"]["label"], strict=True))
    return [Choice("vary", "Change", labels, placeholder=labels[answer.facts["varied"]])]


def _map(answer: Answer, chosen: Options) -> svg.Shape:
    magnify = chosen["magnify"] if chosen["magnify"] in MAGNIFICATIONS else 1
    return similarity_map(answer, magnify, partial(step_to, answer))


def _prototype_rows(answer: Answer, _: Options) -> pd.DataFrame:
    table = answer.tables["prototypes"]
    return table.assign(go=[step_to(answer, identifier) for identifier in table["patient"]])


VERDICT = Drawing(
    name="verdict",
    title=lambda answer: f"{answer.facts['target_label']}: why does the model say “{answer.facts['verdict']}”?",
    table="classes",
    sentence=_fact("paragraph"),
    draw=risk_and_noise,
    slide=Chart(name="verdict", title="What is the risk?", table="classes", draw=risk_alone),
)
CONDITIONS = Drawing(
    name="conditions",
    title="How firmly does each condition hold?",
    table="conditions",
    draw=condition_strips,
    hint="A condition holds in the coloured stretch. The dot is the value, and the bell its spread. “Met” is the "
    "chance that it would hold if measured again.",
)
CARDS = [
    VERDICT,
    CONDITIONS,
    Drawing(
        name="influence",
        title="Which values sway the model?",
        table="influence",
        draw=influences,
        hint="Each bar sets one value against those of the training patients. It describes the model, not a cause.",
    ),
    Table(
        name="rules",
        title="Which rules does this model use?",
        table="rules",
        sentence=_rule_sentence,
        rows=_rule_rows,
        columns=[
            Column("text", "Rule"),
            Column("outcome", "Says"),
            Column("odds", "Chance it decides,\nif measured again", "figure"),
            Column("record", "Right in training\n(optimistic)", "figure"),
        ],
        hint="Click a rule to step through the patients who meet it.",
    ),
    Table(
        name="classes",
        title="Which outcomes can be ruled out?",
        table="classes",
        sentence=_fact("ruled_out"),
        rows=_class_rows,
        columns=_class_columns,
        hint="An outcome is ruled out when both its risk and the chance that the model says it are below the level, "
        "and the risk is clearly below usual. The exact chance is in closed form; the simulated one is by Monte Carlo, "
        "± its standard error.",
    ),
    Drawing(
        name="visits",
        title="How did the measurements move, against the group?",
        table="visits",
        sentence=_fact("history"),
        draw=visit_lines,
        controls=lambda _: [Choices("measurements", "Measurements", _measurements, "The usual ones")],
        hint="Dotted lines are clinical thresholds and red lines are events. Later bands hold only those who stayed.",
    ),
    Drawing(
        name="by-visit",
        title="How would the verdict move across the visits?",
        table="by_visit",
        sentence=_fact("by_visit"),
        draw=chances.across_visits,
        hint="The model learnt from entry values, so this shows its reading of each visit, and is not a forecast.",
    ),
    Drawing(
        name="by-value",
        title="What if one value were different?",
        table="by_value",
        sentence=_fact("by_value"),
        draw=chances.against_value,
        controls=_varied,
        hint="This is how the model reacts. It does not show what treating the value would do.",
    ),
    Drawing(
        name="by-uncertainty",
        title="What if the measurements were less certain?",
        table="by_uncertainty",
        sentence=_fact("by_uncertainty"),
        draw=chances.against_uncertainty,
    ),
    Drawing(
        name="map",
        title="Who is most alike, and what happened to them?",
        table="neighbours",
        sentence=_fact("similar"),
        draw=_map,
        controls=lambda _: [
            Toggle("neighbours", "Map the nearest", {n: str(n) for n in (10, 25, 50, 100)}),
            Toggle("magnify", "Magnify", MAGNIFICATIONS),
        ],
        hint="Stress is how far the flat map distorts their distances: 0 is not at all. For an event, the risk allows "
        "for those lost early, so it can differ from the plain share. Click a point to open that patient.",
    ),
    Drawing(name="votes", title="How do other models vote?", table="votes", sentence=_fact("votes"), draw=vote_bars),
    Table(
        name="prototypes",
        title="Which prototypes are nearest?",
        table="prototypes",
        sentence=_fact("prototypes"),
        rows=_prototype_rows,
        columns=[
            Column("patient", "Prototype"),
            Column("actual", "Outcome"),
            Column("distance", "Distance", "number", digits=2),
            Column("differences", "Largest differences"),
        ],
    ),
]
