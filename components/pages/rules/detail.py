"""One rule, selected from a list or typed."""

from dataclasses import replace
from typing import Any

import pandas as pd
from dash import html

from analytics import Answer, Condition, NotEnoughData, Study, wording
from analytics.cohort.choosing import key_variables
from analytics.models.future import usual_horizon
from analytics.rules import OneRule
from analytics.rules.attributes import Attribute
from analytics.rules.outcomes import YES, within_arguments
from analytics.rules.sentences import Row, estimate, rule_patients
from analytics.stats.multiplicity import ALPHA
from analytics.study import OneOf
from components.figures.cohort.survival import event_curves
from components.figures.rules.detail import condition_bars, group_bars
from components.pages.rules.form import HORIZON
from components.widgets import Chart, Choices, Column, Custom, Panel, Shown, Switch, Table, Text, button, go, options
from components.widgets.controls import Settings
from components.widgets.footer import in_each_row
from components.widgets.tables import plain_table
from components.widgets.views import Options

SYNTAX = 'As in: age >= 48 and (bmi >= 30 or smoking == "never"). The data dictionary lists the names.'
FEWEST_FOR_A_RATIO, FEWEST_FOR_AN_EXAMPLE = 5, 10
MEASURES = (Column("measure", "Measure"), Column("value", "Estimate (95% interval)", "figure"))
COUNTED = in_each_row("rules", *"abcd")


def rule_fields(rule: Row) -> dict[str, Any]:
    """An event goes by its name and horizon, which are easier to edit than its recipe."""
    fields = {side: rule[f"{side}_where"] or None for side in ("antecedent", "consequent", "condition")}
    consequent = Condition.parse(rule["consequent_where"])
    match within_arguments(consequent):
        case (event, horizon, 0) if consequent == OneOf(consequent.variables[0], (YES,)):
            return fields | {"consequent": event, "horizon": horizon}
    return fields


def _about(answer: Answer) -> str:
    """Each card names its rule, since it may be pinned or saved alone."""
    rule = answer.tables["rules"].iloc[0]
    among = f", where {rule['condition']}" if rule["condition"] else ""
    unseen = f", in held-out {answer.provenance.people}" if answer.facts["held_out"] else ""
    return f"For “{rule['antecedent']}”{among}{unseen}:"


def _measures(answer: Answer, _: Options) -> pd.DataFrame:
    rule = answer.tables["rules"].iloc[0]
    rows = {
        "Risk with the “if”": estimate(rule, "risk", lambda risk: wording.percent(risk, 1)),
        "Risk without it": estimate(rule, "risk_without", lambda risk: wording.percent(risk, 1)),
        "Risk ratio": estimate(rule, "ratio", lambda ratio: wording.number(ratio, 2)),
        "Difference, in points": estimate(rule, "difference", lambda difference: wording.number(100 * difference)),
        "Fisher's test, one-sided": wording.p_value(rule["p"]),
        **(
            {"Log-rank test over those years, one-sided": wording.p_value(rule["p_logrank"])}
            if answer.facts["timed"]
            else {}
        ),
    }
    return pd.DataFrame({"measure": list(rows), "value": list(rows.values())})


def _counts_and_measures(answer: Answer, options: Options) -> pd.DataFrame:
    """A slide has room for one table, so the four-fold table becomes its first two rows."""
    a, b, c, d = answer.tables["rules"].iloc[0][list("abcd")]
    among = ", leaving out those lost early" if answer.facts["timed"] else ""
    counts = {
        "measure": [f"Cases with the “if”{among}", f"Cases without it{among}"],
        "value": [f"{a:,} of {a + b:,}", f"{c:,} of {c + d:,}"],
    }
    return pd.concat([pd.DataFrame(counts), _measures(answer, options)], ignore_index=True)


