"""Draws the variants of the site, apart from those of any exam."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from quizgen.formula.chance import Stream
from quizgen.formula.values import Value
from quizgen.generation.candidate import free_values
from quizgen.generation.draw import Drawn, draw, fingerprint
from quizgen.model.question import Question
from quizgen.model.sheet import Variant

_MOST_REPEATS = 15  # in a row, after which the question is taken to have no more variants


@dataclass(frozen=True, slots=True)
class Secrets:
    """The variants of one question that must not be published."""

    pinned: Sequence[Mapping[str, Value]] = ()  # each set of values that the exam file gives it
    issued: Collection[bytes] = ()  # fingerprints

    def hold(self, drawn: Drawn) -> bool:
        variant = drawn.variant
        return drawn.fingerprint in self.issued or any(
            all(variant.values.get(name) == pins[name] for name in _deciding(variant) & pins.keys())
            for pins in self.pinned
            if pins and not fingerprint(variant, pins)  # they leave nothing to vary
        )


def _deciding(variant: Variant) -> set[str]:
    """Returns the names of the values on which the keys depend."""
    question = variant.question
    return set(free_values(question, [x for part in question.parts for x in part.formulas], {}))


def draw_variants(question: Question, count: int, seed: str, secrets: Secrets) -> list[Variant]:
    """Returns up to `count` different variants. No exam draws from this stream, whatever its seed."""
    stream, found, repeats = Stream(seed, "site", question.id), dict[bytes, Variant](), 0
    while len(found) < count and repeats < _MOST_REPEATS:
        drawn = draw(question, {}, stream)
        if drawn.fingerprint in found or secrets.hold(drawn):
            repeats += 1
        else:
            found[drawn.fingerprint], repeats = drawn.variant, 0
    return list(found.values())
