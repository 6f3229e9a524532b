"""The one search: depth first, a batch of nodes at a time, so that memory stays bounded."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from analytics.core import Context
from analytics.rules import kernels
from analytics.rules.kernels import Nodes
from analytics.rules.layout import Layout
from analytics.rules.space import Space
from analytics.rules.vocabulary import Found

RULES_AT_ONCE = 2**20
WORDS_IN_A_BRANCH = 10**9
WORDS_WORTH_A_THREAD = 3 * 10**6
MOST_BRANCHES = 64

Funnel = Counter[str]
"""How many rules passed each threshold."""
SUPPORT, CONFIDENCE, KEPT = "min_support", "min_confidence", "kept"


@dataclass(frozen=True)
class Job:
    space: Space
    layout: Layout
    base: int
    min_confidence: float
    sieve: Callable[[Found, Funnel], Found]
    """Keeps and scores some of the rules that have the support and the confidence."""
    limit: int

    @property
    def branches(self) -> int:
        """Depends on the work alone, so that the result is the same on any number of workers."""
        antecedents = self.space.candidates // len(self.space.consequent_length)
        words = antecedents * (self.layout.words + 100)
        if words < WORDS_WORTH_A_THREAD or self.space.limits.max_length == 1:
            return 1
        return min(2 + 2 * (words // WORDS_IN_A_BRANCH), MOST_BRANCHES, len(self.space.clauses))


def search(jobs: Iterable[Job], count: int, context: Context, until: float = 0.9) -> tuple[Found, Funnel]:
    """The best rules of `count` jobs, in no order. Progress runs up to `until`."""
    pieces: list[Found] = []
    funnel = Funnel()
    for done, job in enumerate(jobs):
        n = job.branches
        results = context.map(search_branch, job, [(i, n) for i in range(n)]) if n > 1 else [search_branch(job)]
        for branch, (found, passed) in enumerate(results, 1):
            pieces = _bounded([*pieces, found], job.limit)
            funnel.update(passed)
            context.progress(until * (done + branch / n) / count, "Searching")
    return Found.joined(pieces).best(job.limit), funnel


def search_branch(job: Job, branch: tuple[int, int] = (0, 1)) -> tuple[Found, Funnel]:
    """The best rules in the i-th of n branches, which divide the rules by their first clause."""
    pieces: list[Found] = []
    funnel = Funnel()
    for found in _Walk(job, funnel, *branch).rules():
        found = job.space.finished(found)
        funnel[CONFIDENCE] += len(found)
        found = job.sieve(found, funnel)
        funnel[KEPT] += len(found)
        pieces = _bounded([*pieces, found], job.limit)
    return Found.joined(pieces).best(job.limit), funnel


def _bounded(pieces: list[Found], limit: int) -> list[Found]:
    return [Found.joined(pieces).best(limit)] if sum(map(len, pieces)) > 2 * limit else pieces


@dataclass(frozen=True)
class _Walk:
    job: Job
    funnel: Funnel
    branch: int
    branches: int

    def rules(self) -> Iterator[Found]:
        space, consequents = self.job.space, self.job.layout.consequents
        alive = (space.allowed[:, consequents] @ (1 << np.arange(len(consequents))))[space.limits.slot]
        first = np.zeros(len(space.conditions), np.int64)
        roots = Nodes(space.conditions.reshape(-1, 1), alive[space.conditions], first, first + len(space.clauses))
        return self._below(roots, space.clauses, alive[space.clauses])

    def _below(self, nodes: Nodes, extensions: np.ndarray, extension_alive: np.ndarray) -> Iterator[Found]:
        job, depth = self.job, nodes.terms.shape[1]
        thresholds = job.layout.consequents, job.base, float(job.min_confidence)
        for batch in self._batches(nodes):
            children, alive, rules, supported = kernels.extend(
                job.layout.bits, job.space.limits, batch, extensions, extension_alive, *thresholds
            )
            self.funnel[SUPPORT] += supported
            if depth == 1:
                rules = rules[self._owns(rules[:, 1])]
            terms = np.zeros((len(rules), job.space.limits.max_length + 1), np.int32)
            terms[:, :depth], terms[:, depth] = batch.terms.take(rules[:, 0], axis=0), rules[:, 1]
            yield Found.of(terms, rules[:, 2].copy(), rules[:, 3:].copy())
            if len(children):
                # Adding a conjunct never adds support, so a child tries only its later siblings.
                parent, term = children[:, 0], children[:, 1].copy()
                first, last = np.arange(1, len(term) + 1), np.cumsum(np.bincount(parent))[parent]
                last = np.where(self._owns(term), last, first) if depth == 1 else last
                grown = np.column_stack([batch.terms.take(parent, axis=0), term])
                yield from self._below(Nodes(grown, alive, first, last), term, alive)

    def _owns(self, clause: np.ndarray) -> np.ndarray:
        return clause % self.branches == self.branch

    def _batches(self, nodes: Nodes) -> Iterator[Nodes]:
        batch = np.cumsum(nodes.last - nodes.first) * len(self.job.layout.consequents) // RULES_AT_ONCE
        starts = [0, *np.flatnonzero(np.diff(batch)) + 1]
        for start, end in zip(starts, [*starts[1:], len(batch)], strict=True):
            yield Nodes(*(array[start:end] for array in nodes))
