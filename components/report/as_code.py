"""An answer's question as a TOML file and as Python, each of which gives the same numbers."""

import pprint
import shlex
import textwrap

import tomli_w

from analytics.core import Provenance


def as_toml(source: Provenance) -> str:
    return tomli_w.dumps(source.question)


def as_command(source: Provenance, study: str) -> str:
    filters = [word for condition in source.where for word in ("--where", condition)]
    words = [
        "cohortlens",
        "run",
        "question.toml",
        "--study",
        study,
        "--group",
        source.group,
        *filters,
        "--out",
        "answer",
    ]
    return shlex.join(words)


def as_python(source: Provenance, study: str) -> str:
    question = textwrap.indent(pprint.pformat(source.question, width=88, sort_dicts=False, compact=True), " " * 11)
    where = f", where={list(source.where)!r}" if source.where else ""
    return (
        "import analytics\n\n"
        f"study = analytics.open_study({study!r})\n"
        f"question = {question.lstrip()}\n"
        f"answer = analytics.ask(study, question, group={source.group!r}{where})\n"
        "print(answer.headline)\n"
    )
