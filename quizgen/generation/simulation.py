"""Invents answers for the demo and the benchmarks: mostly right, typed in various ways, with usual slips."""

import re
from fractions import Fraction

from quizgen.formula.chance import Stream
from quizgen.generation.render import write_solution
from quizgen.kinds import KINDS
from quizgen.marking.follow_through import numeric_kind, parents, supposing
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key, Sheet, SheetQuestion


def simulated_answers(sheet: Sheet, skill: int, stream: Stream) -> dict[str, str]:
    """Invents a sheet's answers, by label.

    `skill` is the percentage of steps done right; a wrong result is carried forward.
    """
    answers = {}
    for placed in sheet.questions:
        question = placed.variant.question
        slips: dict[str, tuple[Part, Key, tuple[Fraction, ...]]] = {}
        for label, part, key in placed.parts():
            if KINDS[part.kind].is_marked_by_hand:
                answers[label] = _prose(placed, label, skill, Stream("prose", sheet.code, label))
                continue
            answer: Answer | None = key.answer
            kind = numeric_kind(part)
            if stream.below(100) >= skill:
                mistakes = list(key.mistakes.values())
                # The first mistakes that a question names are its likeliest.
                answer = mistakes[min(stream.below(len(mistakes)) for _ in range(2))] if mistakes else None
                answer = answer if stream.below(8) else None
            elif kind and part.answer and slips.keys() & parents(question)[part.name]:
                scope = supposing(question.scope(placed.variant.values), list(slips.values()))
                answer = kind.answer(part.answer, part, scope)
            if kind and answer and answer.digits and answer != key.answer:
                slips[part.name] = (part, key, answer.numbers)
            answers[label] = KINDS[part.kind].simulated(answer, part, stream.below(10)) if answer else ""
    return answers


def _prose(placed: SheetQuestion, label: str, skill: int, stream: Stream) -> str:
    """Returns some of the sentences of the model answer."""
    model = next(key.answer for key in write_solution(placed).keys if key.label == label)
    sentences = re.split(r"(?<=\.) ", " ".join(re.sub(r"[*$]", "", model).split()))
    return " ".join(sentence for sentence in sentences if stream.below(100) < skill - 15)
