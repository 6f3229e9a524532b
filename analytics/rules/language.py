"""The rules that a question allows on a study, and how many they are."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from analytics import wording
from analytics.errors import NotEnoughData, UserError
from analytics.rules.attributes import Attribute
from analytics.rules.cedents import Cedents, PartialCedent
from analytics.rules.literals import Cedent, Literal, attributes_in, literals_in, literals_of
from analytics.rules.outcomes import YES, TimedOutcome, event_consequent
from analytics.rules.settings import Literals, Search, Side
from analytics.study import OneOf, Study

MOST_CEDENTS = 5000
MOST_CATEGORIES_UNASKED = 50


@dataclass(frozen=True)
class Language:
    study: Study
    """With a variable for each event that is a consequent."""
    antecedents: Cedents
    conditions: list[Cedent]
    consequents: list[Cedent]
    family: Mapping[str, str]
    leaks: Mapping[str, frozenset[str]]
    """For each consequent variable, those that would give it away."""
    max_size: int

    def banned_by(self, cedent: Cedent) -> frozenset[str]:
        """The variables that can't stand to the left of this consequent."""
        names = [attribute.name for attribute in attributes_in(cedent)]
        return self._relatives(names).union(*(self.leaks[name] for name in names))

    def _relatives(self, names: Iterable[str]) -> frozenset[str]:
        families = {self.family[name] for name in names}
        return frozenset(name for name, family in self.family.items() if family in families)

    @cached_property
    def layers(self) -> dict[int, int]:
        """The number of candidate rules, by the literals in all their sides."""
        return self._count(relaxed=False)

    @cached_property
    def visited(self) -> int:
        """The candidates, and the unfinished rules that a search passes on its way to them."""
        return sum((self._count(relaxed=True) if self.antecedents.required else self.layers).values())

    def _count(self, relaxed: bool) -> dict[int, int]:
        conditions = Counter(tuple(each.attribute.name for each in literals_in(cedent)) for cedent in self.conditions)
        consequents = Counter((self.banned_by(cedent), len(literals_in(cedent))) for cedent in self.consequents)
        left, layers, tallies = frozenset(self.antecedents.variables), Counter[int](), {}
        for names, n_conditions in conditions.items():
            relatives = self._relatives(names)
            for (banned, right), n_consequents in consequents.items():
                if not banned.isdisjoint(names):
                    continue
                if (unusable := (banned | relatives) & left) not in tallies:
                    tallies[unusable] = self.antecedents.tally(unusable, relaxed)
                for length, n in enumerate(tallies[unusable]):
                    if n and length and length + right <= self.max_size:
                        layers[length + right + len(names)] += n * n_conditions * n_consequents
        return dict(sorted(layers.items()))

    @property
    def attributes(self) -> list[Attribute]:
        left = [each[0].attribute for part in self.antecedents.parts for each in part.literals.values() if each]
        others = (attribute for cedent in self.conditions + self.consequents for attribute in attributes_in(cedent))
        return list(dict.fromkeys([*left, *others]))


def language_of(study: Study, question: Search) -> Language:
    return _Reader(study, question).language()


