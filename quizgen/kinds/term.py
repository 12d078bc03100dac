"""A short term, with accepted synonyms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import permutations

import msgspec

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import UNDEFINED, Value
from quizgen.kinds.boxes import LmsForm
from quizgen.kinds.kind import WRONG, Judgement, PartKind, misfit
from quizgen.kinds.lookup import Lookup
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import Phrase, Slot
from quizgen.reading import Blank, Context, Term, Unsure, normalise_term, read_term
from quizgen.reading.terms import sign_of
from quizgen.support.errors import QuizgenError, suggest

_JOINTS = ("", "or", "ie", "aka", "alsocalled", "alsoknownas")


def _squeezed(words: str) -> str:
    return words.replace(" ", "")


def _wordings(term: str, part: Part) -> set[str]:
    own = _squeezed(normalise_term(term))
    for main, others in part.own.synonyms.items():
        if own in (group := {_squeezed(normalise_term(name)) for name in (main, *others)}):
            return group
    return {own}


def _spellings(term: str) -> Iterator[str]:
    """Yields the commonest spellings that quizgen's own reader takes for the same term."""
    words = re.split(r"\s+|(?<=\w)-(?=\w)", term.strip())
    yield term.strip()
    yield from (joint.join(words) for joint in (" ", "-", ""))
    yield from (f"{article} {' '.join(words)}" for article in ("the", "an" if term[0] in "aeiou" else "a"))
    yield re.sub(r"^(multi|non|sub|over|under)(?=[a-z]{3})", r"\1-", term.strip())


class _TermKeys(msgspec.Struct, frozen=True):
    synonyms: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)  # term: other wordings


class TermKind(PartKind[Term]):
    own_keys = _TermKeys
    slot = Slot("text", "term")

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        value = scope.evaluate(formula)
        if value is UNDEFINED:
            return None
        if type(value) is not str or not normalise_term(value):
            raise misfit(formula, value, """a word, written in both kinds of quote: "'recall'\"""")
        return Answer(value)

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Term:
        return read_term(text)

    def accepts(self, reading: Term, answer: Answer, part: Part) -> bool:
        typed, wordings = _squeezed(reading.words), _wordings(answer.exact, part)
        # Two names for the one thing, as in "precision (PPV)" or "recall, or sensitivity".
        doubled = (a + joint + b for a, b in permutations(wordings, 2) for joint in _JOINTS)
        padded = (name + word for name in wordings for word in ("score", "metric", "measure"))
        return typed in wordings or typed in doubled or typed in padded

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return bool(_wordings(answer.exact, part) & _wordings(other.exact, part))

    def judge(self, reading: Term, part: Part, key: Key) -> Judgement:
        wordings = [name for main, others in part.own.synonyms.items() for name in (main, *others)]
        typed = _squeezed(reading.words)
        named = (*wordings, key.answer.exact, *(mistake.exact for mistake in key.mistakes.values()))
        signs = {sign_of(name) for name in named if _squeezed(normalise_term(name)) == typed} or {""}
        if reading.sign not in signs and part.rules > 1:
            return Judgement("review", note="A sign before the term may change its meaning.")
        judgement = super().judge(reading, part, key)
        if judgement is not WRONG or any(
            self.accepts(reading, Answer(term), part) for term in part.own.synonyms
        ):
            return judgement
        # No list of synonyms is complete, so only a term that the author knew can be called wrong.
        known = {normalise_term(name): name for name in (*wordings, key.answer.exact)}
        nearest = tuple(known[match] for match in get_close_matches(reading.words, known, n=1, cutoff=0.75))
        return Judgement("review", note="This is not a term that the question lists.", suggestions=nearest)

    def is_answered_by(self, names: Sequence[str], formula: str, ask: str, part: Part, key: Key) -> bool:
        is_named = any(self.confusable(key.answer, Answer(name), part) for name in names)
        return is_named and _squeezed(formula) in _squeezed(ask)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        others = part.own.synonyms.get(answer.exact, ())[:3]
        return answer.exact + (f" (or {', '.join(others)})" if others else ""), answer.exact

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return (Phrase("hint", "term"),)

    def accepted(self, written: str, part: Part, keys: Sequence[Key]) -> tuple[str, str | None]:
        term, _, only_for = (side.strip() for side in written.partition("="))
        terms = sorted({key.answer.exact for key in keys})
        if not normalise_term(term):
            raise QuizgenError("give the term to accept.")
        if not only_for and len(terms) > 1:
            raise QuizgenError(
                f"the key differs from sheet to sheet ({', '.join(terms)}). "
                f"Say which this stands for, as in '{term} = {terms[0]}'."
            )
        if only_for and not any(self.confusable(Answer(x), Answer(only_for), part) for x in terms):
            raise QuizgenError(f"no sheet has the key '{only_for}'. {suggest(only_for, terms)}")
        return repr(term), only_for or None

    def lookup(self, part: Part, key: Key) -> Lookup:
        own = super().lookup(part, key)
        others = (text for term in part.own.synonyms for text in self.spellings(Answer(term), part))
        return replace(own, texts={**own.texts, **self.judge_texts(others, part, key)})

    def lms_form(self, part: Part, key: Key) -> LmsForm:
        return replace(super().lms_form(part, key), caveat="term")

    def spellings(self, answer: Answer, part: Part) -> Sequence[str]:
        groups = ([main, *others] for main, others in part.own.synonyms.items())
        synonyms = next((group for group in groups if self.confusable(answer, Answer(group[0]), part)), [])
        return [text for term in (answer.exact, *synonyms) for text in _spellings(term)]
