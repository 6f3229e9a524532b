import textwrap

import pytest

import cli
from analytics import open_study


@pytest.fixture
def write(tmp_path):
    """Writes a text file, without the indentation that it has in the test."""

    def written(name, text, encoding="utf-8"):
        path = tmp_path / "files" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode(encoding))
        return path

    return written


@pytest.fixture
def table(write):
    return lambda text: open_study(write("table.csv", text))


@pytest.fixture
def described(write):
    """The study that a study.toml makes of some CSV files."""

    def study(toml, **files):
        for name, text in files.items():
            write(f"{name}.csv", text)
        return open_study(write("study.toml", toml))

    return study


@pytest.fixture
def command(capsys):
    """Runs `cohortlens`, checks its exit code, and returns all that it printed."""

    def run(*arguments, code=0):
        with pytest.raises(SystemExit) as stop:
            cli.main(list(map(str, arguments)))
        printed = "".join(capsys.readouterr())
        assert stop.value.code == code, printed
        return printed

    return run
