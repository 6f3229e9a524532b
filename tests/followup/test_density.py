import numpy as np
import pandas as pd
import pytest
from scipy import stats

import analytics
from analytics.errors import NotEnoughData
from analytics.followup.density import density_grid


def cloud(n):
    points = np.random.default_rng(0).multivariate_normal([50, 5], [[100, 12], [12, 4]], n)
    return pd.DataFrame(points, columns=["x", "y"])


def ask(table, split):
    question = {"kind": "density", "x": "x", "y": "y", "split": split}
    return analytics.ask(analytics.open_study(table), question, cache=False)


def test_the_density_is_the_mean_of_kernels_with_scotts_covariance():
    points = cloud(40)
    grid = density_grid(points)
    covariance = points.cov() * 40 ** (-1 / 3)
    kernels = [stats.multivariate_normal(centre, covariance).pdf(grid[["x", "y"]]) for centre in points.to_numpy()]
    assert grid["density"].to_numpy() == pytest.approx(np.mean(kernels, axis=0))


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_contour_encloses_about_its_share_of_the_patients(share):
    points = cloud(2000)
    level = density_grid(points).query("enclosed <= @share")["density"].min()
    assert np.mean(stats.gaussian_kde(points.T)(points.T) >= level) == pytest.approx(share, abs=0.04)


def test_a_large_side_is_sampled_for_drawing_but_not_for_its_statistics():
    table = cloud(3000)
    answer = ask(table, "x > 0")
    side = answer.tables["sides"].iloc[0]
    assert len(answer.tables["points"]) == 1000
    assert (side["known"], side["correlation"]) == (3000, pytest.approx(table.corr("spearman").iloc[0, 1]))
    assert answer.patient_level == ("points",)


def test_a_tiny_side_has_points_but_no_contours():
    table = cloud(50)
    answer = ask(table, f"x >= {table['x'].nlargest(3).min()}")
    assert (answer.tables["grid"]["side"].nunique(), answer.tables["points"]["side"].nunique()) == (1, 2)
    assert any("Too few" in note.text for note in answer.notes)


def test_points_on_a_line_have_no_density():
    with pytest.raises(NotEnoughData, match="straight line"):
        ask(cloud(50).eval("y = 2 * x"), "x > 50")


def test_a_point_selects_everyone_at_its_spot():
    table = cloud(200).round(0)
    points = ask(table, "x > 50").tables["points"]
    for point in points.iloc[::40].itertuples():
        at_the_spot = (table["x"] == point.x) & (table["y"] == point.y)
        assert list(analytics.Condition.parse(point.condition).holds(table)) == list(at_the_spot)
