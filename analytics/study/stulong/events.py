"""STULONG's events: diagnoses at visits and by letter, and deaths."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analytics.study import CENSORED, COMPETING, HAPPENED, Event, OneOf
from analytics.study.stulong.columns import RawTable, full_year

END_OF_FOLLOW_UP = 2000.0
YEARS_A_DEATH_COUNTS = 2
"""Later than this after his last visit, a man who dies might have had a diagnosis that nobody recorded."""
CVD_DIAGNOSES = (1, 2, 3, 11, 13, 14)
CARDIOVASCULAR_CAUSES = (5, 6, 7, 9, 17)
SINGLE_DIAGNOSES = {1: "angina", 2: "infarction", 3: "stroke", 4: "diabetes", 12: "claudication", 15: "cancer"}
AT_ENTRY = {
    "angina": OneOf("chest_pain", ("angina",)),
    "claudication": OneOf("leg_pain", ("claudication",)),
    **{name: OneOf(f"past_{name}", ("yes",)) for name in ("infarction", "stroke", "diabetes")},
}
"""Who had each diagnosis before follow-up began. The entry examination did not ask about cancer."""


def years_between(start: pd.Series, end: pd.Series | float) -> pd.Series:
    """Rounded, so that equal spans of months tie and meet a horizon exactly."""
    return ((end - start) * 24).round() / 24


@dataclass(frozen=True)
class FollowUp:
    entry: pd.Series
    """Decimal year of entry, by ICO."""
    visits: RawTable
    deaths: RawTable
    letters: RawTable

    def events(self, patients: pd.DataFrame) -> dict[str, Event]:
        last_visit = self._by_patient(self.visits, self.visit_years, "max")
        cvd = self._onset(CVD_DIAGNOSES)
        died = self._death_years
        cardiovascular = self.cause_of_death.isin(CARDIOVASCULAR_CAUSES)
        fatal = died.where(cardiovascular & (died <= last_visit + YEARS_A_DEATH_COUNTS))
        by_letter, letter = self._letter_onset()
        end = years_between(self.entry, END_OF_FOLLOW_UP)
        events = [
            self._diagnosis(
                "cvd",
                "CVD diagnosed at a visit",
                cvd,
                last_visit,
                "Angina, infarction, stroke or ischaemic heart disease, first recorded at a visit. It misses most "
                "fatal events. Men with no visit are unknown, and others are censored at their last visit. Men with "
                "a history of CVD at entry stay in, so in PG a diagnosis may not be the first.",
            ),
            self._diagnosis(
                "cvd_or_death",
                "CVD or cardiovascular death",
                cvd.fillna(fatal),
                last_visit,
                "CVD diagnosed at a visit, or a cardiovascular death within two years of the last visit.",
            ),
            Event(
                "death",
                "Death",
                np.fmin(died, end).to_numpy(),
                np.where(died <= end, HAPPENED, CENSORED).astype(np.int8),
                "Death of any cause. Survivors have no recorded date of last contact, so everyone is assumed to "
                "be followed to the end of 1999, and the few later deaths are censored then.",
            ),
            self._diagnosis(
                "cvd_with_letters",
                "CVD at a visit or by letter",
                np.fmin(cvd, by_letter),
                np.fmax(last_visit, letter),
                "Adds the diagnoses that drop-outs reported by post in 1999–2001. Only survivors could reply, "
                "and the meaning of their codes is unconfirmed.",
            ),
            *(self._single(name, code, last_visit, patients) for code, name in SINGLE_DIAGNOSES.items()),
        ]
        return {event.name: event for event in events}

    @property
    def visit_years(self) -> pd.Series:
        return self._since_entry(self.visits, self.visits.decimal_year("ROKVYS", "MESVYS"))

    @property
    def cause_of_death(self) -> pd.Series:
        return self._by_patient(self.deaths, self.deaths["PRICUMR"])

    @property
    def _death_years(self) -> pd.Series:
        date = self.deaths.decimal_year("ROKUMR", "MESUMR")
        return self._by_patient(self.deaths, self._since_entry(self.deaths, date))

    def _single(self, name: str, code: int, last_visit: pd.Series, patients: pd.DataFrame) -> Event:
        onset, description = self._onset((code,)), "First recorded at a visit, so it misses most fatal cases."
        if name in AT_ENTRY:
            onset = onset.mask(AT_ENTRY[name].holds(patients), 0)
            description += " Men who had it at entry are already affected, and never count as new cases."
        return self._diagnosis(name, f"Diagnosed {name}", onset, last_visit, description)

    def _diagnosis(self, name: str, label: str, onset: pd.Series, last_seen: pd.Series, description: str = "") -> Event:
        died = self._death_years
        competes = died <= last_seen + YEARS_A_DEATH_COUNTS
        time = onset.fillna(np.fmax(died, last_seen).where(competes, last_seen))
        status = np.select([onset.notna(), competes], [HAPPENED, COMPETING], CENSORED).astype(np.int8)
        return Event(name, label, time.to_numpy(), status, description, found_at_visits=True)

    def _onset(self, diagnoses: tuple[int, ...]) -> pd.Series:
        """The first flagged visit, or the end of the stated year of diagnosis if that is earlier."""
        visits, visit_years = self.visits, self.visit_years
        onsets = [
            np.fmin(visit_years, self._since_entry(visits, full_year(visits[f"ROK{code}"]) + 1)).where(
                visits[f"HODN{code}"].notna()
            )
            for code in diagnoses
        ]
        return self._by_patient(visits, pd.concat(onsets, axis=1).min(axis=1))

    def _letter_onset(self) -> tuple[pd.Series, pd.Series]:
        """The earliest CVD reported, and the date of the reply. A diagnosis with no usable year takes that date."""
        letters = self.letters
        replied = self._since_entry(letters, letters.decimal_year("ROKDOT", "MESDOT"))
        onsets = []
        for slot in range(1, 6):
            year = full_year(letters[f"ROK{slot}"])
            stated = self._since_entry(letters, year.where(year > 1940) + 1)
            onsets.append(np.fmin(replied, stated).where(letters[f"NEMOC{slot}"].isin(CVD_DIAGNOSES)))
        onset = pd.concat(onsets, axis=1).min(axis=1)
        return self._by_patient(letters, onset), self._by_patient(letters, replied.where(letters["NEMOC1"].notna()))

    def _since_entry(self, table: RawTable, date: pd.Series) -> pd.Series:
        return years_between(table["ICO"].map(self.entry), date)

    def _by_patient(self, table: RawTable, values: pd.Series, how: str = "min") -> pd.Series:
        return values.groupby(table["ICO"]).agg(how).reindex(self.entry.index)
