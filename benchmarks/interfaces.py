"""The main questions on STULONG's risk group, as a user meets them: whole commands, and pages in Chromium.

“First” is the first use after installing, when numba compiles. “Uncached” has the kernels but not the answer. A
command's time includes starting Python and reading the study. A page's time runs from asking for its address until
every card is drawn, on a server that is already running, and includes loading Dash and Plotly into the browser.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import real_data, timed
from tests.browser.conftest import Dashboard, serving

KINDS = ("summary", "trends", "rules", "classifiers")
PAGES = ("cohort", "trends", "rules", "models", "patient")


def command_times(kind: str, home: Path) -> list[str]:
    (home / "question.toml").write_text(f'kind = "{kind}"')
    command = [sys.executable, "-m", "cli", "run", home / "question.toml", "--study", real_data("stulong.db")]
    environment = {**os.environ, "COHORTLENS_HOME": str(home / "workspace"), "NUMBA_CACHE_DIR": str(home / "kernels")}
    run = partial(subprocess.run, env=environment, check=True, stdout=subprocess.DEVNULL)
    command += ["--group", "RG", "--out", home / "out"]
    return [timed(partial(run, command + more)) for more in (["--no-cache"], [], [])]


def main() -> None:
    print("| Task | First | Uncached | Cached |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for kind in KINDS:
            print(f"| `cohortlens run`, `{kind}` | {' | '.join(command_times(kind, Path(scratch)))} |", flush=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(real_data("stulong.db"), Path(scratch)) as address,
        sync_playwright() as playwright,
    ):
        dashboard = Dashboard(playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), address)
        for page in PAGES:
            opening = partial(dashboard.open, f"/{page}?group=RG")
            print(f"| The {page.capitalize()} page | | {timed(opening)} | {timed(opening)} |", flush=True)


if __name__ == "__main__":
    main()
