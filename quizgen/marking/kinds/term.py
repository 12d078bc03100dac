"""A short term, with accepted synonyms."""

from difflib import get_close_matches
from itertools import permutations

from quizgen.bank.question import Part
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import UNDEFINED, Value
from quizgen.marking.kinds.kind import WRONG, Judgement, PartKind, misfit
from quizgen.marking.reading import normalise_term, read_term
from quizgen.marking.reading.readings import Blank, Context, Term, Unsure
from quizgen.marking.sheet import Answer, Key

_JOINTS = ("", "or", "ie", "aka", "alsocalled", "alsoknownas")


def _squeezed(words: str) -> str:
    return words.replace(" ", "")


def _wordings(term: str, part: Part) -> set[str]:
    own = _squeezed(normalise_term(term))
    for main, others in part.synonyms.items():
        if own in (group := {_squeezed(normalise_term(each)) for each in (main, *others)}):
            return group
    return {own}


class TermKind(PartKind[Term]):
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
        padded = (each + word for each in wordings for word in ("score", "metric", "measure"))
        return typed in wordings or typed in doubled or typed in padded

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return bool(_wordings(answer.exact, part) & _wordings(other.exact, part))

    def judge(self, reading: Term, part: Part, key: Key) -> Judgement:
        judgement = super().judge(reading, part, key)
        if judgement is not WRONG or any(self.accepts(reading, Answer(term), part) for term in part.synonyms):
            return judgement
        # No list of synonyms is complete, so only a term that the author knew can be called wrong.
        wordings = [each for main, others in part.synonyms.items() for each in (main, *others)]
        known = {normalise_term(each): each for each in (*wordings, key.answer.exact)}
        nearest = tuple(known[each] for each in get_close_matches(reading.words, known, n=1, cutoff=0.75))
        return Judgement("review", note="This is not a term that the question lists.", suggestions=nearest)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        others = part.synonyms.get(answer.exact, ())[:3]
        return answer.exact + (f" (or {', '.join(others)})" if others else ""), answer.exact
