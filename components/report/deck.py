"""What is presented or exported: the pinned findings, or the tour."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from analytics import Answer, NotEnoughData, UserError, open_study
from analytics.asking import Stopped, Working, request
from analytics.workspace import findings
from analytics.workspace.findings import Finding, Pin, Slide
from components.report.slides import asked_again, make_slide

NO_PINS = "The report has no pins. Press Pin on any chart, table or rule, or tick one on the Report page."


@dataclass(frozen=True)
class Entry:
    finding: Finding
    title: str = ""
    note: str = ""
    pin: Pin | None = None
    by_group: bool = True
    """Whether the answer differs from one group to the next."""
    in_summary: bool = True

    def slide(self, group: str | None = None, *, wait: bool = False) -> Slide | Working:
        """As pinned, unless another group is asked for. Without `wait`, slow work becomes a job."""
        if self.pin and group in (None, self.finding.group):
            return self.pin.slide
        asked = asked_again(self.finding.model_copy(update={"group": group or self.finding.group}))
        match asked.answer() if wait else request(asked.study, asked.question, asked.subgroup):
            case Stopped(reason=reason):
                raise UserError(reason)
            case Answer() as answer:
                return make_slide(asked, self.finding.view, answer)
            case job:
                return job

    def fingerprint_now(self) -> str | None:
        """Of its study, unless that has gone."""
        with suppress(UserError):
            return open_study(self.finding.study).fingerprint
        return None

    def warning(self) -> str:
        """Says when a pin's study is no longer the one that it was made on."""
        if not self.pin:
            return ""
        since = f"since this was pinned on {self.pin.pinned.date()}"
        if (now := self.fingerprint_now()) is None:
            return f"The study has been moved, renamed or deleted {since}. The pin shows what was found then."
        same = now == self.pin.slide.provenance.fingerprint
        return "" if same else f"The study has changed {since}. The pin shows what was found then."


def pinned(*, left_out_too: bool = False) -> list[Entry]:
    return [Entry(pin.finding, pin.title, pin.note, pin) for pin in findings.pins() if pin.included or left_out_too]


def ready(entries: Sequence[Entry], *, wait: bool = False) -> list[tuple[Entry, Slide]] | None:
    """Each entry with its slide, or None while any is being computed. What the data can't answer is left out."""
    slides = []
    for entry in entries:
        with suppress(NotEnoughData):
            slides.append((entry, entry.slide(wait=wait)))
    done = [(entry, slide) for entry, slide in slides if isinstance(slide, Slide)]
    return done if len(done) == len(slides) else None
