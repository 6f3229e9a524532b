"""The import rules of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"errors", "wording"},
    {"stats"},
    {"study"},
    {"core"},
    {"cohort", "models", "workspace"},
    {"rules"},
    {"followup", "trends", "explain"},
]
"""A package imports only from earlier layers. The modules that put the features together come after them all."""
FRONT_END = {"dash", "dash_ag_grid", "dash_bootstrap_components", "plotly", "flask", "components", "cli", "app"}


def imports(path):
    """Every dotted name that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}" for each in node.names)


def imported_by(package):
    folder = ROOT / "analytics" / package
    paths = folder.rglob("*.py") if folder.is_dir() else [folder.with_suffix(".py")]
    return {tuple(name.split(".")[:2]) for path in paths for name in imports(path)}


def test_the_library_knows_nothing_of_the_front_end():
    assert {name[0] for name in imported_by("")} & FRONT_END == set()


@pytest.mark.parametrize("depth", range(len(LAYERS)))
def test_imports_run_one_way(depth):
    for package in LAYERS[depth]:
        used = {name[1] for name in imported_by(package) if name[0] == "analytics" and len(name) > 1}
        assert used - {package}.union(*LAYERS[:depth]) == set(), package


def test_no_feature_reaches_into_the_workspace():
    features = set().union(*LAYERS[4:]) - {"workspace"}
    assert [each for each in features if ("analytics", "workspace") in imported_by(each)] == []


def test_the_slow_libraries_wait_for_a_question():
    script = "import sys, analytics; print(*{'numba', 'sklearn', 'statsmodels', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split() == []
