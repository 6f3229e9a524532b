import itertools
import math

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics import Condition, Subgroup, UserError, open_study
from analytics.study import AllOf, AnyOf, Between, Known, Not, OneOf, Variable

COLOURS = ("red", 'say "hi"', "a = b AND `c`", "≥ 5")
ROWS = list(itertools.product([None, -1.5, 0, 2], [None, *COLOURS]))
PATIENTS = pd.DataFrame(
    {"x": [x for x, _ in ROWS], "my `odd` name": pd.Categorical([colour for _, colour in ROWS], COLOURS)}
)

bound = st.sampled_from([-1.5, 0.0, 0.1 + 0.2, 2.0])
literals = st.one_of(
    st.builds(Between, st.just("x"), bound, bound | st.just(math.inf), st.booleans(), st.booleans()),
    st.builds(Between, st.just("x"), high=bound, low=st.just(-math.inf), includes_high=st.booleans()),
    st.builds(OneOf, st.just("my `odd` name"), st.lists(st.sampled_from(COLOURS), min_size=1, unique=True).map(tuple)),
    st.builds(Known, st.just("x")),
)
conditions = st.recursive(
    literals,
    lambda inner: (
        st.builds(Not, inner)
        | st.builds(
            lambda kind, parts: kind(tuple(parts)), st.sampled_from([AllOf, AnyOf]), st.lists(inner, max_size=3)
        )
    ),
    max_leaves=6,
)


def truth(condition, x, colour):
    """Kleene's logic as arithmetic on 0, ½ and 1."""
    match condition:
        case Known():
            return int(x is not None)
        case Between(low=low, high=high) if x is not None:
            return int(
                (x > low or (x == low and condition.includes_low))
                and (x < high or (x == high and condition.includes_high))
            )
        case OneOf() if colour is not None:
            return int(colour in condition.categories)
        case Not():
            return 1 - truth(condition.part, x, colour)
        case AllOf():
            return min((truth(part, x, colour) for part in condition.parts), default=1)
        case AnyOf():
            return max((truth(part, x, colour) for part in condition.parts), default=0)
    return 0.5


@given(conditions)
def test_a_condition_and_its_text_follow_three_valued_logic(condition):
    expected = [truth(condition, *row) for row in ROWS]
    for version in (condition, Condition.parse(str(condition))):
        assert list(version.test(PATIENTS).to_numpy(float, na_value=0.5)) == expected


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("age ≥ 48", "age ≥ 48 years"),
        ("48 <= age", "age ≥ 48 years"),
        ("25 <= bmi < 30", "25 ≤ BMI < 30 kg/m²"),
        ("age=50 AND education = “basic”", "age = 50 years and education is basic"),
        ("job != 'other'", "job is not other"),
        ("not known(bmi)", "BMI is not known"),
    ],
)
def test_conditions_read_as_people_type_and_say_them(simulated, typed, said):
    assert Condition.parse(typed).describe(simulated.variables) == said


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("", "not a condition"),
        ("__import__('os').getcwd()", "not a condition"),
        ("age > 1e999", "not a condition"),
        ("age > 4,5", "not a condition"),
        ("(" * 500 + "age > 1" + ")" * 500, "not a condition"),
        ("agee > 1", "Did you mean “age”"),
        ("education == 'Basic'", "Did you mean “basic”"),
        ("education > 2", "holds categories"),
        ("age == 'old'", "holds numbers"),
    ],
)
def test_a_wrong_condition_gets_a_sentence(simulated, typed, complaint):
    with pytest.raises(UserError, match=complaint):
        Condition.parse(typed).test(simulated.patients)


def test_attrition_separates_no_from_unknown():
    study = open_study(pd.DataFrame({"a": [1.5, 2.5, 3.5, None, 5.5, 6.5], "b": [None, 1.5, None, 1.5, 9.5, 0.5]}))
    attrition = Subgroup(where=("a > 2", "b < 5")).attrition(study)
    assert [(loss.no, loss.unknown) for loss in attrition.losses] == [(1, 1), (1, 1)]
    assert (attrition.start, attrition.remaining) == (6, 2)


@pytest.mark.parametrize(
    ("run", "words"),
    [
        (slice(1, None), "anything but “never”"),
        (slice(-3, None), "“5–14 a day” or above"),
        (slice(3), "“stopped under a year ago” or below"),
    ],
)
def test_a_long_run_of_grades_is_named_by_its_end(simulated, run, words):
    condition = OneOf("smoking", simulated.variables["smoking"].categories[run])
    assert condition.describe(simulated.variables) == f"smoking is {words}"


def test_a_negative_bound_is_described_with_a_minus_and_its_label_left_alone():
    catalogue = {"x": Variable(name="x", label="Waist-hip slope", kind="numeric")}
    assert Condition.parse("-5 <= x < -0.5").describe(catalogue) == "−5 ≤ waist-hip slope < −0.5"
