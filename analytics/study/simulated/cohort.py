"""The simulation's steps, from a seed to a Study."""

from functools import cache

import pandas as pd

from analytics.study import Study
from analytics.study.simulated.chance import Chance
from analytics.study.simulated.entry import entry_table
from analytics.study.simulated.fates import death_table, draw_fates, letter_table
from analytics.study.simulated.men import draw_men
from analytics.study.simulated.visits import draw_visits, visit_table
from analytics.study.stulong import read_stulong
from analytics.study.stulong.reader import ABOUT

SEED = 1975
MEN = 1400

_ABOUT = ABOUT.model_copy(
    update={
        "title": "Simulated cohort",
        "description": "Made-up men, modelled on the STULONG study of risk factors for atherosclerosis.",
        "simulated": True,
        "credit": "",
    }
)


def simulated_tables(seed: int = SEED, scale: float = 1) -> dict[str, pd.DataFrame]:
    """Entry, Contr, Death and Letter for `scale` times 1,400 men, with the columns that the STULONG reader uses."""
    chance = Chance(seed, round(MEN * scale))
    men = draw_men(chance)
    men = men.join(draw_fates(chance, men))
    visits = draw_visits(chance, men)
    return {
        "Entry": entry_table(chance, men),
        "Contr": visit_table(chance.of(len(visits)), visits),
        "Death": death_table(chance, men),
        "Letter": letter_table(chance, men),
    }


@cache
def simulated_study() -> Study:
    return read_stulong(simulated_tables(), _ABOUT)
