"""An invented cohort in STULONG's raw layout, with planted effects that docs/simulated-cohort.md lists."""

from analytics.study.simulated.cohort import simulated_study, simulated_tables

__all__ = ["simulated_study", "simulated_tables"]
