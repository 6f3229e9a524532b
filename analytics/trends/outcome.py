"""What a discovery tree is grown for: a number, or a yes or no, for each patient."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from analytics import wording
from analytics.study import OneOf, Study
from analytics.study.recipes import within
from analytics.trends.measurements import amount


@dataclass(frozen=True)
class Outcome:
    name: str
    label: str
    values: np.ndarray
    """NaN where unknown."""
    is_share: bool
    unit: str = ""

    @classmethod
    def of(cls, study: Study, name: str, category: str, horizon: float) -> Self:
        """An event counts within the horizon. A variable's last category is the one sought, unless another is named."""
        name = name or study.default_outcome
        if name in study.events:
            variable, answers = within(study, name, horizon, study.event(name).start)
            return cls(name, variable.label, np.where(answers.codes < 0, np.nan, answers.codes), is_share=True)
        variable = study.variable(name)
        if variable.is_numeric:
            return cls(name, variable.label, study.patients[name].to_numpy(), is_share=False, unit=variable.unit)
        sought = OneOf(name, (category,) if category else variable.categories[-1:])
        values = sought.test(study.patients).to_numpy(float, na_value=np.nan)
        return cls(name, wording.capitalised(sought.describe(study.variables)), values, is_share=True)

    def text(self, mean: float) -> str:
        return f"{mean_text(mean, is_share=self.is_share)} {self.unit}".strip()


def mean_text(mean: float, *, is_share: bool) -> str:
    return wording.percent(mean, 1) if is_share else amount(mean)
