"""How large a search may be."""

from analytics.rules.language import Language
from analytics.rules.settings import MOST_CANDIDATES

MOST_COMPARISONS = 10**14
"""Candidates times patients, over all the searches that a question makes."""
MOST_TERMS = 200_000
MOST_BITS = 4 * 10**9
ADVICE = (
    "Shorten the rules, choose fewer variables, allow one variable from each related group, "
    "or use single categories in place of subsets and intervals."
)


def refusal(language: Language, most_candidates: int, searches: int = 1) -> str:
    """Why the search is too large to run, with advice; empty if it isn't."""
    patients, candidates = len(language.study), language.visited
    allowed = min(most_candidates, min(MOST_CANDIDATES, MOST_COMPARISONS // max(patients, 1)) // searches)
    if candidates > allowed:
        repeated = f" and {searches - 1:,} permutations" if searches > 1 else ""
        return (
            f"This search would try {candidates:,} rules, and the limit for {language.study.count(patients)}"
            f"{repeated} is {allowed:,}. {ADVICE}"
        )
    terms = len(language.conditions) + sum(
        sum(part.tally(part.max_length if part.disjunctive else 1, relaxed=True)) for part in language.antecedents.parts
    )
    if terms > (allowed := min(MOST_TERMS, MOST_BITS // max(patients, 1))):
        return f"This search has {terms:,} literals and disjunctions, and the limit here is {allowed:,}. {ADVICE}"
    return ""
