"""Events, from columns of time and status, from dates or from dated rows."""

from dataclasses import replace

import numpy as np

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study.event import CENSORED, COMPETING, HAPPENED, Event
from analytics.study.importing.categories import NO, folded, yes_among
from analytics.study.importing.cells import Cells, tidy
from analytics.study.importing.description import EventChoices
from analytics.study.importing.roster import Roster, check_span

DEATH = "death"
_A_DAY = 1.001 / 365.25


def read_events(roster: Roster) -> dict[str, Event]:
    """The event called “death” competes with each other event whose follow-up it ends."""
    events = {name: _event(roster, name, choices) for name, choices in roster.description.events.items()}
    death = events.get(DEATH)
    return {name: _ended_by(death, event) if death and event is not death else event for name, event in events.items()}


def _event(roster: Roster, name: str, choices: EventChoices) -> Event:
    """It happened at a patient's earliest row that says so. Anyone else is censored when last followed."""
    table = roster.tables[roster.description.located(choices)]
    rows, times = roster.patient_of(table, choices.id), roster.cells(choices.time, table)
    years = roster.years(times, choices.time_unit, rows)
    check_span(times, years)
    happened, spared = ~np.isnan(years), np.isnan(years)
    only_events = table is not roster.table
    if choices.status:
        happened, spared, says_no = _status(roster.cells(choices.status, table), choices.value)
        only_events &= not says_no and (
            bool(choices.until) or not np.array_equal(np.sort(rows), np.arange(len(roster)))
        )
    onset = roster.each(np.fmin, np.where(happened, years, np.nan), rows)
    affected = roster.any(happened, rows)
    # In a table of dated rows, having no row is a no, and a row for another event says nothing of follow-up.
    free = ~affected & (only_events or roster.any(spared, rows))
    followed = roster.each(np.fmax, np.where(spared & (not only_events), years, np.nan), rows)
    if choices.until:
        end, closing = _end_of_follow_up(roster, choices)
        late = onset > closing
        followed = np.where(late | (free & np.isnan(followed)), end, np.minimum(followed, closing))
        affected &= ~late
    elif free.any() and np.isnan(followed[free]).all():
        raise UserError(
            f"The event “{name}” needs an end of follow-up for those to whom it did not happen. "
            "Choose a column, or give one date for everyone (until)."
        )
    time = np.where(affected, onset, followed)
    status = np.where(affected & ~np.isnan(onset), HAPPENED, CENSORED).astype(np.int8)
    event = Event(name, choices.label or wording.capitalised(name.replace("_", " ")), time, status)
    if lost := int(np.sum(~event.at_risk & ~event.prevalent)):
        roster.warn(f"{event.label} is unknown for {wording.count(lost, 'patient')} with no status, time or follow-up.")
    return event


def _status(cells: Cells, values: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray, bool]:
    """The rows that say it happened, those that say anything else, and whether any says a plain no."""
    status = cells.categorical()
    categories = status.categories.tolist()
    wanted = list(values) or [yes_among(categories)]
    if wanted == [""]:
        raise UserError(
            f"Say which value of “{cells.name}” means that it happened: {wording.listing(categories[:12], 'or')}."
        )
    labels = {tidy(code): label for code, label in cells.choices.recode.items()}
    plain = list(map(folded, categories))
    chosen = np.zeros(len(categories) + 1, dtype=bool)
    for value in wanted:
        label = folded(tidy(labels.get(tidy(value), value)))
        if label not in plain and not set(plain) <= NO:
            raise unknown(f"value of “{cells.name}”", value, categories)
        chosen[:-1] |= np.equal(plain, label)
    happened = chosen[status.codes]
    return happened, ~happened & (status.codes >= 0), not NO.isdisjoint(plain)


def _end_of_follow_up(roster: Roster, choices: EventChoices) -> tuple[np.ndarray, np.ndarray | float]:
    """Each patient's end, and the time past which an event is not counted: only a closing date sets one."""
    if choices.until not in roster.table.frame and (closing := roster.years_to(choices.until)) is not None:
        return closing, closing
    cells = roster.cells(choices.until)
    years = roster.years(cells, choices.until_unit or choices.time_unit, roster.own_rows)
    check_span(cells, years)
    return roster.each(np.fmax, years, roster.own_rows), np.inf


def _ended_by(death: Event, event: Event) -> Event:
    died = (death.status == HAPPENED) & (event.status == CENSORED) & (death.time <= event.time + _A_DAY)
    time = np.where(died, np.fmin(event.time, death.time), event.time)
    return replace(event, time=time, status=np.where(died, COMPETING, event.status).astype(np.int8))
