"""The search for rules."""

from dataclasses import replace
from typing import Any

import pandas as pd
from dash import html

from analytics import Answer, Study, wording
from analytics.rules import Rules
from analytics.rules.quoting import MOST_ROWS
from components.pages.rules.browser import BROWSER, GRID, selected_rule
from components.pages.rules.detail import SELECTED
from components.pages.rules.form import (
    DISPLAY_OPTIONS,
    LANGUAGE,
    SELECTION,
    SIDES,
    THRESHOLDS,
    SearchSize,
    opening_search,
)
from components.widgets import Choice, Column, Panel, Shown, Table, Toggle, button, cut_editor, go, message
from components.widgets.controls import Settings
from components.widgets.views import Options

_VALIDATION = Choice(
    "validation",
    "Validation",
    {"none": "None", "holdout": "Find on half, test on the rest", "repeated": "Ten splits, for stability"},
    help="Rules look stronger on the patients in whom they were found. Held-out patients give a fair estimate.",
    resets=(*SELECTION, "permutations"),
)


def _how_to_quote(answer: Answer, _: Options) -> str:
    rules = wording.count(len(answer.tables["quotable"]), "confirmed rule")
    if "holdout_seed" in answer.facts:
        return (
            f"The figures of {rules}, from held-out {answer.provenance.people} alone. That is internal validation, "
            "and holds only if you did not choose the settings after seeing them."
        )
    return f"The figures of {rules}. The p-values allow for the search; the risks and their intervals do not."


def _shared_outcome(answer: Answer) -> str:
    """The ending of every rule, if they all have the same."""
    ending = f", then {answer.tables['rules']['consequent'].iloc[0]}"
    return ending if answer.tables["quotable"]["Rule"].str.endswith(ending).all() else ""


def _quotable_rows(answer: Answer, _: Options) -> pd.DataFrame:
    table = answer.tables["quotable"]
    # An interval may go under its estimate, but is never broken itself.
    unbroken = table.replace(" to ", "\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}", regex=True)
    return unbroken.assign(Rule=table["Rule"].str.removesuffix(_shared_outcome(answer)))


def _quotable_columns(answer: Answer) -> list[Column]:
    outcome = _shared_outcome(answer)
    figures = [Column(name, name.replace(" (", "\n("), "figure") for name in answer.tables["quotable"].columns[1:]]
    return [Column("Rule", f"If …{outcome}" if outcome else "Rule"), *figures]


_QUOTABLE = Table(
    name="quotable",
    title="What can go in a paper?",
    table="quotable",
    rows=_quotable_rows,
    columns=_quotable_columns,
    sentence=_how_to_quote,
    hint=f"The best {MOST_ROWS} at most, without near-copies. For an event, risks also count those lost early, so they "
    "differ from cases / n. Click “Method and notes” under the list for the methods paragraph.",
)


def _tests_everyone(_: Study, settings: Settings) -> bool:
    return settings["validation"] != "holdout"


def _list(shown: Shown) -> list[Any]:
    return [GRID.render(shown), _offer_a_holdout(shown), cut_editor(shown)]


def _offer_a_holdout(shown: Shown) -> html.Div | None:
    if "holdout_seed" in shown.answer.facts or shown.answer.tables["rules"].empty:
        return None
    settings = {"rules.validation": "holdout", "rules.permutations": None, **dict.fromkeys(SELECTION)}
    text = f"These risks come from the {shown.study.about.people} in whom the rules were found, so they are optimistic."
    return message([html.Span(text), button("Find on half, test on the rest", go(settings=settings))])


SEARCH = Panel(
    name="rules",
    question=Rules,
    defaults=opening_search,
    options=DISPLAY_OPTIONS,
    controls=[*SIDES, _VALIDATION, SearchSize("rules", "rules to try")],
    expert=[
        *THRESHOLDS,
        Toggle(
            "keep",
            "Keep",
            {"productive": "Productive", "all": "All"},
            help="In a productive rule, each condition adds to the others.",
        ),
        Choice(
            "correction",
            "Correction",
            {"layered": "Layered Bonferroni", "benjamini_yekutieli": "Benjamini–Yekutieli"},
            help="For the number of rules tried. The first guards against any false rule, the second against many.",
            when=_tests_everyone,
        ),
        Toggle(
            "permutations",
            "Permutation test",
            {0: "Off", 199: "199", 999: "999"},
            help="Repeats the search on shuffled outcomes, to see what chance alone finds (Westfall and Young).",
            when=_tests_everyone,
        ),
        *LANGUAGE,
    ],
    views=[
        replace(GRID, render=_list),
        _QUOTABLE,
        *BROWSER[1:],
    ],
    follow_ups=selected_rule,
    embeds=[SELECTED],
)
