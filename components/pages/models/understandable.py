"""A few short rules, what their shortness costs, where they are unsure, and whether they would come back."""

import pandas as pd
from dash import html

from analytics import Answer, Study, wording
from analytics.models.names import LABELS
from analytics.models.understandable import questions
from analytics.models.understandable.sentences import among_answered, trade_off
from analytics.models.understandable.settings import ERROR_COSTS, MOST_CONDITIONS, QUOTED_COST, RULE_LEARNERS
from components.figures.cohort.moves import list_patients
from components.figures.models import parts
from components.figures.understandable.bounds import shown_cost, trade_off_curve
from components.figures.understandable.simplicity import MEASURES, simplicity_curves
from components.figures.understandable.stability import returning_rules, returning_variables
from components.pages.models import forms
from components.widgets import (
    Chart,
    Choice,
    Column,
    Panel,
    Shown,
    Switch,
    Tab,
    Table,
    Toggle,
    button,
    embed,
    go,
    message,
)
from components.widgets.controls import Settings
from components.widgets.tables import by_position
from components.widgets.views import Options

MOST_PROFILE_ROWS = 10
TASK = ("target", "predictors", "horizon", "folds", "seed", "balanced")
DETECTION = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
RULE_COLUMNS = [
    Column("rule", "If"),
    Column("outcome", "Then"),
    Column("patients", "n", "count", help="Those whom no earlier rule took"),
    Column("right", "Share right (95% interval)", "figure", help="For an event, weighted for loss to follow-up"),
]


def _estimates(table: pd.DataFrame, name: str) -> list[str]:
    rows = table.to_dict("records")
    return ["–" if pd.isna(row[name]) else parts.estimate(row, name, 0, percent=True) for row in rows]


def _rules(rules: pd.DataFrame) -> pd.DataFrame:
    moves = [list_patients(condition) for condition in rules["condition"]]
    return rules.assign(right=_estimates(rules, "confidence"), go=moves)


def _detection(answer: Answer, _: Options) -> pd.DataFrame:
    """Of two classes, one row says it all."""
    table = answer.tables["detection"]
    table = table[table["class"] == answer.facts["focus"]] if len(table) == 2 else table
    return table.assign(**{name: _estimates(table, name) for name in DETECTION})


def _accuracy(answer: Answer, _: Options) -> str:
    overall = answer.tables["overall"].iloc[0]
    accuracy, balanced = (parts.estimate(overall, name, 0, percent=True) for name in MEASURES)
    return f"Accuracy is {accuracy}, and balanced accuracy {balanced}."


def _bounded(answer: Answer, options: Options) -> pd.DataFrame:
    rules = answer.tables["rules"]
    return _rules(rules[rules["cost"] == shown_cost(options)])


def _among_answered(answer: Answer, options: Options) -> str:
    return among_answered(answer.tables["curve"], shown_cost(options), answer.facts)


def _profiles(answer: Answer, _: Options) -> pd.DataFrame:
    profiles = answer.tables["profiles"].set_index("profile")
    summary = {
        "Class": profiles["class"],
        f"{wording.capitalised(answer.facts['people'])} nearest to it": profiles["patients"].map("{:,}".format),
        "Of those, in its class": profiles["confidence"].map(wording.percent),
    }
    head = pd.DataFrame(summary).T.reset_index(names="variable")
    return by_position(pd.concat([head, answer.tables["values"].head(MOST_PROFILE_ROWS)]))


