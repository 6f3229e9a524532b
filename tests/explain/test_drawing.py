import math

import pytest

from components.figures.svg import Scale


@pytest.mark.parametrize(
    ("low", "high", "ticks"),
    [
        (0, 1, [0, 0.2, 0.4, 0.6, 0.8, 1]),
        (112, 163, [120, 130, 140, 150, 160]),
        (-0.011, 0.012, [-0.01, -0.005, 0, 0.005, 0.01]),
        (1e9, 3.1e9, [1e9, 1.5e9, 2e9, 2.5e9, 3e9]),
    ],
)
def test_ticks_are_round_and_inside(low, high, ticks):
    assert Scale(low, high, 0, 100).ticks() == ticks


def test_a_scale_can_run_upwards_and_keeps_infinity_at_its_end():
    assert list(map(Scale(10, 20, 300, 100), (10, 12.5, 20, math.inf, -math.inf))) == [300, 250, 100, 100, 300]


@pytest.mark.parametrize("values", [[], [math.nan], [0], [7, 7], [1e15]])
def test_a_scale_has_room_even_for_one_value(values):
    scale = Scale.around(values, 0, 100)
    assert scale.low < scale.high
    assert scale.ticks()
