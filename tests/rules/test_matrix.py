import analytics
from analytics import Condition
from components.figures.rules.overview import rule_matrix


def test_the_matrix_sends_only_the_squares_that_can_be_seen(simulated):
    answer = analytics.ask(simulated, {"kind": "rules", "antecedent": ["risk_factors", "lipids", "pressure"]})
    rules, seen = answer.tables["rules"], set()
    used = rules["antecedent_where"].map(lambda text: set(Condition.parse(text).variables))
    for listed in (used, used[rules["cover"] == rules["rule"]]):
        best = {}
        for row, names in listed.items():
            for pair in ({one, other} for one in names for other in names if one != other or len(names) == 1):
                best.setdefault(frozenset(pair), row)
        seen |= set(best.items())
    assert (rules["cover"] != rules["rule"]).any()
    assert sorted(rule_matrix(answer, {}).data[0].meta["rows"]) == sorted(row for _, row in seen)