class _Reader:
    """Turns a question's names into literals."""

    def __init__(self, study: Study, question: Search) -> None:
        self.study, self.question = study, question
        self.events: dict[str, str] = {}
        """The variable that stands for each event."""
        self.attributes: dict[str, Attribute] = {}
        self.negated = set(study.expand(question.negate))
        self.cuts = {member: cuts for name, cuts in question.cuts.items() for member in study.expand([name])}
        self.settings = {member: each for name, each in question.literals.items() for member in self.expand([name])}

    def language(self) -> Language:
        question = self.question
        right = self.side("consequent") or self.expand([self.study.default_outcome])
        condition = self.side("condition")
        others = [name for name in self.study.predictors() if name not in right + condition]
        coarse = [name for name in others if len(self.study.variables[name].categories) <= MOST_CATEGORIES_UNASKED]
        left = self.side("antecedent") or coarse or others
        family = self.families([*left, *condition, *right])
        leaks = {target: self.leaking([*left, *condition], target) for target in right}
        max_size = question.max_size or question.max_length + question.max_consequent
        consequents = self.listed("consequent", self.cedents("consequent", right, question.max_consequent, family))
        language = Language(
            study=self.study,
            antecedents=self.cedents("antecedent", left, min(question.max_length, max_size - 1), family),
            conditions=self.listed("condition", self.cedents("condition", condition, question.max_condition, family)),
            consequents=[cedent for cedent in consequents if cedent and not self.mixes_an_event(cedent)],
            family=family,
            leaks=leaks,
            max_size=max_size,
        )
        if not language.layers:
            raise self.no_candidates(language, left)
        return language

    def expand(self, names: Iterable[str]) -> list[str]:
        """Variables by their own name, their block's or their event's."""
        expanded = []
        for name in names:
            if name in self.study.events:
                self.study, consequent = event_consequent(self.study, name, self.question.horizon)
                name = self.events[name] = consequent.variable
            expanded.append(name)
        return self.study.expand(expanded)

    def side(self, side: Side) -> list[str]:
        return self.expand(self.question.named_on(side))

    def cedents(self, side: Side, names: list[str], longest: int, family: Mapping[str, str]) -> Cedents:
        """The side's parts, and one more for its variables that are in none."""
        free, parts = {name: self.literals(name) for name in names}, []
        for part in (part for part in self.question.parts.values() if part.side == side and part.variables):
            own = self.expand(part.variables)
            if repeated := [name for name in own if name not in free]:
                raise UserError(f"“{repeated[0]}” is in two parts of the {side}. Keep it in one.")
            bounds = part.min_length, min(part.max_length, longest)
            parts.append(
                PartialCedent({name: free.pop(name) for name in own}, family, part.connective == "or", *bounds)
            )
        disjunctive = side == "antecedent" and self.question.connective == "or"
        return Cedents((*parts, PartialCedent(free, family, disjunctive, 0, longest)), longest)

    def listed(self, side: Side, cedents: Cedents) -> list[Cedent]:
        if (n := sum(cedents.tally(relaxed=True))) > MOST_CEDENTS:
            raise UserError(
                f"This search has {n:,} {side}s, and the limit is {MOST_CEDENTS:,}. "
                f"Choose fewer variables for the {side}, or lower “max_{side}”."
            )
        return cedents.listed()

    def literals(self, name: str) -> list[Literal]:
        if name not in self.attributes:
            self.attributes[name] = Attribute.of(self.study, name, self.cuts.get(name, ()), self.question.bins)
        nominal = self.study.variables[name].kind == "nominal"
        usual = {
            "coefficient": self.question.nominal if nominal else self.question.ordered,
            "sign": "both" if name in self.negated else "positive",
            "categories": (YES,) if name in self.events.values() else (),
        }
        own = {field: value for field, value in self.settings.get(name, ()) if value}
        return literals_of(self.attributes[name], Literals(**usual | own))

    def families(self, names: list[str]) -> dict[str, str]:
        groups = [self.study.expand(group) for group in self.question.related.values()]
        if self.question.one_per_related:
            tags = {name: self.study.variables[name].related for name in names}
            groups += [[name for name in tags if tags[name] == tag] for tag in dict.fromkeys(tags.values()) if tag]
        family = {name: name for name in names}
        for group in groups:
            merged = [family[name] for name in group if name in family]
            family = {name: merged[0] if old in merged else old for name, old in family.items()}
        return family

    def leaking(self, names: list[str], target: str) -> frozenset[str]:
        if self.question.allow_leaks:
            return frozenset()
        timed = TimedOutcome.behind(self.study, OneOf(target, (YES,)))
        late = [name for name in names if timed and self.study.variables[name].known_at > timed.event.start]
        return frozenset(name for name in names if name != target and (name in late or self.study.leaks(name, target)))

    def mixes_an_event(self, cedent: Cedent) -> bool:
        """Cumulative incidence is defined for an event alone."""
        literals = literals_in(cedent)
        return len(literals) > 1 and any(TimedOutcome.behind(self.study, each.condition) for each in literals)

    def no_candidates(self, language: Language, left: list[str]) -> UserError:
        if leaking := [name for name in left if all(name in leaks for leaks in language.leaks.values())]:
            names = wording.listing(f"“{name}”" for name in leaking)
            return UserError(
                f"No rule can be formed without {names}, which would give the consequent away. "
                "Choose other variables, or set “allow_leaks”."
            )
        if empty := [name for name, attribute in self.attributes.items() if not attribute.categories]:
            return NotEnoughData(f"No rule can be formed: nobody in this subgroup has a value of “{empty[0]}”.")
        return UserError(
            "No rule can be formed. Give the antecedent a variable that is neither in the consequent nor related to "
            "it, and check the length bounds."
        )
