"""Cross-validates tables with Weka, as a black box, all in one JVM. It needs Debian's weka and a JDK."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analytics.models.table import Table, Target

JAR = "/usr/share/java/weka.jar"
CLASSIFIERS = {
    "naive_bayes": "bayes.NaiveBayes",
    "mlp": "functions.MultilayerPerceptron",
    "svm": "functions.SMO",
    "knn": "lazy.IBk",
    "id3": "trees.Id3",
    "c45": "trees.J48",
    "ridor": "rules.Ridor",
}
REGRESSORS = {**CLASSIFIERS, "svm": "functions.SMOreg"}


class Outcome(NamedTuple):
    seconds: float
    """Without starting Java or reading the file."""
    accuracy: float


def cross_validate(jobs: Iterable[tuple[Table, Target, str]], folds: int = 3, repeats: int = 1) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for number, (table, target, learner) in enumerate(jobs):
            path = Path(folder, f"{number}.arff")
            path.write_text(_arff(table, target))
            classifier = (REGRESSORS if target.is_numeric else CLASSIFIERS)[learner]
            lines.append(f"{path}\tweka.classifiers.{classifier}\t{folds}\t{repeats}\n")
        Path(folder, "jobs").write_text("".join(lines))
        command = ["java", "-cp", JAR, Path(__file__).with_name("WekaRunner.java"), Path(folder, "jobs")]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [Outcome(float(seconds), float(percent) / 100) for seconds, percent in map(str.split, output.splitlines())]


def _arff(table: Table, target: Target) -> str:
    kinds = ["{" + ",".join(map(str, range(n))) + "}" if n else "numeric" for n in (*table.sizes, len(target.classes))]
    rows = (",".join(f"{value:.17g}" for value in row) for row in np.column_stack([table.values, target.values]))
    header = ["@relation table", *(f"@attribute a{number} {kind}" for number, kind in enumerate(kinds)), "@data"]
    return "\n".join([*header, *(row.replace("nan", "?") for row in rows)])
