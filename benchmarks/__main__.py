"""`python -m benchmarks [NAME…]` runs benchmarks (all by default) and rewrites their parts of docs/performance.md."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
SECTIONS = {
    "serving": "Serving",
    "switching": "Switching groups",
    "rules": "Rules",
    "models": "Learners",
    "understandable": "Understandable learners",
    "trends": "Trends",
    "patient": "The Patient page",
    "importing": "Import",
    "cluster": "A cluster",
    "features": "Six studies through Python",
    "commands": "Six studies through the command line",
    "pages": "Six studies through the browser",
}


def section(name: str) -> str:
    """Each runs in a process of its own, so that one can't warm or crowd another."""
    module = f"benchmarks.{name}"
    table = ""
    with subprocess.Popen([sys.executable, "-m", module], stdout=subprocess.PIPE, text=True) as benchmark:
        for line in benchmark.stdout:
            print(line, end="", flush=True)
            table += line
    if benchmark.returncode:
        sys.exit(f"The {name} benchmark failed, so its figures are left as they were.")
    return f"## {SECTIONS[name]}\n\n{import_module(module).__doc__.strip()}\n\n{table.strip()}\n\n"


def main(names: list[str]) -> None:
    for name in names:
        fresh = section(name)
        introduction, *parts = re.split(
            r"^(?=## )", PAGE.read_text(encoding="utf-8").rstrip() + "\n\n", flags=re.MULTILINE
        )
        by_title = {part.split("\n")[0]: part for part in [*parts, fresh]}
        ordered = [by_title.get(f"## {title}", "") for title in SECTIONS.values()]
        PAGE.write_text("".join([introduction, *ordered]).rstrip() + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or list(SECTIONS))