def _fourfold(shown: Shown) -> Any:
    answer, people = shown.answer, shown.answer.provenance.people
    rule = answer.tables["rules"].iloc[0]
    a, b, c, d = (int(rule[cell]) for cell in "abcd")
    cells = pd.DataFrame(
        [("Meet the “if”", a, b, a + b), ("Do not", c, d, c + d), ("All counted", a + c, b + d, a + b + c + d)],
        columns=["side", "yes", "no", "all"],
    )
    outcome = Column("yes", wording.capitalised(rule["consequent"]), "count")
    table = plain_table(
        cells,
        [Column("side", people.capitalize()), outcome, Column("no", "Not so", "count"), Column("all", "All", "count")],
    )
    left_out = (
        f"Confidence is {wording.percent(rule['confidence'], 1)} ({a:,} of {a + b:,}), which is "
        f"{wording.number(rule['lift'], 2)} times the share in all who were counted (the lift). Support, the share "
        f"with both sides, is {wording.percent(rule['support'], 1)}. {answer.facts['left_out']}"
    )
    if answer.facts["timed"]:
        left_out += " The risks also count those with a shorter follow-up, so they differ from confidence."
    if "a_tested" in rule:
        people_tested = sum(rule[f"{cell}_tested"] for cell in "abcd")
        left_out += f" The table counts rows; the risks and tests rest on the first rows of {people_tested:,} people."
    everyone = rule_patients(rule, outcome_known=False)
    these = f"these {a + b:,} {people}" if a + b > 1 else f"this {shown.study.about.person}"
    who = f"such {people} from both halves" if answer.facts["held_out"] else these
    buttons = [
        button(f"Make {who} the subgroup", go(page="cohort", where=rule_patients(rule)), "btn btn-sm btn-primary"),
        button("Include shorter follow-up too", go(page="cohort", where=everyone)) if answer.facts["timed"] else None,
        button("Follow up with tests", go(page="cohort", tab="follow-up", where=everyone)),
    ]
    halves = [html.Div([table, html.P(left_out, className="aside")]), plain_table(_measures(answer, {}), MEASURES)]
    return [html.Div(halves, className="rule-halves"), html.Div(buttons, className="rule-actions")]


def _conditions_sentence(answer: Answer, _: Options) -> str:
    steps = answer.tables["conditions"]
    if len(steps) == 1:
        return f"{_about(answer)} its only condition has a risk ratio of {wording.number(steps['ratio'].iloc[0])}."
    weakest = steps.loc[steps["p"].idxmax()]
    verdict = "each condition adds to the others" if weakest["p"] <= ALPHA else "not every condition is shown to add"
    return f"{_about(answer)} {verdict}; the weakest is “{weakest['antecedent']}” ({wording.p_value(weakest['p'])})."


def _groups_sentence(answer: Answer, _: Options) -> str:
    groups = answer.tables["groups"]
    met = groups["a"] + groups["b"]
    ratios = [
        f"{wording.number(row.ratio)} in {row.group} (where {row.a + row.b:,} met the rule)"
        for row in groups[met >= FEWEST_FOR_A_RATIO].itertuples()
    ]
    said = f"the risk ratio is {wording.listing(ratios)}." if ratios else "no group gives a risk ratio."
    few = list(groups["group"][met < FEWEST_FOR_A_RATIO])
    unsaid = f" Under {FEWEST_FOR_A_RATIO} met the rule in {wording.listing(few)}, too few to judge." if few else ""
    return f"{_about(answer)} {said}{unsaid}"


def _odds(answer: Answer, _: Options) -> pd.DataFrame:
    odds = answer.tables["odds"]
    rows = odds.rename(columns={"low": "odds_ratio_low", "high": "odds_ratio_high"}).to_dict("records")
    return odds.assign(estimate=[estimate(row, "odds_ratio", lambda ratio: wording.number(ratio, 2)) for row in rows])


def _odds_sentence(answer: Answer, _: Options) -> str:
    if answer.tables["odds"]["odds_ratio"].isna().all():
        return f"{_about(answer)} no odds ratio can be estimated, as happens when a cell of its table is empty."
    crude, *adjusted = (wording.number(each, 2) for each in answer.tables["odds"]["odds_ratio"])
    rest = f"and {adjusted[0]} after adjustment" if adjusted else "unadjusted. Choose variables that might explain it"
    own = Condition.parse(answer.tables["rules"]["antecedent_where"].iloc[0]).variables
    overlaps = adjusted and set(own) & set(answer.provenance.question["covariates"])
    caveat = " The rule itself uses a variable adjusted for, so that is only what it adds to that variable."
    return f"{_about(answer)} the odds ratio is {crude}, {rest}.{caveat if overlaps else ''}"


