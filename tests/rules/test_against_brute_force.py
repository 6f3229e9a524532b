"""The engine against an oracle that lists every rule and counts it row by row, in exact fractions."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import analytics
from analytics import Condition, UserError
from analytics.rules import layout, search
from analytics.rules.quantifiers import QUANTIFIERS, Fourfold
from analytics.rules.sentences import rule_patients

SIZES = {"u": 4, "v": 3, "w": 2, "x": 3, "g": 2, "y": 2, "z": 3}
COEFFICIENTS = ["category", "subset", "interval", "cyclic", "left_cut", "right_cut", "cut"]


def table(seed, rows, missing):
    random = np.random.default_rng(seed)
    codes = {name: random.integers(size, size=rows) for name, size in SIZES.items()}
    codes["y"] = np.where(random.random(rows) < 0.7, (codes["u"] > 1) & (codes["w"] > 0), codes["y"])
    gaps = {name: random.random(rows) < missing * (name != "v") for name in codes}
    return pd.DataFrame(
        {
            name: pd.Categorical.from_codes(np.where(gaps[name], -1, c), list("abcd")[: SIZES[name]])
            for name, c in codes.items()
        }
    )


def category_sets(size, coefficient="category", shortest=1, longest=None, sign="positive", remaining=False):
    everything = frozenset(range(size))
    proper = [frozenset(each) for n in range(1, size) for each in combinations(everything, n)]
    is_run = lambda chosen: max(chosen) - min(chosen) == len(chosen) - 1  # noqa: E731
    fits = {
        "subset": lambda chosen: True,
        "interval": is_run,
        "cyclic": lambda chosen: is_run(chosen) or is_run(everything - chosen),
        "left_cut": lambda chosen: is_run(chosen) and 0 in chosen,
        "right_cut": lambda chosen: is_run(chosen) and size - 1 in chosen,
        "cut": lambda chosen: is_run(chosen) and (0 in chosen or size - 1 in chosen),
    }
    if coefficient == "category":
        sets = {each for each in proper if len(each) == 1}
    else:
        sets = {each for each in proper if fits[coefficient](each) and shortest <= len(each) <= (longest or size)}
    negated = {everything - each for each in sets}
    return {"positive": sets, "negated": negated, "both": sets | negated}[sign]


def cedents(question, side, longest):
    """Each is a list of clauses, and a clause is a list of (variable, categories)."""
    settings_of = lambda name: question["literals"].get(name, {})  # noqa: E731
    parts = [part for part in question["parts"].values() if part["side"] == side]
    free = [name for name in question[side] if not any(name in part["variables"] for part in parts)]
    connective = question["connective"] if side == "antecedent" else "and"
    options = []
    for part in [*parts, {"variables": free, "connective": connective, "min_length": 0, "max_length": 9}]:
        picks = [
            list(zip(names, chosen, strict=True))
            for n in range(part["min_length"], min(part["max_length"], longest) + 1)
            for names in combinations(part["variables"], n)
            if not names or not all(settings_of(name).get("remaining") for name in names)
            for chosen in product(*(category_sets(SIZES[name], **settings_of(name)) for name in names))
        ]
        options.append([[pick] if pick and part["connective"] == "or" else [[each] for each in pick] for pick in picks])
    joined = ([clause for pick in picks for clause in pick] for picks in product(*options))
    return [cedent for cedent in joined if len(names_in(cedent)) <= longest]


def names_in(cedent):
    return [name for clause in cedent for name, _ in clause]


def candidates(question):
    sides = ("condition", "max_condition"), ("antecedent", "max_length"), ("consequent", "max_consequent")
    for rule in product(*(cedents(question, side, question[longest]) for side, longest in sides)):
        _, left, right = rule
        names = [name for cedent in rule for name in names_in(cedent)]
        unrelated = all(len(set(group) & set(names)) < 2 for group in question["related"].values())
        small = len(names_in(left + right)) <= (question["max_size"] or 99)
        if left and right and len(set(names)) == len(names) and unrelated and small:
            yield rule


class Oracle:
    def __init__(self, frame):
        self.codes = {name: column.cat.codes.tolist() for name, column in frame.items()}
        self.everyone, self.rows = set(range(len(frame))), {}

    def meeting(self, cedent):
        chosen = self.everyone
        for clause in cedent:
            chosen = chosen & set().union(*(self.having(*literal) for literal in clause))
        return chosen

    def having(self, name, categories):
        if (name, categories) not in self.rows:
            self.rows[name, categories] = {row for row, code in enumerate(self.codes[name]) if code in categories}
        return self.rows[name, categories]

    def known(self, rule):
        return self.meeting([[(name, frozenset(range(9)))] for cedent in rule for name in names_in(cedent)])

    def split(self, among, cedent, right):
        inside, cases = among & self.meeting(cedent), self.meeting(right)
        return len(inside & cases), len(inside - cases), len((among - inside) & cases), len(among - inside - cases)

    def weakest(self, rule):
        condition, left, right = rule
        counted = self.known(rule) & self.meeting(condition)
        tables = [self.split(counted, left, right)]
        for clause in left:
            others = counted & self.meeting([each for each in left if each is not clause])
            for literal in clause:
                undecided = others - self.meeting([[each for each in clause if each is not literal]])
                tables.append(self.split(undecided, [[literal]], right))
        return max(fisher(*each) for each in tables)


def fisher(a, b, c, d):
    ways = sum(math.comb(a + c, i) * math.comb(b + d, a + b - i) for i in range(a, a + b + 1))
    return Fraction(ways, math.comb(a + b + c + d, a + b))


def binomial(successes, trials, p):
    return sum(math.comb(trials, i) * p**i * (1 - p) ** (trials - i) for i in successes)


def meets(name, x, a, b, c, d):
    x, level, r, k, n = Fraction(str(x)), Fraction(5, 100), a + b, a + c, a + b + c + d
    base, _, critical = name.partition("_")
    if base in (ratios := {"confidence": (a, r), "overlap": (a, r + c), "agreement": (a + d, n), "support": (a, n)}):
        top, bottom = ratios[base]
        if critical == "shown":
            return bottom > 0 and binomial(range(top, bottom + 1), bottom, x) <= level
        return bottom > 0 and (binomial(range(top + 1), bottom, x) > level if critical else top >= x * bottom)
    return {
        "patients": lambda: a >= x,
        "more_often": lambda: r * k > 0 and a * n >= (1 + x) * r * k,
        "less_often": lambda: r * k > 0 and a * n <= (1 - x) * r * k,
        "fisher": lambda: a * d > b * c and fisher(a, b, c, d) <= x,
        "chi_square": lambda: a * d > b * c and stats.chi2_contingency([[a, b], [c, d]], correction=False).pvalue <= x,
        "odds_ratio": lambda: a * d > x * b * c,
    }[name]()


literal_settings = st.fixed_dictionaries(
    {"coefficient": st.sampled_from(COEFFICIENTS), "sign": st.sampled_from(["positive", "negated", "both"])},
    optional={"shortest": st.integers(1, 2), "longest": st.integers(1, 3), "remaining": st.booleans()},
)
connectives = st.sampled_from(["and", "or"])


def part(side, variables):
    bounds = {"min_length": st.integers(0, 1), "max_length": st.integers(1, 2), "connective": connectives}
    return st.fixed_dictionaries({"side": st.just(side), "variables": st.just(variables), **bounds})


questions = st.fixed_dictionaries(
    {
        "antecedent": st.just(["u", "v", "w", "x"]),
        "consequent": st.sampled_from([["y"], ["y", "z"], ["y", "w"]]),
        "condition": st.sampled_from([[], [], ["g"], ["g", "w"]]),
        "max_length": st.sampled_from([2, 3, 1]),
        "max_consequent": st.integers(1, 2),
        "max_condition": st.integers(1, 2),
        "max_size": st.sampled_from([None, None, 3]),
        "connective": connectives,
        "literals": st.dictionaries(st.sampled_from(["u", "v", "z"]), literal_settings, max_size=2),
        "parts": st.fixed_dictionaries(
            {}, optional={"left": part("antecedent", ["u", "v"]), "right": part("consequent", ["y", "z"])}
        ),
        "related": st.sampled_from([{}, {"pair": ["u", "v"]}, {"pair": ["x", "z"]}, {"pair": ["v", "x"]}]),
        "min_support": st.sampled_from([0.05, 0, 0.1]),
        "min_confidence": st.sampled_from([0, 0.5, 0.7]),
        "quantifiers": st.sampled_from([{}, {}, {"more_often": 0.2, "patients": 3}, {"agreement": 0.5}]),
        "keep": st.sampled_from(["all", "productive"]),
    }
)


@settings(max_examples=50)
@given(
    question=questions, seed=st.integers(0, 99), rows=st.sampled_from([80, 20, 140]), missing=st.sampled_from([0.15, 0])
)
def test_the_search_finds_what_brute_force_does(question, seed, rows, missing):
    frame, tried = table(seed, rows, missing), list(candidates(question))
    study, oracle, expected = analytics.open_study(frame), Oracle(frame), []
    if not tried:
        with pytest.raises(UserError, match="No rule can be formed"):
            analytics.ask(study, {"kind": "rules", **question}, cache=False)
        return
    thresholds = {"confidence": question["min_confidence"], **question["quantifiers"]}
    for rule in tried:
        condition, left, right = rule
        known = oracle.known(rule)
        cells = oracle.split(known & oracle.meeting(condition), left, right)
        supported = cells[0] >= Fraction(str(question["min_support"])) * rows
        if not supported or not all(meets(name, x, *cells) for name, x in thresholds.items()):
            continue
        if question["keep"] == "all" or (fisher(*cells) <= 0.05 and oracle.weakest(rule) <= 0.05):
            expected.append((*(sorted(names_in(cedent)) for cedent in rule), *cells, rows - len(known)))

    answer = analytics.ask(study, {"kind": "rules", **question}, cache=False)
    rules = answer.tables["rules"].to_dict("records")
    sides = {
        text: sorted(Condition.parse(text or "True").variables)
        for text in answer.tables["rules"].filter(like="_where").stack().unique()
    }
    order = "condition_where", "antecedent_where", "consequent_where"
    found = [(*(sides[rule[side]] for side in order), *(rule[n] for n in [*"abcd", "left_out"])) for rule in rules]
    assert sorted(found) == sorted(expected)
    spans_parts = question["related"] and question["parts"]
    assert answer.facts["candidates"] >= len(tried) if spans_parts else answer.facts["candidates"] == len(tried)
    for rule in rules[:: len(rules) // 5 + 1]:
        patients = rule_patients(rule).holds(study.patients)
        cases = Condition.parse(rule["consequent_where"]).holds(study.patients)
        assert (patients.sum(), (patients & cases).sum()) == (rule["a"] + rule["b"], rule["a"])
        assert rule["p"] == pytest.approx(float(fisher(*(rule[cell] for cell in "abcd"))))


@pytest.mark.parametrize("coefficient", COEFFICIENTS)
@pytest.mark.parametrize("sign", ["positive", "negated", "both"])
def test_each_coefficient_gives_its_sets_of_categories(coefficient, sign):
    frame = table(0, 60, 0.1)
    literals = {"u": {"coefficient": coefficient, "sign": sign, "longest": 2}, "y": {"categories": "a"}}
    question = {"kind": "rules", "antecedent": "u", "consequent": "y", "literals": literals, "keep": "all"}
    rules = analytics.ask(analytics.open_study(frame), question, cache=False).tables["rules"]
    found = [set(frame["u"].cat.codes[Condition.parse(text).holds(frame)]) for text in rules["antecedent_where"]]
    assert sorted(map(sorted, found)) == sorted(map(sorted, category_sets(4, coefficient, longest=2, sign=sign)))


@pytest.mark.parametrize("name", QUANTIFIERS)
def test_each_quantifier_follows_its_definition(name):
    tables = list(product([0, 1, 3, 7], [0, 2, 18], [0, 1, 7], [0, 3, 14]))
    for threshold in (0, 0.05, 0.28, 0.5, 1):
        held = QUANTIFIERS[name].holds(Fourfold(*np.array(tables).T), threshold, 0.05)
        assert held.tolist() == [bool(meets(name, threshold, *each)) for each in tables], threshold


@pytest.mark.parametrize("keep", ["all", "productive"])
def test_branches_batches_and_sorted_counting_change_nothing(monkeypatch, keep):
    study = analytics.open_study(table(1, 400, 0.1))
    question = {"kind": "rules", "consequent": ["y", "z"], "condition": "g", "nominal": "subset", "keep": keep}

    def rules():
        found = analytics.ask(study, question, cache=False).tables["rules"].drop(columns=["rule", "cover"])
        return found.sort_values(["antecedent", "consequent", "condition"], ignore_index=True)

    whole = rules()
    monkeypatch.setattr(search, "RULES_AT_ONCE", 500)
    monkeypatch.setattr(search, "WORDS_WORTH_A_THREAD", 1)
    monkeypatch.setattr(search, "WORDS_IN_A_BRANCH", 200_000)
    monkeypatch.setattr(layout, "MOST_CONSEQUENTS_AT_ONCE", 2)
    monkeypatch.setattr(layout, "WORTH_SORTING", 1)
    assert len(whole) > 20
    pd.testing.assert_frame_equal(rules(), whole)
