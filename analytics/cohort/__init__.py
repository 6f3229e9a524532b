"""Who is in a subgroup, how they differ from the rest, and what happened to them."""

from analytics.cohort.baseline import Baseline
from analytics.cohort.distributions import Distributions
from analytics.cohort.patients import Patients
from analytics.cohort.summary import Summary
from analytics.cohort.survival import Survival
from analytics.core import Question

QUESTIONS: tuple[type[Question], ...] = (Summary, Baseline, Distributions, Survival, Patients)
