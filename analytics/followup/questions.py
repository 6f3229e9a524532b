"""The follow-up questions. Each loads its statistics only when it is asked."""

from typing import Self

from pydantic import Field, model_validator

from analytics import wording
from analytics.cohort.choosing import key_variables
from analytics.core import Answer, Context, Names, Question
from analytics.core.methods import clock_start, labelled, paragraph, when_measured
from analytics.followup.hindsight import FollowUpTest
from analytics.followup.pairs import YEARS_EITHER_SIDE
from analytics.study import Condition, Study

MOST_KERNELS = 5000


class MeansTest(FollowUpTest):
    margin: float | None = Field(None, gt=0, le=1e12)
    """The largest difference that would not matter, in the measurement's unit. It asks for a test of equivalence."""

    @property
    def equivalence(self) -> str:
        if self.margin is None:
            return ""
        return f"Equivalence within ±{wording.exact(self.margin)} was tested by two one-sided tests at the 5% level."


class Paired(MeansTest):
    """Each of `second` minus its partner in `first`; without `second`, a repeated measurement's change since entry."""

    kind = "paired"

    first: Names = ()
    second: Names = ()
    year: float | None = Field(None, gt=0)
    """By default ten, unless few patients were seen then."""

    @model_validator(mode="after")
    def _partners(self) -> Self:
        if self.second and len(self.first) != len(self.second):
            raise ValueError("Choose as many first measurements as second ones, in the same order.")
        return self

    def answer(self, context: Context) -> Answer:
        from analytics.followup.paired import compare_pairs

        return compare_pairs(self, context)

    def methods(self, study: Study) -> str:
        year = f"year {self.year:g}" if self.year else "year 10 (or the nearest year that was well attended)"
        since_entry = (
            f"A change since entry runs to the visit nearest {year}, within "
            f"{wording.years(YEARS_EITHER_SIDE)} either side, so it describes those who still attended."
        )
        return paragraph(
            f"Two measurements of the same {study.about.people} were compared by the two-sided paired t test, on "
            "complete pairs.",
            since_entry if study.measurements and not self.second else "",
            self.equivalence,
            "With several pairs, p-values were adjusted by Holm's method.",
            self.standing,
        )


class Welch(MeansTest):
    """Those who meet `split` against those who don't; without it, the subgroup against the rest."""

    kind = "welch"

    variable: str = ""
    split: Condition | None = None

    def answer(self, context: Context) -> Answer:
        from analytics.followup.welch import compare_sides

        return compare_sides(self, context)

    def methods(self, study: Study) -> str:
        return paragraph(
            "Means were compared by Welch's two-sided t test, which does not assume equal variances, among the "
            f"{study.about.people} with a known value.",
            when_measured(study, [self.variable] if self.variable else key_variables(study)),
            self.equivalence,
            self.standing,
        )


class Density(FollowUpTest):
    """The joint distribution of two measurements, on the two sides that `Welch` compares."""

    kind = "density"

    x: str = ""
    y: str = ""
    split: Condition | None = None

    def answer(self, context: Context) -> Answer:
        from analytics.followup.density import map_density

        return map_density(self, context)

    def methods(self, study: Study) -> str:
        return paragraph(
            "The joint density of each side was estimated with Gaussian kernels and Scott's bandwidth, among the "
            f"{study.about.people} with both values, or a random {MOST_KERNELS:,} if there were more. Contours "
            "enclose the densest 50% and 90% of it. Correlations are Spearman's, and use them all.",
            when_measured(study, [name for name in (self.x, self.y) if name] or key_variables(study)),
            self.standing,
        )


class Importance(Question):
    """Ranks predictors of a class, a number or an event in two unrelated ways."""

    kind = "importance"
    one_row_each = True

    target: str = ""
    predictors: Names = ()
    horizon: float = Field(10, gt=0)
    alternatives: int = Field(3, ge=1, le=5)
    """How many of the best splits ETree tries at each node."""
    depth: int = Field(3, ge=1, le=4)
    trees: int = Field(100, ge=1, le=500)
    seed: int = Field(0, ge=0, lt=2**32)

    def answer(self, context: Context) -> Answer:
        from analytics.followup.importance import rank_predictors

        return rank_predictors(self, context)

    def methods(self, study: Study) -> str:
        from analytics.followup.etree import ETree

        target = self.target or study.default_outcome
        event, used = study.events.get(target), study.expand(self.predictors)
        return paragraph(
            f"The predictors were {labelled(study, used) or 'all variables that could not give the target away'}.",
            when_measured(study, used or study.safe_predictors(target)),
            f"The target was {labelled(study, [target])} within {wording.years(self.horizon)} of "
            f"{clock_start(event.start)}. An earlier death counted as none, and those lost earlier were left out, "
            "with no weighting."
            if event
            else "",
            f"ETree grew trees of depth at most {self.depth}, trying at each node of at least {ETree.smallest_node} "
            f"{study.about.people} the {self.alternatives} predictors with the smallest χ² p-value below 0.05. "
            "Numbers, a numeric target included, were cut at clinical thresholds, or else at tertiles. Up to "
            f"{self.trees} trees of highest balanced accuracy were kept, and a predictor's importance is its share of "
            "the χ² of all their splits. LASSO was fitted by least squares to standardised predictors, with classes "
            "as indicators, missing values at the mean and the penalty chosen by cross-validation; importance is the "
            "size of the standardised coefficient, with a nominal variable's categories taken together. Both were "
            f"repeated in five-fold cross-validation (seed {self.seed}), in which ETree's best tree predicted.",
        )
