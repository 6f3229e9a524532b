"""A fitted model, and the chance of each of its verdicts if a patient were measured again."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from analytics.explain.rule_list import RuleList
from analytics.models.learner import Learner, Readable
from analytics.models.table import Table

CURVE_DRAWS = 300


@dataclass(frozen=True, eq=False)
class Judge:
    """Each number is Normal(value, spread²), independently. A missing value is drawn from the training patients'."""

    model: Learner
    training: Table

    @property
    def classes(self) -> list[str]:
        return [str(each) for each in self.model.classes_]

    @property
    def rules(self) -> RuleList | None:
        return _rule_list(self.model)

    @property
    def is_exact(self) -> bool:
        return self.rules is not None and self.rules.has_closed_form

    @cached_property
    def usual(self) -> list[np.ndarray]:
        return [column[~np.isnan(column)] for column in self.training.values.T]

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(replace(self.training, values=rows))

    def chances(self, rows: np.ndarray, spreads: np.ndarray, draws: int = CURVE_DRAWS) -> np.ndarray:
        """A column for each class: in closed form where there is one, and otherwise by Monte Carlo."""
        if not (self.rules and self.is_exact):
            return self.sampled(rows, spreads, draws)
        outcomes = np.array([rule.outcome for rule in self.rules.rules])
        decides = self.rules.chances(rows, np.broadcast_to(spreads, rows.shape), self.usual)
        return (decides @ (outcomes[:, None] == np.array(self.classes))).clip(0, 1)

    def sampled(self, rows: np.ndarray, spreads: np.ndarray, draws: int) -> np.ndarray:
        """The share of draws given each class. All rows share their random numbers, so that curves are smooth."""
        rng = np.random.default_rng(0)
        noise = rng.standard_normal((draws, rows.shape[1])) * (self.training.sizes == 0)
        guesses = [rng.choice(known, draws) if len(known) else np.full(draws, np.nan) for known in self.usual]
        drawn = rows[:, None] + np.broadcast_to(spreads, rows.shape)[:, None] * noise
        drawn = np.where(np.isnan(drawn), np.transpose(guesses), drawn)
        said = self.scores(drawn.reshape(-1, rows.shape[1])).argmax(axis=1).reshape(len(rows), draws)
        return (said[..., None] == np.arange(len(self.classes))).mean(axis=1)


@lru_cache(maxsize=32)
def _rule_list(model: Learner) -> RuleList | None:
    return RuleList(model.rules(), model.names_, model.categories_) if isinstance(model, Readable) else None
