"""Computes answers: gives a question its context, goes through the cache, and says where the answer came from."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from analytics import wording
from analytics.core import Answer, Context, Note, Provenance, Question
from analytics.core.context import Map, Progress
from analytics.errors import NotEnoughData
from analytics.questions import with_recipes
from analytics.study import ALL, Study, Subgroup
from analytics.workspace import cache, home, settings
from analytics.workspace.cluster import ClusterMap
from analytics.workspace.pool import on_threads
from analytics.workspace.version import PACKAGE, versions

SIMULATED = (
    "These data are simulated: no finding says anything about real patients. "
    "For the real STULONG cohort, run “cohortlens fetch stulong” or use the Data page."
)
REPEATED = (
    "An identifier that was already seen comes again in {}. Counts are of rows, and p-values and intervals rest on "
    "each person's first row. A model scores every row, keeps a person's rows in one fold, and widens its intervals."
)
ONE_ROW_EACH = "Some people have several rows. Each counts once here, by their first in the subgroup."

log = logging.getLogger(__name__)

# numba keeps compiled kernels beside their source, and a service's account may be unable to write there or at home.
if not os.access(PACKAGE, os.W_OK):
    os.environ.setdefault("NUMBA_CACHE_DIR", str(home.root() / "kernels"))


def _unobserved(share: float, doing: str = "", so_far: Answer | None = None) -> None:
    pass


@dataclass(frozen=True)
class Answerer:
    """Answers questions about one study."""

    study: Study
    use_cache: bool = True
    progress: Progress = _unobserved
    check: Callable[[], None] = lambda: None
    """Raises if the work is no longer wanted."""

    def answer(self, question: Question, subgroup: Subgroup, *, job_key: str = "") -> Answer:
        """However many ask at once, one computes.

        An answer that can't be stored is still given, except by a job: its pages look for it under `job_key`.
        """
        if question.private or not self.use_cache:
            return self._compute(question, subgroup)
        key = job_key or cache.answer_key(self.study, question, subgroup)
        if answer := cache.get(key):
            return answer
        with cache.computing(key):
            if answer := cache.get(key):
                return answer
            answer = self._compute(question, subgroup)
            self.check()
            try:
                return cache.put(key, answer)
            except (home.Unavailable, TypeError) as error:
                if job_key:
                    raise
                log.warning("The answer to a %s question was not cached. %s", question.kind, error)
                return answer

    def _compute(self, question: Question, subgroup: Subgroup) -> Answer:
        cohort = with_recipes(self.study, question, subgroup)
        cohort = subgroup.one_row_each(cohort) if question.one_row_each else cohort
        has_reported = False

        def progress(share: float, doing: str = "", so_far: Answer | None = None) -> None:
            nonlocal has_reported
            has_reported = True
            self.check()
            self.progress(share, doing, so_far and self._signed(replace(so_far, models={}), question, context))

        def inner_progress(share: float, doing: str = "", so_far: Answer | None = None) -> None:
            if not has_reported:  # a question that only passes its work on shows that work's progress
                self.progress(share, doing)

        def ask(question: Question, subgroup: Subgroup | None = None) -> Answer:
            return replace(self, progress=inner_progress).answer(question, subgroup or context.subgroup)

        with _workers(question) as spread:
            context = Context(cohort, subgroup, ask, spread, progress)
            if not len(context.study):
                raise NotEnoughData("Nobody is in this subgroup. Remove a filter or choose another group.")
            return self._signed(question.answer(context), question, context)

    def _signed(self, answer: Answer, question: Question, context: Context) -> Answer:
        """With its provenance, and the notes that hold for every answer about these patients."""
        if answer.across_groups:
            context = replace(context, subgroup=context.subgroup.in_group(ALL))
        about, cohort, subgroup = self.study.about, context.cohort, context.subgroup
        provenance = Provenance(
            study=about.title,
            fingerprint=self.study.fingerprint if self.use_cache else "",
            simulated=about.simulated,
            group=subgroup.group,
            groups=tuple(self.study.groups),
            where=tuple(map(str, subgroup.where)),
            subgroup=subgroup.describe(cohort),
            patients=len(context.study),
            people=about.people,
            question=question.fields(),
            methods=question.methods(cohort),
            versions=versions(),
        )
        notes = list(answer.notes)
        if landmark := max((event.start for event in cohort.events.values()), default=0):
            notes.append(Note(text=f"Events are counted from year {landmark:g}, among those still at risk then."))
        if repeats := context.study.repeated_rows:
            notes.append(Note(text=REPEATED.format(wording.count(repeats, "row")), level="caution"))
        if question.one_row_each and self.study.repeated_rows:
            notes.append(Note(text=ONE_ROW_EACH, level="caution"))
        if about.simulated:
            notes.append(Note(text=SIMULATED, level="caution"))
        return replace(answer, provenance=provenance, notes=tuple(dict.fromkeys(notes)), cached=False)


@contextmanager
def _workers(question: Question) -> Iterator[Map]:
    """A quick question isn't worth the journey to a cluster, and a private one must not make it."""
    if settings.scheduler() and not (question.quick or question.private):
        with closing(ClusterMap(settings.scheduler())) as cluster:
            yield cluster
    else:
        yield on_threads
