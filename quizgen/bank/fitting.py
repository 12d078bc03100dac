"""Fits a question to a course, by leaving out parts, options and mistakes."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from quizgen.bank.text.labels import parts_named
from quizgen.bank.text.sandbox import FIELD, compile_text
from quizgen.model.question import Part, Question, Text
from quizgen.support.errors import QuizgenError


def fitted(question: Question, without: Collection[str], omit: Collection[str] = ()) -> Question | None:
    """Returns what is left of a question as its file has it, or None if the course can set none of it.

    Raises if `omit` leaves nothing, or takes away what another part cannot be answered without.
    """
    if not (without or omit):
        return question
    if lacking(question.needs | {question.topic}, without):
        return None
    uncovered: set[str] = set()
    for part in question.parts:
        uses = question.graph.dependencies(part.formulas)
        if not _can_be_set(part, without) or uses & uncovered or _leans_on(question, part, uncovered):
            uncovered.add(part.name)
    if len(uncovered) == len(question.parts) or _named_in(question, [question.body]) & uncovered:
        return None
    omitted = uncovered.union(omit)
    left = narrowed(question, without, omitted)
    if not left.parts:
        raise QuizgenError(f"this omits every part of {question.id}. Keep one, or remove the question.")
    for name in sorted(_named_in(question, [question.body]) & omitted):
        raise QuizgenError(f"the text of {question.id} refers to the part '{name}'. Keep that part.")
    for part in left.parts:
        if earlier := _leans_on(question, part, omitted):
            raise QuizgenError(
                f"the part '{part.name}' of {question.id} relies on '{earlier}'. Omit both, or neither."
            )
    return left


def narrowed(question: Question, without: Collection[str], omitted: Collection[str]) -> Question:
    """Returns the question with no such parts. It checks nothing, so that an issued exam always opens."""
    if not (without or omitted):
        return question
    parts = tuple(
        replace(part, mistakes=tuple(x for x in part.mistakes if not lacking(x.needs, without)))
        for part in question.parts
        if part.name not in omitted
    )
    gone = {at: part for at, part in enumerate(question.parts) if part.name in omitted}
    return replace(question, parts=parts, omitted=gone, without=tuple(sorted(without)))


def lacking(needs: frozenset[str], without: Collection[str]) -> list[str]:
    return sorted(needs.intersection(without))


def _can_be_set(part: Part, without: Collection[str]) -> bool:
    left = [x for x in part.statements if not lacking(x.needs, without)]
    if len(left) < len(part.statements):
        groups = {x.group or at for at, x in enumerate(left)}
        if len(groups) < part.show or {x.correct.source for x in left} in ({"true"}, {"false"}):
            return False
    return not lacking(part.needs, without)


def _leans_on(question: Question, part: Part, omitted: Collection[str]) -> str | None:
    """Returns an omitted part that this one refers to, or that alone gives a value that it needs."""
    if not omitted:
        return None
    if named := _named_in(question, _wording(part)).intersection(omitted):
        return min(named)
    kept = (text for x in question.parts if x.name not in omitted for text in _wording(x))
    needed = question.graph.dependencies(part.formulas, stop_at=question.draws)
    unseen = needed - _draws_in(question, [question.body, *kept])
    gone = (x for x in question.parts if x.name in omitted)
    return next((x.name for x in gone if unseen & _draws_in(question, [x.ask])), None)


def _wording(part: Part) -> list[Text]:
    return [part.ask, *(x.text for x in part.statements)]


def _fields(text: Text) -> set[str]:
    return set(compile_text(text).names) if FIELD.search(text.source) else set()


def _named_in(question: Question, texts: Iterable[Text]) -> set[str]:
    # A text that reads `omitted` sees to its own references.
    return {name for x in texts if "omitted" not in _fields(x) for name in parts_named(question, x.source)}


def _draws_in(question: Question, texts: Iterable[Text]) -> set[str]:
    """Returns the drawn values that the texts show, or show something of."""
    names = {name for text in texts for name in _fields(text)}
    if "story" in names:  # its words may hold fields of their own
        words = (x for story in question.stories.values() for x in story.values() if isinstance(x, str))
        names |= {name for x in words for name in _fields(Text(x, "stories"))}
    formulas = [x for name, x in question.graph.formulas.items() if name in names - {*question.draws}]
    return (names | question.graph.dependencies(formulas, stop_at=question.draws)) & {*question.draws}
