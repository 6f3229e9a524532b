"""Which blocks of variables predict which others."""

import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Names
from analytics.errors import UserError
from analytics.models.settings import Cell, Survey
from analytics.models.verdict import skill_text
from analytics.study import AT_ENTRY, Study

EVERYTHING = "All other variables"
USUAL_SOURCES, USUAL_TARGETS, USUAL_CATEGORIES = 4, 12, 10


class AssociationMap(Survey):
    """Each source predicts each target that is not part of it. By default, the pairs that the study suggests."""

    kind = "association_map"

    sources: Names = ()
    """Blocks or single variables. A study with no blocks predicts each target from all the other variables."""
    targets: Names = ()

    def cells(self, study: Study) -> list[Cell]:
        suggested = study.about.suggested.associations
        sources = self.sources or tuple(suggested) or tuple(study.blocks)[:USUAL_SOURCES]
        cells = []
        for source in dict.fromkeys(sources if len(study.blocks) > 1 or self.sources else [""]):
            predictors = (source,) if source else ()
            members = study.expand(predictors)
            for target in study.expand(self.targets) or suggested.get(source) or _usual_targets(study):
                if target not in members:
                    columns = {"source": source, "source_label": _label(study, source), "target": target}
                    cells.append(Cell(columns | {"target_label": study.variables[target].label}, target, predictors))
        if not cells:
            raise UserError("Every target is part of its source. Choose targets from another block.")
        return cells

    def answer(self, context: Context) -> Answer:
        from analytics.models.survey import survey

        return survey(self, context, self.cells(context.study), _headline)

    def methods(self, study: Study) -> str:
        apart = " Each main group was modelled apart." if self.by_group and study.main_groups else ""
        return (
            f"In each of {wording.count(len(self.cells(study)), 'pair')}, a variable was predicted from a block of "
            f"others.{apart} {self._learner_methods()} {self._validation_methods()} A cell shows the skill of a "
            "learner chosen inside each fold; the maximum over learners is also given, as published, and is optimistic."
        )


def _usual_targets(study: Study) -> list[str]:
    usable = [
        name
        for name, variable in study.variables.items()
        if variable.known_at == AT_ENTRY and len(variable.categories) <= USUAL_CATEGORIES
    ]
    return list(study.about.suggested.key_variables or usable)[:USUAL_TARGETS]


def _label(study: Study, source: str) -> str:
    if source in study.variables:
        return study.variables[source].label
    return wording.capitalised(source.replace("_", " ")) or EVERYTHING


def _headline(cells: pd.DataFrame, study: Study) -> str:
    found, tried = cells[cells["beats_guessing"]], wording.count(len(cells), "cell")
    if found.empty:
        return f"Nothing beats guessing in {tried}, once the number of learners and cells is allowed for."
    best = found.loc[((found["skill"] - found["skill_chance"]) / (1 - found["skill_chance"])).idxmax()]
    where = f" in {best['group']}" if cells["group"].nunique() > 1 else ""
    source = wording.in_sentence(best["source_label"]) + (" variables" if best["source"] in study.blocks else "")
    return (
        f"{len(found)} of {tried} {'beats' if len(found) == 1 else 'beat'} guessing. The strongest is "
        f"{wording.in_sentence(best['target_label'])} from {source}{where} ({skill_text(best, best['measure'])})."
    )
