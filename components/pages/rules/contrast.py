"""Where a rule differs between two groups."""

from typing import Any

import pandas as pd

from analytics import Answer, Study
from analytics.rules import RuleContrast
from analytics.rules.pairs import THE_REST, top_bands, usual_pair
from analytics.rules.sentences import rule_patients
from analytics.study import ALL, OneOf
from analytics.wording import capitalised
from components.pages.rules.browser import ADJUSTED_P, rule_grid, side_columns, without_near_copies
from components.pages.rules.form import DISPLAY_OPTIONS, LANGUAGE, SIDES, THRESHOLDS, SearchSize, opening_search
from components.widgets import Choice, Column, Custom, Number, Panel, Shown, Table, go
from components.widgets.controls import Settings
from components.widgets.footer import in_each_row
from components.widgets.tables import MOST_GRID_ROWS

MOST_CATEGORIES = 6
TITLE = "Where does a rule differ between the two groups?"


def _groups(study: Study, _: Settings) -> dict[str, str]:
    """The named groups, each category of the variables that have few, and the top of each number."""
    named = {name: f"{group.label} ({name})" for name, group in study.groups.items()}
    categories = {
        str(OneOf(name, (category,))): f"{variable.label}: {category}"
        for name, variable in study.variables.items()
        if len(variable.categories) <= MOST_CATEGORIES
        for category in variable.categories
    }
    bands = {str(band): capitalised(band.describe(study.variables)) for band in top_bands(study, study.variables)}
    return named | categories | bands


def _defaults(study: Study) -> Settings:
    first, second = usual_pair(study)
    return {**opening_search(study), "first": str(first), "second": str(second)}


def _rows(answer: Answer) -> pd.DataFrame:
    rules = answer.tables["contrasts"]
    sizes = {f"n_{group}": rules[f"a_{group}"] + rules[f"b_{group}"] for group in ("first", "second")}
    return rules.assign(**sizes)


def _columns(answer: Answer) -> list[Column]:
    names = [
        name if name in answer.provenance.groups else usual
        for name, usual in zip(answer.facts["groups"], ("1st", "2nd"), strict=True)
    ]
    measure = "Risk" if answer.facts["timed"] else "Share"
    return [
        *side_columns(answer.tables["contrasts"]),
        Column("risk_first", f"{measure} in {names[0]}", "percent", digits=0, width=62),
        Column("risk_second", f"{measure} in {names[1]}", "percent", digits=0, width=62),
        ADJUSTED_P,
        Column(
            "p_interaction",
            "Own effect p",
            "p",
            width=72,
            help="Whether the rule's odds ratio differs, beyond the groups' difference overall. Not adjusted.",
        ),
        Column("n_first", f"n in {names[0]}", "count", width=58, help="Those who meet the “if”"),
        Column("n_second", f"n in {names[1]}", "count", width=58, help="Those who meet the “if”"),
    ]


def _browser(shown: Shown) -> Any:
    rules = _rows(shown.answer)
    group = ALL if shown.answer.facts["groups"][0] in shown.study.groups else None
    sides = rules.head(MOST_GRID_ROWS).filter(like="_where").to_dict("records")
    moves = [go(page="cohort", group=group, where=rule_patients(rule, outcome_known=False)) for rule in sides]
    return rule_grid(shown, rules, _columns(shown.answer), moves)


CONTRAST = Panel(
    name="rule-contrast",
    question=RuleContrast,
    defaults=_defaults,
    options=DISPLAY_OPTIONS,
    controls=[
        Choice("first", "First group", _groups),
        Choice("second", "Second group", lambda study, settings: {THE_REST: "The rest", **_groups(study, settings)}),
        *SIDES,
        SearchSize("rule_contrast", "rules to try"),
    ],
    expert=[
        Number("min_difference", "Least difference (points)", percent=True, help="In confidence."),
        Number("min_ratio", "Least ratio"),
        Choice(
            "direction",
            "Direction",
            {"either": "Either", "first_higher": "Higher in the first", "second_higher": "Higher in the second"},
        ),
        *THRESHOLDS,
        *LANGUAGE,
    ],
    views=[
        Custom(
            name="contrasts",
            title=TITLE,
            table="contrasts",
            render=_browser,
            analysed=in_each_row("contrasts", *(f"{cell}_{group}" for cell in "abcd" for group in ("first", "second"))),
            slide=Table(
                name="contrasts",
                title=TITLE,
                table="contrasts",
                rows=lambda answer, _: _rows(answer),
                sortable=True,
                unfiltered=without_near_copies,
                columns=_columns,
            ),
            hint="Where the groups differ overall, most rules differ too: “own effect” asks whether a rule adds to "
            "that. Click a rule for its patients.",
        )
    ],
)
