"""Serrano's attempt to tell the cause of death from the entry examination."""

from analytics import Study, wording
from analytics.models.names import BASELINE
from analytics.models.settings import PUBLISHED
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import SERRANO, cross_validate
from benchmarks.reproduction.verdicts import of_prediction


def section(study: Study) -> Section:
    findings = []
    for group in (None, "NG", "RG", "PG"):
        answer = cross_validate(study, {"kind": "cause_of_death", "learners": PUBLISHED}, group)
        overall = answer.tables["overall"].set_index("learner")
        learners = overall.drop(BASELINE)
        ours = (
            f"mean AUC {wording.number(learners['skill'].max(), 2)}; accuracy "
            f"{wording.percent(learners['accuracy'].max())}, against "
            f"{wording.percent(overall['accuracy'][BASELINE])} by guessing; {answer.facts['patients']} deaths"
        )
        verdict = of_prediction(answer.tables["scores"]["support"].max(), learners["beats_guessing"].any())
        findings.append(Finding(f"Cause of death in {group or 'all groups'}", "poor", ours, verdict))
    method = (
        f"{SERRANO} report poor results, so *no better than guessing* agrees with them. Ours are the best of six "
        "learners, which is optimistic. The test is of the AUC, so a learner could pass it by ranking men and still "
        "name the cause no more often than guessing. The cases are those of the commonest cause."
    )
    return Section("Cause of death", method, findings)
