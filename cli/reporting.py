"""The commands that prepare a presentation."""

from pathlib import Path
from typing import Annotated

import typer


def register(commands: typer.Typer) -> None:
    commands.command()(report)
    commands.command()(warm)


def report(
    out: Annotated[Path, typer.Option(help="The HTML file to write.")] = Path("report.html"),
    tour: Annotated[str | None, typer.Option(metavar="STUDY", help="Export this study's tour instead.")] = None,
    title: Annotated[str, typer.Option(help="The file's heading.")] = "",
    author: Annotated[str, typer.Option(help="The line under the heading.")] = "",
    with_patients: Annotated[bool, typer.Option("--with-patients", help="Keep individual patients' values.")] = False,
) -> None:
    """Export the pinned findings as one HTML file that opens offline."""
    from analytics.errors import UserError
    from analytics.workspace import audit_log
    from components.report.deck import pinned, ready
    from components.report.export import export_action, report_html
    from components.report.tour import tour as tour_of

    deck = ready(tour_of(tour) if tour else pinned(), wait=True)
    assert deck is not None
    text = report_html(title, deck, author=author, patients=with_patients)
    try:
        out.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UserError(f"{out} can't be written: {error.strerror}.") from None
    for study in {slide.provenance.study for _, slide in deck}:
        audit_log.record(export_action(with_patients), study)
    typer.echo(f"Wrote {len(deck)} findings to {out}.")


def warm(
    study: Annotated[str, typer.Argument(help="A stored study, file or folder.")] = "simulated",
    group: Annotated[list[str] | None, typer.Option(help="Only this group, such as RG. May be repeated.")] = None,
) -> None:
    """Compute the tour and every opening page for every group, so that a demonstration never waits."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    from components.pages import PAGES
    from components.report.warming import steps

    work = steps(study, PAGES, group or ())
    doing = TextColumn("{task.description}", markup=False)
    with Progress(BarColumn(), MofNCompleteColumn(), doing, transient=True) as progress:
        task = progress.add_task("Starting")
        for name, step in progress.track(work, task_id=task):
            progress.update(task, description=name)
            step()
    typer.echo("The tour and every opening page are in the cache.")
