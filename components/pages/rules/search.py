"""The search for rules."""

from dataclasses import replace

from analytics import Answer
from analytics.rules import Rules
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
from components.widgets import Choice, Panel, Toggle, cut_editor
from components.widgets.views import Options

_VALIDATION = Choice(
    "validation",
    "Validation",
    {"none": "None", "holdout": "Find on half, test on the rest", "repeated": "Ten splits, for stability"},
    help="Rules look stronger on the patients in whom they were found. Held-out patients give a fair estimate.",
    resets=SELECTION,
)


def _sentence(answer: Answer, _: Options) -> str:
    held_out = " These figures are from the held-out half, which the search never saw."
    return answer.headline + (held_out if "holdout_seed" in answer.facts else "")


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
            "correction", "Correction", {"layered": "Layered Bonferroni", "benjamini_yekutieli": "Benjamini–Yekutieli"}
        ),
        Toggle("permutations", "Permutation test", {0: "Off", 199: "199", 999: "999"}, help="Westfall and Young's."),
        *LANGUAGE,
    ],
    views=[
        replace(GRID, sentence=_sentence, render=lambda shown: [GRID.render(shown), cut_editor(shown)]),
        *BROWSER[1:],
    ],
    follow_ups=selected_rule,
    embeds=[SELECTED],
)