def _adjusted_for_age(study: Study) -> Settings:
    return {"covariates": [study.about.age] if study.about.age else []}


def _first_rule(study: Study) -> Settings:
    """The top category of a key variable, as an example to edit, and if possible one that every group can show.

    Age comes last, since the rule is adjusted for it.
    """
    outcome = study.default_outcome
    names = sorted(key_variables(study), key=lambda name: name == study.about.age)
    tops = [
        top for name in names if not study.leaks(name, outcome) for top in Attribute.of(study, name).categories[-1:]
    ]
    if not tops:
        raise NotEnoughData("This study has no variable to make a rule of.")
    groups = [group.condition.holds(study.patients) for group in study.main_groups]
    top = max(
        tops,
        key=lambda top: all(top.holds(study.patients)[members].sum() >= FEWEST_FOR_AN_EXAMPLE for members in groups),
    )
    return {**_adjusted_for_age(study), "antecedent": str(top), "consequent": outcome, "horizon": usual_horizon(study)}


_BARS = "Whiskers are 95% intervals. No bar means no cases, or that none of them was followed for the whole time."
_RISKS = ("cumulative incidence", "risks have", "risks count")
_TITLE = "How far does this rule hold?"
SELECTED = Panel(
    name="rule",
    question=OneRule,
    defaults=_adjusted_for_age,
    controls=[
        Text("antecedent", "Selected rule: if", help=SYNTAX),
        Text("consequent", "Then", help="A condition, or the name of an event."),
        HORIZON,
        Switch("lower", "Test for a lower risk"),
    ],
    expert=[
        Text("condition", "Only where", placeholder="Everyone", help=SYNTAX),
    ],
    views=[
        Custom(
            name="fourfold",
            title=_TITLE,
            table="rules",
            render=_fourfold,
            analysed=COUNTED,
            topics=[*_RISKS, "fisher", "log-rank", "risk ratio", "the table "],
            slide=Table(name="fourfold", title=_TITLE, table="rules", rows=_counts_and_measures, columns=MEASURES),
        ),
        Chart(
            name="conditions",
            title="What does each condition add?",
            table="conditions",
            draw=condition_bars,
            topics=[*_RISKS, "fisher", "each condition"],
            analysed=in_each_row("conditions", *"abcd"),
            sentence=_conditions_sentence,
            hint=f"Each is judged where it decides the rule: with “and”, among those who meet the others. {_BARS}",
            half=True,
        ),
        Table(
            name="odds",
            title="Does it survive adjustment?",
            table="odds",
            rows=_odds,
            topics=["odds ratio"],
            analysed=in_each_row("odds", "patients"),
            columns=lambda answer: [
                Column("model", "Model"),
                Column("patients", answer.provenance.people.capitalize(), "count"),
                Column("cases", "Cases", "count"),
                Column("estimate", "Odds ratio (95% interval)", "figure"),
            ],
            sentence=_odds_sentence,
            controls=lambda _: [Choices("covariates", "Adjust for", options.blocks_and_variables, "Nothing")],
            half=True,
        ),
        Chart(
            name="curves",
            title=lambda answer: f"{answer.facts['event']}: how does the risk build up?",
            table="curves",
            draw=lambda answer, _: event_curves(answer, {"scale": "risk"}),
            topics=["cumulative incidence"],
            analysed=lambda answer: [answer.tables["at_risk"].groupby("set")["at_risk"].max().sum()],
            sentence=lambda answer, _: f"{_about(answer)} {wording.in_sentence(answer.facts['curves'])}",
            hint="Shaded bands are 95% intervals. This log-rank test is two-sided and covers all of follow-up. It "
            "makes no allowance for a search.",
            half=True,
        ),
        Chart(
            name="groups",
            title="Does it hold in each group?",
            table="groups",
            draw=group_bars,
            topics=_RISKS,
            sentence=_groups_sentence,
            hint=f"{_BARS} Click a bar for its patients.",
            half=True,
        ),
    ],
)
TYPED = replace(
    SELECTED,
    name="typed-rule",
    defaults=_first_rule,
    controls=[
        Text("antecedent", "If", help=SYNTAX),
        *SELECTED.controls[1:],
        Switch(
            "prespecified",
            "Fixed in advance",
            help="Only a rule chosen before seeing these data can be confirmed here.",
        ),
    ],
)
