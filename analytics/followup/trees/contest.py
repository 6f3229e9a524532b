"""The common ground: the same targets, predictors, bins and thresholds for rules and for trees."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics.errors import NotEnoughData, UserError
from analytics.followup.trees.question import AgainstTrees
from analytics.models.task import MOST_CLASSES
from analytics.rules.attributes import Attribute
from analytics.rules.language import MOST_CATEGORIES_UNASKED
from analytics.rules.outcomes import event_consequent
from analytics.rules.quantifiers import QUANTIFIERS, Fourfold, fewest_patients
from analytics.rules.questions import Rules
from analytics.study import Study
from analytics.study.recipes import NO_YES

PUBLISHED_CONFIDENCE = 0.7
FEWEST_PATIENTS = 20
MOST_PATIENTS = 50_000
MOST_TARGETS = 10


@dataclass(frozen=True, eq=False)
class Contest:
    question: AgainstTrees
    study: Study
    """With a variable for each target that is an event."""
    targets: dict[str, Attribute]
    """By the name that the question gave."""
    predictors: list[Attribute]
    cuts: dict[str, tuple[float, ...]]

    @classmethod
    def of(cls, question: AgainstTrees, study: Study) -> Self:
        if len(study) > MOST_PATIENTS:
            raise UserError(f"This comparison takes at most {study.count(MOST_PATIENTS)}. Narrow the subgroup.")
        cuts = {member: each for name, each in question.cuts.items() for member in study.expand([name])}
        targets = {}
        for asked in question.targets or [study.default_outcome]:
            if asked in study.events:
                study, consequent = event_consequent(study, asked, question.horizon)
                targets[asked] = Attribute.of(study, consequent.variable)
            else:
                targets |= {name: Attribute.of(study, name, cuts.get(name, ())) for name in study.expand([asked])}
        _check(study, list(targets.values()))
        names = _predictors(question, study, [target.name for target in targets.values()])
        return cls(question, study, targets, [Attribute.of(study, name, cuts.get(name, ())) for name in names], cuts)

    @property
    def min_confidence(self) -> float:
        if self.question.min_confidence is not None:
            return self.question.min_confidence
        rarest = min(_counts(target).min() / _counts(target).sum() for target in self.targets.values())
        return min(PUBLISHED_CONFIDENCE, round(2 * float(rarest), 2))

    @property
    def _excess(self) -> float:
        return round(self.question.min_lift - 1, 12)

    def search(self, **more: Any) -> Rules:
        """A tree has leaves for both classes of an event, so the search looks for both too."""
        question = self.question
        return Rules.model_validate(
            {
                **question.model_dump(include={"horizon", "max_length", "min_support", "seed"}),
                "antecedent": [each.name for each in self.predictors],
                "consequent": list(self.targets),
                "literals": {name: {"categories": NO_YES} for name in self.targets if name in self.study.events},
                "cuts": self.cuts,
                "min_confidence": self.min_confidence,
                "quantifiers": {"more_often": self._excess},
                **more,
            }
        )

    def reliable(self, rules: pd.DataFrame, patients: int) -> np.ndarray:
        """Which rules, counted on so many patients, meet the search's support, confidence and lift."""
        return (rules["a"].to_numpy() >= fewest_patients(self.question.min_support, patients)) & self.strong(rules)

    def strong(self, rules: pd.DataFrame) -> np.ndarray:
        """Which rules meet the confidence and lift, by the search's own exact tests."""
        tables = Fourfold(*rules[["a", "b", "c", "d"]].to_numpy().T)
        thresholds = {"confidence": self.min_confidence, "more_often": self._excess}
        return np.all([QUANTIFIERS[name].holds(tables, value, 0) for name, value in thresholds.items()], axis=0)


def _counts(target: Attribute) -> np.ndarray:
    """Of the classes that occur."""
    return np.unique(target.codes[target.codes >= 0], return_counts=True)[1]


def _check(study: Study, targets: list[Attribute]) -> None:
    if len(targets) > MOST_TARGETS:
        raise UserError(f"Choose at most {MOST_TARGETS} targets, not {len(targets):,}.")
    for target in targets:
        label, counts = study.variables[target.name].label, _counts(target)
        if len(counts) > MOST_CLASSES:
            raise UserError(f"{label} has {len(counts):,} classes, and a target may have at most {MOST_CLASSES}.")
        if counts.sum() < FEWEST_PATIENTS:
            raise NotEnoughData(
                f"{label} is known for {study.count(counts.sum())} here, and the comparison needs {FEWEST_PATIENTS}."
            )
        if len(counts) < 2:
            raise NotEnoughData(f"{label} is the same for everyone here, so there is nothing to predict.")


def _predictors(question: AgainstTrees, study: Study, targets: list[str]) -> list[str]:
    unwanted = set(study.expand(question.without))
    names = [
        name
        for name in study.predictors(question.predictors)
        if name not in unwanted
        and len(study.variables[name].categories) <= MOST_CATEGORIES_UNASKED
        and study.patients[name].nunique() > 1
        and not any(study.leaks(name, target) for target in targets)
    ]
    if not names:
        raise UserError("No predictor is left that varies here and does not give a target away. Choose others.")
    return names