SIMPLICITY = Panel(
    name="simplicity",
    question=questions.Simplicity,
    defaults=forms.opening_learners,
    options={"measure": "", "marked": ""},
    views=[
        Chart(
            name="curve",
            title="How much accuracy does simplicity cost?",
            table="curve",
            draw=simplicity_curves,
            controls=lambda answer: [Choice("measure", "Measure", MEASURES, MEASURES[answer.facts["measure"]])],
            hint="All on the same folds, with 95% intervals. Click a point for such rules. A point picked for being "
            "highest is a little optimistic.",
        )
    ],
)
BOUNDS = Panel(
    name="bounds",
    question=questions.RuleBounds,
    options={"cost": QUOTED_COST},
    views=[
        Chart(
            name="curve",
            title="How many errors does “don't know” save?",
            table="curve",
            draw=trade_off_curve,
            sentence=lambda answer, options: trade_off(answer.tables["curve"], shown_cost(options), answer.facts),
            half=True,
        ),
        Table(
            name="rules",
            title="Where do the optimised bounds lie?",
            table="rules",
            rows=_bounded,
            columns=RULE_COLUMNS,
            sentence=_among_answered,
            controls=lambda _: [
                Toggle("cost", "Cost of an error, in right answers", {c: f"{c:g}" for c in ERROR_COSTS})
            ],
            hint="These rules were fitted to everyone, while the sentence and the curve come from each fold's own. The "
            "first that holds decides. Click one for its patients.",
            half=True,
        ),
    ],
)
STABILITY = Panel(
    name="stability",
    question=questions.RuleStability,
    views=[
        Chart(
            name="rules",
            title="Would the same rules come back?",
            table="stability",
            draw=returning_rules,
            hint="A rule comes back if a new one picks out nearly the same patients. Click a bar for them.",
            half=True,
        ),
        Chart(
            name="variables",
            title="Which variables come back?",
            table="variables",
            draw=returning_variables,
            sentence=lambda answer, _: "{label} is used most, in {used:.0%} of the resamples.".format_map(
                answer.tables["variables"].iloc[0]
            ),
            hint="Grey variables are not in the rules on show.",
            half=True,
        ),
    ],
)
TYPICAL = Panel(
    name="typical",
    question=questions.TypicalPatients,
    views=[
        Table(
            name="profiles",
            title="What does a typical member of each class look like?",
            table="values",
            rows=_profiles,
            columns=lambda answer: [
                Column(str(i), wording.capitalised(name)) for i, name in enumerate(answer.tables["values"])
            ],
            controls=lambda _: [Toggle("learner", "Show", {"sbl": "Real prototypes", "fsm": "Fuzzy nodes"})],
            hint=f"Up to {MOST_PROFILE_ROWS} variables, those that matter most first. A node is a centre ± its width.",
        )
    ],
)


def _opening(study: Study) -> Settings:
    """With a rare class the most accurate rule is “nobody”, which leaves nothing to read."""
    return {**forms.opening_on_classes(study), "balanced": True}


def _follow_ups(shown: Shown) -> html.Div:
    asked, facts = shown.answer.provenance.question, shown.answer.facts
    task = {name: asked[name] for name in TASK if name in asked}
    rules = {name: asked[name] for name in (*TASK, "learner", "max_conditions") if name in asked}
    if facts["conditions"]:
        about_rules, offer = [embed(BOUNDS, **rules), embed(STABILITY, **rules)], None
    else:
        about_rules, offer = [], _offer(facts["balanced"], limited=bool(asked.get("max_conditions")))
    return html.Div([offer, embed(SIMPLICITY, **task, marked=asked["learner"]), *about_rules, embed(TYPICAL, **task)])


def _offer(balanced: bool, *, limited: bool) -> html.Div | None:
    if balanced:
        text = html.Span("Any rule here may well be chance. ")
        anyway = button("Show the best two conditions", go(settings={"short.max_conditions": 2}))
        return None if limited else message([text, anyway])
    text = html.Span("To find who is at raised risk of a rare class, let every class count as much as the others. ")
    return message([text, button("Weigh classes equally", go(settings={"short.balanced": True}))])


SHORT = Panel(
    name="short",
    question=questions.ShortRules,
    defaults=_opening,
    controls=[
        Choice("target", "Predict", forms.class_targets),
        forms.HORIZON,
        forms.PREDICTORS,
        Choice(
            "learner",
            "Learner",
            {name: LABELS[name] for name in RULE_LEARNERS},
            help="Three ways to find rules: from a small tree (SSV), a neural network (MLP2LN), or boxes drawn around "
            "similar patients (FSM).",
        ),
        Choice(
            "max_conditions",
            "Simplicity",
            {limit: f"At most {wording.count(limit, 'condition')}" for limit in range(1, MOST_CONDITIONS + 1)},
            "By cross-validation",
            help="The most conditions that all the rules together may have.",
        ),
        Switch("balanced", "Weigh classes equally", help="So that a rare class gets rules of its own."),
    ],
    expert=[control for control in forms.FOLDS if control.field != "repeats"],
    views=[
        Table(
            name="rules",
            title=parts.titled("which few rules predict it?"),
            table="rules",
            rows=lambda answer, _: _rules(answer.tables["rules"]),
            columns=[*RULE_COLUMNS, Column("prevalence", "Share among all", "percent", digits=0)],
            hint="The first rule that holds decides. These shares come from the patients that the rules were fitted "
            "to, so they are optimistic. Click a rule for its patients.",
        ),
        Table(
            name="detection",
            title="How well do such rules do on patients they never saw?",
            table="detection",
            rows=_detection,
            sentence=_accuracy,
            columns=[
                Column("class", "Class"),
                Column("patients", "n", "count"),
                *(Column(name, label, "figure") for name, label in DETECTION.items()),
            ],
            hint="By cross-validation, with 95% intervals. PPV and NPV: positive and negative predictive value.",
        ),
    ],
    follow_ups=_follow_ups,
    embeds=[SIMPLICITY, BOUNDS, STABILITY, TYPICAL],
)
TAB = Tab("simple", "Short rules", [SHORT])
