"""Serrano's associations of social factors, activity and drinking with smoking, alcohol and cholesterol."""

from analytics import Study, wording
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import SERRANO, cross_validate
from benchmarks.reproduction.verdicts import of_prediction

SOURCES = {"social": "social factors", "activity": "physical activity", "drinking": "drinking"}
TARGETS = ("smoking", "alcohol", "cholesterol")


def section(study: Study) -> Section:
    answer = cross_validate(study, {"kind": "association_map", "sources": list(SOURCES), "targets": TARGETS})
    findings = [
        Finding(
            f"{cell['target_label']} from {SOURCES[cell['source']]}",
            "",
            f"{wording.number(cell['optimistic'], 2)} / {wording.number(cell['skill'], 2)}",
            of_prediction(cell["patients"], cell["beats_guessing"]),
            cell["group"],
        )
        for cell in answer.tables["cells"].to_dict("records")
    ]
    method = (
        f"{SERRANO} took the best score of several learners as the strength of an association, in the normal (NG), "
        "risk (RG) and pathological (PG) groups. We have no published figure for these cells. Each gives that "
        "optimistic best, then the score of a learner chosen inside each fold. The score is the mean AUC, "
        "where guessing earns 0.5, or for cholesterol the share by which the root squared error is below guessing's. "
        f"The adjustment is for these {len(answer.tables['learners'])} tests, so a larger map is stricter."
    )
    return Section("Smoking, alcohol and cholesterol", method, findings)
