"""Where do the patients of each side lie on two measurements at once?"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData, UserError
from analytics.followup.choices import default_number, numeric
from analytics.followup.questions import MOST_KERNELS, Density
from analytics.followup.sides import sides_of
from analytics.study import Between, Condition

GRID = 64
FEWEST_POINTS = 10
MOST_POINTS_DRAWN = 1000


def map_density(question: Density, context: Context) -> Answer:
    sides = sides_of(context, question.split)
    study = sides.study
    x = numeric(study, question.x or default_number(study, sides.split.variables, taken=question.y))
    y = numeric(study, question.y or default_number(study, sides.split.variables, taken=x.name))
    if x == y:
        raise UserError(f"{x.label} is on both axes. Choose two different measurements.")
    both = study.patients[[x.name, y.name]].set_axis(["x", "y"], axis=1)
    members = dict(zip(sides.labels, sides.members(), strict=True))
    samples = {label: both[chosen].dropna() for label, chosen in members.items()}
    smooth = {label: points for label, points in samples.items() if _spans_a_plane(points)}
    if not smooth:
        raise NotEnoughData(
            f"A density needs {FEWEST_POINTS} {study.about.people} on one side with both measurements known, and "
            "not all on one straight line."
        )
    summary = pd.DataFrame(_summary(label, points, members[label].sum()) for label, points in samples.items())
    notes = [question.hindsight(context), *sides.notes(x.name, y.name)]
    notes += [Note(text=f"Too few or too alike for contours: “{label}”.") for label in samples if label not in smooth]
    if summary["known"].max() > MOST_POINTS_DRAWN:
        text = (
            f"Of each side, a random {MOST_POINTS_DRAWN:,} at most are drawn and {MOST_KERNELS:,} at most shape the "
            "contours. Means and correlations use everyone."
        )
        notes.append(Note(text=text))
    correlations = (
        f"{wording.number(side.correlation, 2)} in “{side.side}” (n = {side.known:,}; {wording.p_value(side.p)})"
        for side in summary[summary["known"] > 0].itertuples()
    )
    return Answer(
        tables={
            "sides": summary,
            "grid": _stacked({label: density_grid(_at_most(points, MOST_KERNELS)) for label, points in smooth.items()}),
            "points": _stacked(
                {
                    label: _points(samples[label], x.name, y.name, selects)
                    for label, selects in zip(samples, sides.filters, strict=True)
                }
            ),
        },
        headline=f"The rank correlation of {wording.in_sentence(x.label)} with {wording.in_sentence(y.label)} is "
        f"{wording.listing(correlations)}.",
        notes=tuple(notes),
        facts={
            "x": x.name,
            "y": y.name,
            "x_title": x.title,
            "y_title": y.title,
            "split": str(sides.split),
            "patients": int(summary["known"].sum()),
        },
        patient_level=("points",),
    )


def density_grid(points: pd.DataFrame) -> pd.DataFrame:
    """The density over a grid, and for each cell the share of the density that lies in cells at least as dense.

    So the contour of `enclosed` at 0.5 is the smallest region that holds half of the estimate.
    """
    kernels = stats.gaussian_kde(points.to_numpy().T, bw_method="scott")
    reach = 3 * np.sqrt(np.diag(kernels.covariance))
    x, y = (axis.ravel() for axis in np.meshgrid(*np.linspace(points.min() - reach, points.max() + reach, GRID).T))
    density = pd.Series(kernels([x, y]))
    enclosed = density.sort_values(ascending=False).cumsum() / density.sum()
    return pd.DataFrame({"x": x, "y": y, "density": density, "enclosed": enclosed.sort_index()})


def _spans_a_plane(points: pd.DataFrame) -> bool:
    return len(points) >= FEWEST_POINTS and abs(points.corr().loc["x", "y"]) < 1 - 1e-9


def _summary(label: str, points: pd.DataFrame, patients: int) -> dict[str, Any]:
    testable = len(points) > 2 and points.nunique().min() > 1
    correlation, p = stats.spearmanr(points["x"], points["y"]) if testable else (np.nan, np.nan)
    counts = {"side": label, "known": len(points), "missing": patients - len(points)}
    return {**counts, "x_mean": points["x"].mean(), "y_mean": points["y"].mean(), "correlation": correlation, "p": p}


def _points(sample: pd.DataFrame, x: str, y: str, selects: Condition | None) -> pd.DataFrame:
    """Those to draw. Given the filter that selects their side, `condition` selects everyone at that spot."""
    drawn = _at_most(sample, MOST_POINTS_DRAWN)
    spots = (_exactly(x, across) & _exactly(y, up) for across, up in zip(drawn["x"], drawn["y"], strict=True))
    return drawn.assign(condition="" if selects is None else [str(selects & spot) for spot in spots])


def _exactly(name: str, value: float) -> Condition:
    return Between(name, value, value, includes_high=True)


def _at_most(points: pd.DataFrame, most: int) -> pd.DataFrame:
    return points.sample(most, random_state=0) if len(points) > most else points


def _stacked(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, names=["side"]).reset_index("side").reset_index(drop=True)
