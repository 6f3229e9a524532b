"""Cox regression: which covariates go with a higher hazard, each with the others held equal?"""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.core import Answer, Context, Names, Note, Question
from analytics.core.methods import clock_start, labelled, paragraph, when_measured
from analytics.errors import NotEnoughData, UserError
from analytics.stats.clustered import two_sided
from analytics.stats.intervals import Z95
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study import COMPETING, Event, OneOf, Study, Variable
from analytics.trends.cautions import chosen_afterwards
from analytics.trends.cox_terms import Model, Term, fit_what_can_be, round_step

EVENTS_PER_TERM = 10
MOST_BY_DEFAULT = 8
MOST_COVARIATES = 100


class Cox(Question):
    kind = "cox"
    quick = True
    one_row_each = True

    event: str = ""
    covariates: Names = ()
    """By default the study's key variables, as many as the events can support."""

    def answer(self, context: Context) -> Answer:
        study = context.study
        event = chosen_event(study, self.event)
        if not event.incident.any():
            raise NotEnoughData(f"Nobody here had {wording.in_sentence(event.label)}, so there is no hazard to model.")
        model = fit_what_can_be(study, event, self._covariates(study, event))
        ratios, checks = _ratios(study, event, model), _proportional_hazards(model)
        patients, events = int(model.rows.sum()), int((model.rows & event.incident).sum())
        return Answer(
            {"hazard_ratios": ratios, "proportional_hazards": checks},
            headline=_headline(ratios, event),
            notes=(*chosen_afterwards(context), *_notes(study, event, model, checks)),
            facts={
                "event_label": event.label,
                "patients": patients,
                "events": events,
                "p_model": model.fit.p_model,
                "proportional": _verdict(checks)[1],
            },
        )

    def methods(self, study: Study) -> str:
        event, named = chosen_event(study, self.event), study.expand(self.covariates)
        usual = (
            f"at most {MOST_BY_DEFAULT} of the study's key variables, taken in order while there were "
            f"{EVENTS_PER_TERM} events for each term"
        )
        return paragraph(
            f"The hazard of {wording.in_sentence(event.label)}, counted from {clock_start(event.start)}, was modelled "
            f"by Cox regression with Efron's treatment of ties. The covariates were {labelled(study, named) or usual}; "
            "any that could not be fitted was left out, as were the patients of a category without events.",
            when_measured(study, named or study.about.suggested.key_variables or study.safe_predictors(event.name)),
            "Numbers entered linearly. Only patients at risk with every covariate recorded counted, and competing "
            "deaths were censored. Intervals and tests are Wald's, with Holm's adjustment of p across the terms. "
            "Proportional hazards were checked by Grambsch and Therneau's score test on the Kaplan–Meier time scale.",
        )

    def _covariates(self, study: Study, event: Event) -> list[Variable]:
        names = study.expand(self.covariates)
        if len(names) > MOST_COVARIATES:
            raise UserError(f"A Cox model takes at most {MOST_COVARIATES} covariates, and this one has {len(names)}.")
        for name in names:
            if study.leaks(name, event.name):
                raise UserError(f"“{name}” is known only after follow-up, so it can't be a covariate.")
        return [study.variable(name) for name in names] or _default_covariates(study, event)


def _default_covariates(study: Study, event: Event) -> list[Variable]:
    """Well-recorded variables, one of each related kind, until the events are used up."""
    safe, at_risk = study.safe_predictors(event.name), study.patients[event.at_risk]
    room, chosen = event.incident.sum() / EVENTS_PER_TERM, dict[str, Variable]()
    for name in [name for name in study.about.suggested.key_variables if name in safe] or safe:
        variable, values = study.variable(name), at_risk[name]
        terms = 1 if variable.is_numeric else values.nunique() - 1
        usable = values.notna().mean() >= 0.8 and values.nunique() > 1 and (variable.related or name) not in chosen
        if usable and terms <= max(room, 0 if chosen else 1) and len(chosen) < MOST_BY_DEFAULT:
            chosen[variable.related or name] = variable
            room -= terms
    return list(chosen.values())


