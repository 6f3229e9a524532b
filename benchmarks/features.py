"""Every kind of question, as its tab opens it for all patients, through Python: uncached, then from the cache.

Each study has a process and an empty workspace of its own, with kernels already compiled; the first question to need a
library pays for importing it. Ten times STULONG is simulated. The last three are random tables that nothing was tuned
to: wide (2,000 × 400 numbers), sparse (20,000 × 40, nine in ten values missing) and many categories (20,000 × 12, up to
300 each). A dash means that the question does not apply, or was declined with a sentence. One patient's answer is
never cached, though their model is. Needs the examples extra.
"""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from analytics import UserError, ask, open_study
from benchmarks.harness import apart, peak_megabytes, timed
from benchmarks.openings import opening_questions
from benchmarks.studies import show_by_study


def column_for(source: str, home: Path) -> dict[str, str]:
    os.environ["COHORTLENS_HOME"] = str(home)
    study, cells = open_study(source), {}
    for label, question in opening_questions(study).items():
        cells[label] = "–"
        if question:
            with suppress(UserError):
                cells[label] = ", ".join(timed(partial(ask, study, question)) for _ in range(2))
    return cells | {"Peak memory": f"{peak_megabytes():,.0f} MB"}


if __name__ == "__main__":
    show_by_study("Question", partial(apart, column_for))
