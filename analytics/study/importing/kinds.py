"""Works out what kind of variable a column is, where nobody has said."""

from itertools import compress

import numpy as np
import pandas as pd

from analytics.study.importing.categories import are_bands, folded
from analytics.study.importing.cells import Cells
from analytics.study.importing.clinical import MEASURES, measure_named
from analytics.study.importing.dates import looks_like_date
from analytics.study.importing.description import ColumnKind
from analytics.study.importing.limits import MOST_CATEGORIES
from analytics.study.importing.names import (
    may_name_identifier,
    named_time_unit,
    names_date,
    names_free_text,
    names_identifier,
    words,
)
from analytics.study.importing.numbers import NO_VALUE, is_number, looks_like_number
from analytics.study.importing.pairing import names_follow_up
from analytics.study.importing.table import Table, is_unnamed

MOST_CODES = 7
ROWS_SAMPLED = 2_000
FEW_CATEGORIES = 20


def kind_of(cells: Cells) -> ColumnKind:
    """Identifiers and free text are ignored. A column of numbers with a stray word is numeric, and fails when read."""
    if cells.choices.kind:
        return cells.choices.kind
    if cells.choices.categories:
        return "nominal"
    if cells.holds_moments or _counts_excel_days(cells):
        return "date"
    if names_identifier(cells.name) or _is_note(cells) or _is_row_number(cells) or _identifies(cells):
        return "ignored"
    if _is_nested(cells):
        return "ignored"
    if cells.holds_numbers:
        head = cells.raw.to_numpy()[:100]
        return "numeric" if len(pd.unique(head)) > MOST_CODES + 1 + len(cells.choices.missing) else _of_numbers(cells)
    if isinstance(cells.raw.dtype, pd.CategoricalDtype) and len(cells.raw.dtype.categories) <= MOST_CATEGORIES:
        return "ordinal" if cells.raw.dtype.ordered else "nominal"
    kind = _of_text(cells)
    return "ordinal" if kind == "nominal" and are_bands(filter(None, cells.distinct[1])) else kind


def _counts_excel_days(cells: Cells) -> bool:
    """Under the name of a date, these are dates that lost their format. Nobody is followed for 55 years in days."""
    if not cells.holds_numbers or not (names_date(cells.name) or names_follow_up(cells.name)):
        return False
    least = np.fmin.reduce(cells.numbers, initial=np.inf)
    return bool((3_000 if names_date(cells.name) and not named_time_unit(cells.name) else 20_000) < least < np.inf)


def _is_row_number(cells: Cells) -> bool:
    if is_unnamed(cells.name):
        return cells.raw.is_unique
    counted = words(cells.name) in ("", "no", "nr", "row", "index") and cells.holds_numbers
    return counted and bool((np.diff(cells.numbers) == 1).all())


def _is_nested(cells: Cells) -> bool:
    """As the arrays, documents and files that a database may keep in a cell."""
    first = cells.raw.dropna().head(1) if cells.raw.dtype == object else ()
    return any(isinstance(cell, list | dict | bytes | np.ndarray) for cell in first)


def _is_note(cells: Cells) -> bool:
    return names_free_text(cells.name) and not cells.holds_numbers


def _identifies(cells: Cells) -> bool:
    if not may_name_identifier(cells.name):
        return False
    distinct = cells.raw.iloc[:: len(cells.raw) // ROWS_SAMPLED + 1].nunique()
    return distinct > FEW_CATEGORIES or distinct > len(cells.raw) / 4


def _of_numbers(cells: Cells) -> ColumnKind:
    """Two values are nominal. A few single digits that keep recurring are codes, ordered if consecutive."""
    texts = set(map(folded, cells.distinct[1])) - {""}
    if not 0 < len(texts) <= MOST_CODES or not all(map(is_number, texts)):
        return "numeric"
    small = all(len(text) == 1 for text in texts)
    if small and len(texts) <= 2:
        return "nominal"
    repeats = sum(compress(cells.counts, cells.distinct[1])) / len(texts)
    if len(texts) <= 2:
        measure = MEASURES.get(measure_named(cells.name))
        return "nominal" if repeats >= 2 and not (measure and measure.scale(cells.numbers)) else "numeric"
    if not small or repeats < 4:
        return "numeric"
    return "ordinal" if int(max(texts)) - int(min(texts)) == len(texts) - 1 else "nominal"


def _of_text(cells: Cells) -> ColumnKind:
    sample = _sample(cells)
    texts = sample.distinct[1]
    numbers = [text for text in texts if looks_like_number(text)]
    only_words = not numbers and any(texts) and not any(map(looks_like_date, texts))
    if only_words and len(texts) <= FEW_CATEGORIES:
        return "nominal"
    rows: dict[str, int] = {}
    for text, count in zip(texts, sample.counts.tolist(), strict=True):
        if text and text not in NO_VALUE:
            rows[text] = rows.get(text, 0) + count
    known = sum(rows.values())
    if not known:
        return "numeric"
    if sum(count for text, count in rows.items() if looks_like_date(text)) > known / 2:
        return "date"
    if sum(rows[text] for text in set(numbers)) >= known / 2 or len(numbers) > max(FEW_CATEGORIES, len(rows) * 0.9):
        return _of_written_numbers(cells, set(numbers), set(rows))
    varied = len(rows) > FEW_CATEGORIES and len(rows) > known / 2
    return "ignored" if varied or len(cells.distinct[1]) > MOST_CATEGORIES else "nominal"


def _of_written_numbers(cells: Cells, numbers: set[str], texts: set[str]) -> ColumnKind:
    padded = [text for text in texts if len(text) > 1 and text[0] == "0"] if all(map(str.isdigit, texts)) else []
    if padded and (len(texts) <= FEW_CATEGORIES or max(map(len, padded)) > 2):
        return "nominal" if len(texts) <= FEW_CATEGORIES else "ignored"
    plain = {text for text in numbers if text[0] not in "<>≤≥"}
    if plain != texts:
        # As in 0, 1, 2, “3+”: the first few codes, and words for the rest.
        counted = any(plain == set(map(str, range(first, first + len(plain)))) for first in (0, 1))
        below_a_limit = plain and any(text[0] in "<≤" for text in numbers)
        return "nominal" if counted and len(plain) <= MOST_CODES and not below_a_limit else "numeric"
    return "numeric" if len(texts) > MOST_CODES else _of_numbers(cells)


def _sample(cells: Cells) -> Cells:
    """Evenly spaced known cells of a column with very many different ones, or else the column itself."""
    if len(cells.raw) <= 10 * ROWS_SAMPLED or cells.raw.iloc[:ROWS_SAMPLED].astype("str").nunique() < ROWS_SAMPLED / 4:
        return cells
    known = cells.raw.dropna()
    return Cells(
        Table(cells.table.name, known.iloc[:: len(known) // ROWS_SAMPLED + 1].to_frame()), cells.name, cells.choices
    )


def holds_dates(cells: Cells) -> bool:
    return kind_of(cells) == "date"
