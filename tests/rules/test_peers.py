"""On complete data the rules equal pyfim's and CleverMiner's."""

import pytest

from benchmarks.rule_peers import cedent, cleverminer_rules, pyfim_rules
from benchmarks.rules import CONFIDENCE, synthetic


def test_the_rules_equal_pyfims():
    pytest.importorskip("fim")
    task = synthetic(500, 3)
    items = [f'{name} == "{category}"' for name, column in task.frame.items() for category in column.cat.categories]
    theirs = pyfim_rules(task.frame, task.targets, 3, task.base, CONFIDENCE)
    ours = task.ours()
    assert len(ours) == len(theirs) > 1000
    assert {
        (
            frozenset(rule.antecedent_where.split(" and ")),
            rule.consequent_where,
            rule.a,
            rule.a + rule.b,
            rule.a + rule.c,
        )
        for rule in ours.itertuples()
    } == {
        (frozenset(items[item] for item in rule.antecedent), items[rule.consequent], rule.a, rule.covered, rule.cases)
        for rule in theirs.itertuples()
    }


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("connective", ["and", "or"])
def test_guha_rules_equal_cleverminers(connective):
    pytest.importorskip("cleverminer")
    task = synthetic(300, 2)
    theirs = {"x1": "lcut", "x2": "seq", "x4": "rcut", "x5": "subset"}
    ours = {"x1": "left_cut", "x2": "interval", "x4": "right_cut", "x5": "subset"}
    antecedent = cedent({name: (kind, 2) for name, kind in theirs.items()}, 2)
    expected = cleverminer_rules(
        task.frame[[*theirs, "x7", "y0"]],
        task.base,
        0.55,
        ante=antecedent | {"type": {"and": "con", "or": "dis"}[connective]},
        succ=cedent({"y0": ("subset", 1)}, 1),
        cond=cedent({"x7": ("subset", 1)}, 1),
    )
    found = task.ours(
        antecedent=list(ours),
        consequent="y0",
        connective=connective,
        min_confidence=0.55,
        literals={name: {"coefficient": kind, "longest": 2} for name, kind in ours.items()},
        parts={"among": {"side": "condition", "variables": "x7", "min_length": 1}},
    )
    assert len(found) > 50
    assert sorted(found[list("abcd")].to_numpy().tolist()) == sorted(expected.to_numpy().tolist())
