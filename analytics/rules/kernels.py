"""The inner loops. A set of patients is a row of 64-bit words, and row 0 holds everyone.

Patients are sorted into cells by their consequent variables, and each cell starts at a new word. One pass over a row
therefore counts every consequent at once.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic


class Bits(NamedTuple):
    rows: np.ndarray
    """A row for each term: where it is true and all its variables are known. Rows of known patients follow."""
    known: np.ndarray
    """For each term, the row of the patients whose variables are known; 0 if that is everyone."""
    edges: np.ndarray
    """The word at which each cell starts."""
    yes: np.ndarray
    """1 where a consequent (row) is true in a cell (column)."""
    asked: np.ndarray
    """1 where it is known."""


class Limits(NamedTuple):
    """Which terms may stand together in an antecedent."""

    slot: np.ndarray
    """Terms on the same variables share a slot."""
    clash: np.ndarray
    """True for two slots that exclude each other."""
    length: np.ndarray
    part: np.ndarray
    room: np.ndarray
    """The most literals of each part."""
    max_length: int


class Nodes(NamedTuple):
    """Rules' left sides, each a condition and then clauses, with the extensions that each may try."""

    terms: np.ndarray
    alive: np.ndarray
    """A bit for each consequent that is still allowed and has the support."""
    first: np.ndarray
    last: np.ndarray


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@njit(cache=True, nogil=True)
def pack(codes: np.ndarray, seats: np.ndarray, categories: int) -> np.ndarray:
    """A row for each category. `seats` gives the patient at each bit, or −1."""
    rows = np.zeros((categories, len(seats) // 64), np.uint64)
    for seat in range(len(seats)):
        if seats[seat] >= 0 and codes[seats[seat]] >= 0:
            rows[codes[seats[seat]], seat >> 6] |= np.uint64(1) << np.uint64(seat & 63)
    return rows


@njit(cache=True, nogil=True, inline="always")
def _count(left: np.ndarray, rows: np.ndarray, row: int, edges: np.ndarray, cells: np.ndarray) -> None:
    for cell in range(len(cells)):
        total = 0
        # Unsigned indices spare the check for negative ones, which would stop the loop from vectorising.
        for word in range(np.uint64(edges[cell]), np.uint64(edges[cell + 1])):
            total += _popcount(left[word] & rows[np.uint64(row), word])  # type: ignore[call-arg]
        cells[cell] = total


@njit(cache=True, nogil=True, inline="always")
def _narrow(patients: np.ndarray, rows: np.ndarray, row: int) -> None:
    if row:
        for word in range(len(patients)):
            patients[word] &= rows[np.uint64(row), word]


@njit(cache=True, nogil=True, inline="always")
def _total(cells: np.ndarray, chosen: np.ndarray, consequent: int) -> int:
    total = 0
    for cell in range(len(cells)):
        total += cells[cell] * chosen[np.uint64(consequent), cell]
    return total


@njit(cache=True, nogil=True)
def tally(bits: Bits, sets: np.ndarray, consequent: np.ndarray) -> np.ndarray:
    """For each intersection of rows, its patients with the consequent and without it. Equal neighbours count once."""
    rows, _, edges, yes, asked = bits
    counts = np.empty((2, len(sets)), np.int64)
    patients, cells = np.empty_like(rows[0]), np.empty(len(edges) - 1, np.int64)
    for i in range(len(sets)):
        same = i > 0
        for column in range(sets.shape[1]):
            same = same and sets[i, column] == sets[i - 1, column]
        if not same:
            patients.fill(~np.uint64(0))
            for column in range(1, sets.shape[1]):
                _narrow(patients, rows, sets[i, column])
            _count(patients, rows, sets[i, 0], edges, cells)
        counts[0, i] = _total(cells, yes, consequent[i])
        counts[1, i] = _total(cells, asked, consequent[i]) - counts[0, i]
    return counts


@njit(cache=True, nogil=True, error_model="numpy")
def extend(
    bits: Bits,
    limits: Limits,
    nodes: Nodes,
    extensions: np.ndarray,
    extension_alive: np.ndarray,
    consequents: np.ndarray,
    base: int,
    min_confidence: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Adds each of its extensions to each node.

    Returns the children that have the support (node, term), their live consequents, the rules that have the confidence
    too (node, term, consequent, a, b, c, d), and how many rules had the support.
    """
    rows, known, edges, yes, asked = bits
    slot, clash, length, part, room, max_length = limits
    terms, node_alive, first, last = nodes
    most = (last - first).sum()
    children, child_alive = np.empty((most, 2), np.int32), np.empty(most, np.int64)
    rules = np.empty((most * len(consequents), 7), np.int32)
    inside, counted, left = np.empty_like(rows[0]), np.empty_like(rows[0]), np.empty_like(room)
    cells, margins = np.empty(len(edges) - 1, np.int64), np.empty(len(edges) - 1, np.int64)
    n_children = n_rules = supported = 0
    margins_row = -1
    for node in range(len(terms)):
        if first[node] == last[node]:
            continue
        inside.fill(~np.uint64(0))
        counted.fill(~np.uint64(0))
        for each in range(len(room)):
            left[each] = room[each]
        spare, partial = max_length, False
        for column in range(terms.shape[1]):
            term = terms[node, column]
            _narrow(inside, rows, term)
            scope = known[term] if column else term
            _narrow(counted, rows, scope)
            partial = partial or scope > 0
            if column:
                left[part[term]] -= length[term]
                spare -= length[term]
        if partial:
            margins_row = -1
        newest = slot[terms[node, -1]]
        for i in range(first[node], last[node]):
            term, alive = extensions[i], node_alive[node] & extension_alive[i]
            if not alive or clash[newest, slot[term]] or length[term] > min(spare, left[part[term]]):
                continue
            _count(inside, rows, term, edges, cells)
            for bit in range(len(consequents)):
                if not alive >> bit & 1:
                    continue
                a = _total(cells, yes, consequents[bit])
                covered = _total(cells, asked, consequents[bit]) if a >= base else 0
                if not covered:
                    alive ^= 1 << bit
                    continue
                supported += 1
                if a / covered < min_confidence:
                    continue
                if margins_row != known[term]:
                    margins_row = known[term]
                    _count(counted, rows, margins_row, edges, margins)
                c = _total(margins, yes, consequents[bit]) - a
                d = _total(margins, asked, consequents[bit]) - covered - c
                rules[n_rules, 0], rules[n_rules, 1], rules[n_rules, 2] = node, term, consequents[bit]
                rules[n_rules, 3], rules[n_rules, 4], rules[n_rules, 5], rules[n_rules, 6] = a, covered - a, c, d
                n_rules += 1
            if alive and length[term] < spare:
                children[n_children, 0], children[n_children, 1], child_alive[n_children] = node, term, alive
                n_children += 1
        if partial:
            margins_row = -1
    return children[:n_children], child_alive[:n_children], rules[:n_rules], supported
