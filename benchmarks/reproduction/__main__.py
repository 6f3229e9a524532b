"""Writes docs/reproduction.md from STULONG and the UCI tables."""

import os
from pathlib import Path

import typer

from analytics import UserError, open_study
from benchmarks.harness import real_data
from benchmarks.reproduction import (
    associations,
    cholesterol,
    deaths,
    disorders,
    rule_learners,
    rule_sets,
    subsets,
    trends,
)
from benchmarks.reproduction.page import render

PAGE = Path(__file__).parents[2] / "docs" / "reproduction.md"


def main(stulong_path: Path) -> None:
    """Regenerates docs/reproduction.md. The UCI tables lie in COHORTLENS_TEST_DATA, or else beside STULONG."""
    os.environ["COHORTLENS_TEST_DATA"] = os.environ.get("COHORTLENS_TEST_DATA") or str(stulong_path.parent)
    for path in (stulong_path, *(real_data(f"{data.lower()}.csv") for data in rule_sets.CLASSES)):
        if not path.exists():
            raise typer.BadParameter(f"{path} is missing.")
    try:
        study = open_study(stulong_path)
        sections = [each.section(study) for each in (trends, associations, cholesterol, subsets, disorders, deaths)]
    except UserError as error:
        raise typer.BadParameter(str(error)) from None
    PAGE.write_text(render([*sections, rule_sets.section(), rule_learners.section()]), encoding="utf-8")
    print(f"Wrote {PAGE}")


if __name__ == "__main__":
    typer.run(main)
