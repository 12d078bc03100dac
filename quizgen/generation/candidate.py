"""Draws one candidate for a variant, and finds what is wrong with it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from quizgen.bank.text.page import Page
from quizgen.formula.chance import Stream
from quizgen.formula.parse import Formula
from quizgen.formula.values import Value
from quizgen.generation.invariants import broken_invariants
from quizgen.generation.rounding import flaws_after_rounding
from quizgen.kinds import KINDS
from quizgen.kinds.kind import FlawKind
from quizgen.marking.follow_through import is_sound, routes
from quizgen.model.question import Question
from quizgen.model.sheet import Key, Variant


@dataclass(frozen=True, slots=True)
class Fault:
    """A reason not to issue a candidate."""

    kind: FlawKind | Literal["require"]
    place: str
    message: str
    is_pinned: bool  # no redraw can help


class Candidate:
    """Draws the values at once, and works out the keys only if asked."""

    def __init__(self, question: Question, pinned: Mapping[str, Value], stream: Stream) -> None:
        self.question = question
        self._pinned = pinned
        self._stream = stream
        self._keys: dict[str, Key] = {}
        given = {**question.any_story(stream), **pinned}
        drawing = question.scope(given, stream)
        self.values: dict[str, Value] = {name: drawing[name] for name in question.draws} | given
        self.scope = question.scope(self.values)
        self.scope.budget.spend(drawing.budget.spent)

    def unmet_requirements(self) -> Iterator[Fault]:
        for rule in self.question.require:
            if not self.scope.holds(rule):
                yield Fault("require", rule.place, f"the rule '{rule.source}' fails", self._is_pinned([rule]))

    def broken_invariants(self, rules: Iterable[Formula]) -> Iterator[Fault]:
        for rule in broken_invariants(self.question, self.scope, rules):
            yield Fault("wrong", rule.place, f"'{rule.source}' does not hold", self._is_pinned([rule]))

    def variant(self) -> Variant:
        page = Page(self.question, self.scope)
        self._keys = {x.name: KINDS[x.kind].key(x, page, self._stream) for x in self.question.all_parts}
        return Variant(self.question, self.values, tuple(self._keys[x.name] for x in self.question.parts))

    def faults(self, variant: Variant) -> Iterator[Fault]:
        keys = {part.name: (part, key) for part, key in zip(self.question.parts, variant.keys, strict=True)}
        for part, key in keys.values():
            flaws = list(KINDS[part.kind].flaws(part, key))
            for way, names in routes(self.question)[part.name]:
                if not flaws and key.mistakes:
                    found = flaws_after_rounding(way, key, [keys[name] for name in names], self.scope)
                    flaws += (flaw for flaw in found if is_sound(way, part, key, variant))
            for flaw in flaws:
                involved = [*part.formulas, *(x.answer for x in part.mistakes if x.name == flaw.mistake)]
                # Options are drawn even when the values are pinned.
                is_pinned = self._is_pinned(involved) and (flaw.mistake is not None or not key.options)
                yield Fault(flaw.kind, f"parts.{part.name}", flaw.message, is_pinned)
        # The solution and the invariants may count on an omitted part's having a sensible key.
        for part in self.question.omitted.values():
            for flaw in KINDS[part.kind].flaws(part, self._keys[part.name]):
                if not self._pinned or (flaw.kind == "wrong" and not self._is_pinned(part.formulas)):
                    yield Fault(flaw.kind, f"parts.{part.name}", flaw.message, False)

    def _is_pinned(self, formulas: Iterable[Formula]) -> bool:
        return bool(self._pinned) and not free_values(self.question, formulas, self._pinned)


def free_values(question: Question, formulas: Iterable[Formula], pinned: Mapping[str, Value]) -> list[str]:
    """Returns the names, drawn and not pinned, that the formulas are worked out from."""
    reached = question.graph.dependencies(formulas, stop_at={*question.draws})
    return [name for name in ("story", *question.draws) if name in reached and name not in pinned]