def _ratios(study: Study, event: Event, model: Model) -> pd.DataFrame:
    patients, cases = study.patients[model.rows], event.incident[model.rows]
    table = pd.DataFrame([_described(term, patients, cases) for term in model.terms])
    beta, error, per = model.fit.coefficients, model.fit.errors, table["per"].to_numpy()
    p = two_sided(beta / error)
    with np.errstate(over="ignore"):
        ratio, low, high = (np.exp(per * (beta + sign * Z95 * error)) for sign in (0, -1, 1))
    return table.assign(
        hazard_ratio=ratio, low=low, high=high, z=beta / error, p=p, p_adjusted=holm(p), coefficient=beta, error=error
    )


def _described(term: Term, patients: pd.DataFrame, cases: np.ndarray) -> dict[str, object]:
    variable = term.variable
    if variable.is_numeric:
        per, members, condition = round_step(patients[variable.name]), np.ones(len(cases), dtype=bool), ""
        contrast = f"per {wording.exact(per)} {variable.unit}".strip()
    else:
        per, members, condition = 1.0, term.column(patients) > 0, str(OneOf(variable.name, (term.category,)))
        contrast = f"{term.category} against {term.reference}"
    counts = {"patients": int(members.sum()), "events": int((members & cases).sum())}
    named = {"variable": variable.name, "label": variable.label, "category": term.category, "contrast": contrast}
    return {**named, "per": per, **counts, "condition": condition}


def _proportional_hazards(model: Model) -> pd.DataFrame:
    """One test for each covariate, then one for the whole model."""
    owners = np.array([term.variable.name for term in model.terms])
    labels = {term.variable.name: term.variable.label for term in model.terms}
    p = [model.fit.p_proportional(np.flatnonzero(owners == name)) for name in labels]
    overall = model.fit.p_proportional(np.arange(len(owners)))
    return pd.DataFrame(
        {
            "variable": [*labels, ""],
            "label": [*labels.values(), "Whole model"],
            "p": [*p, overall],
            "p_adjusted": [*holm(p), overall],
        }
    )


def _headline(ratios: pd.DataFrame, event: Event) -> str:
    best = ratios.loc[ratios["p"].idxmin()]
    ratio, low, high = (wording.number(best[column], 2) for column in ("hazard_ratio", "low", "high"))
    strongest = (
        f"{wording.in_sentence(best['label'])}, with a hazard ratio of {ratio} {best['contrast']} "
        f"(95% CI {low} to {high}, {wording.p_value(best['p_adjusted'], 'adjusted p')})"
    )
    label = wording.in_sentence(event.label)
    if best["p_adjusted"] < ALPHA:
        return f"The clearest link with {label} is {strongest}."
    return f"No covariate is clearly linked with {label}. The nearest is {strongest}."


def _verdict(checks: pd.DataFrame) -> tuple[bool, str]:
    """Whether some ratio changes with time, and the sentence that says so."""
    overall = checks["p"].iloc[-1]
    drifting = [wording.in_sentence(row.label) for row in checks[:-1].itertuples() if row.p_adjusted < ALPHA]
    if drifting or overall < ALPHA:
        which = wording.listing(drifting) or "the model as a whole"
        return True, f"Hazards are not proportional for {which}: read the ratios as averages over follow-up."
    if np.isnan(overall):
        return False, "There are too few events to check whether the ratios change with time."
    return False, f"There is no clear sign that the ratios change with time ({wording.p_value(overall)})."


def _notes(study: Study, event: Event, model: Model, checks: pd.DataFrame) -> tuple[Note, ...]:
    cautions, remarks = list(model.remarks), []
    events, (drifting, proportional) = (model.rows & event.incident).sum(), _verdict(checks)
    if events < EVENTS_PER_TERM * len(model.terms):
        sizes = f"{wording.count(events, 'event')} for {wording.count(len(model.terms), 'term')}"
        cautions.append(f"With {sizes}, the ratios are unstable. Aim for {EVENTS_PER_TERM} events a term.")
    if drifting:
        cautions.append(proportional)
    if left_out := len(study) - int(model.rows.sum()):
        absent = int((~event.at_risk).sum())
        remarks.append(f"Left out: {study.count(absent)} not at risk, and {left_out - absent:,} for their covariates.")
    if (event.status[model.rows] == COMPETING).any():
        remarks.append("A competing death ends follow-up, so the ratios are for those still alive.")
    return (*(Note(text=text, level="caution") for text in cautions), *(Note(text=text) for text in remarks))
