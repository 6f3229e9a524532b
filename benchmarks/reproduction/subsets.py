"""Serrano's search for the social factors that predict activity at work."""

from analytics import Study, wording
from analytics.models.settings import PUBLISHED
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import SERRANO, cross_validate, skill
from benchmarks.reproduction.verdicts import of_prediction

WINNERS = {"NG": "Education", "RG": "Education", "PG": "Age + Education"}


def section(study: Study) -> Section:
    question = {"kind": "subset_search", "target": "work_activity", "predictors": ["social"], "learners": PUBLISHED}
    findings = []
    for group, published in WINNERS.items():
        answer = cross_validate(study, question, group)
        ranked = answer.tables["subsets"].drop_duplicates("subset").set_index("subset")
        best, theirs = ranked.iloc[0], ranked.loc[published]
        ours = (
            f"{best.name}, {wording.number(best['skill'], 2)}. The published subset ranks "
            f"{ranked.index.tolist().index(published) + 1} of {len(ranked)}, with {skill(theirs)}"
        )
        verdict = of_prediction(answer.facts["patients"], ranked["beats_guessing"].any(), best.name == published)
        findings.append(Finding(f"Best subset for activity at work in {group}", published, ours, verdict))
    method = (
        f"Published by {SERRANO}. Each subset of the social factors gets the best mean AUC of the six published "
        "learners. A winner replicates only if it wins here too. Its 95% interval shows how little may part them."
    )
    return Section("The subset search", method, findings)
