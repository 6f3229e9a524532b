"""The question of rules against trees."""

from pydantic import Field

from analytics import wording
from analytics.core import Answer, Context, Names
from analytics.core.methods import paragraph, when_measured
from analytics.rules.settings import Cuts, DottedKeys, Length, Share, Years
from analytics.study import Study

SHALLOW = 3


class AgainstTrees(DottedKeys):
    """Do rules or C4.5 trees give more findings that are short, cover enough patients and hold on others?"""

    kind = "against_trees"

    targets: Names = ()
    predictors: Names = ()
    without: Names = ()
    """Left out of the predictors, such as a column that restates the targets."""
    horizon: Years = 10
    max_length: Length = 3
    min_support: Share = 0.01
    min_confidence: Share | None = None
    """By default the published 70%, or twice the share of the rarest class if that is less."""
    min_lift: float = Field(1.2, ge=1)
    cuts: dict[str, Cuts] = Field(default_factory=dict)
    seed: int = Field(0, ge=0)

    def answer(self, context: Context) -> Answer:
        from analytics.followup.trees.comparison import compare

        return compare(self, context)

    def methods(self, study: Study) -> str:
        confidence = "70% (or twice the share of the rarest class, if less)"
        if self.min_confidence is not None:
            confidence = f"{100 * self.min_confidence:g}%"
        targets = self.targets or [study.default_outcome]
        used = [name for name in study.predictors(self.predictors) if not study.leaks(name, targets[0])]
        timed = f"An event counted within {wording.years(self.horizon)}, and those lost earlier were left out."
        return paragraph(
            f"Following Ordonez (2006), association rules were compared with C4.5 trees, unrestricted and of depth "
            f"{SHALLOW}, on raw numbers and on the rules' own bins. One tree was grown for each target, and each path "
            f"was read as a rule for its majority class. A rule was usable with a length of at most {self.max_length}, "
            f"a support of at least {100 * self.min_support:g}%, a confidence of at least {confidence} and a lift of "
            f"at least {self.min_lift:g}, counted on the {study.about.people} for whom all its variables were known. "
            f"To measure overfitting, every method was run again on the same random half (seed {self.seed}), and the "
            "rules that met the support, confidence and lift there were counted on the other half, where they held if "
            "they kept the confidence and lift.",
            when_measured(study, used),
            "" if study.events.keys().isdisjoint(targets) else timed,
        )
