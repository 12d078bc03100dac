"""Checks that a question agrees with its own examples, accepts its own keys, and prints."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from quizgen.authoring.printing import field_findings, formula_sheet_findings, markup_findings
from quizgen.authoring.rubrics import rubric_findings
from quizgen.authoring.samples import Finding
from quizgen.documents.printer import Printer
from quizgen.formula.arithmetic import approximate, equal
from quizgen.formula.chance import Stream
from quizgen.formula.parse import Formula
from quizgen.formula.printing import exact_text
from quizgen.formula.values import FormulaError, Value, is_irrational, is_number
from quizgen.generation.candidate import Candidate
from quizgen.generation.invariants import for_example
from quizgen.generation.render import write_question, write_solution
from quizgen.kinds import KINDS, is_all_written
from quizgen.marking.follow_through import leads_to_key
from quizgen.marking.mark import mark_sheet
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.model.question import Question
from quizgen.model.sheet import Sheet, SheetQuestion, Variant
from quizgen.model.submission import Response
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import round_half_away

_TYPESET_VARIANTS = 4
_TRIES = 50


def example_findings(question: Question) -> Iterator[Finding]:
    for example in question.examples:
        candidate = Candidate(question, example.given, Stream("example"))
        for name, formula in example.expect.items():
            actual, expected = candidate.scope[name], candidate.scope.evaluate(formula)
            if not _agrees(actual, expected, formula):
                message = f"expected {exact_text(expected)}, but the formula gives {exact_text(actual)}."
                yield Finding(formula.place, f"{message} Correct the one that is wrong.")


def formula_findings(question: Question) -> Iterator[Finding]:
    """Works out each formula by itself for one draw, so that one that fails does not hide the next."""
    stream = Stream("check", question.id)
    try:
        candidates = (Candidate(question, {}, stream) for _ in range(_TRIES))
        usable = next((x for x in candidates if not any(x.unmet_requirements())), None)
    except FormulaError:
        return
    if usable is None:
        return
    answers = (mistake.answer for part in question.parts for mistake in part.mistakes)
    named = (formula for name, formula in question.graph.formulas.items() if name not in question.draws)
    for formula in (*named, *answers):
        try:
            question.scope(usable.values).evaluate(formula)
        except FormulaError as error:
            yield Finding(error.place, str(error))


def _agrees(actual: Value, expected: Value, written: Formula) -> bool:
    """Compares a value with an example's, where a decimal of three or more places may be a rounding."""
    if is_irrational(actual) and actual.free_symbols:
        return bool((actual - expected).equals(0))
    if is_number(actual) and (decimal := re.fullmatch(r"-?\d+\.(\d{3,})", written.source)):
        return bool(round_half_away(approximate(actual), len(decimal[1])) == expected)
    return equal(actual, expected)


def wording_findings(question: Question) -> Iterator[Finding]:
    yield from field_findings(question)
    if not question.solution.source.strip() and not is_all_written(question):
        yield Finding("", "there is no worked solution. Add one under '## Solution'.", is_fault=False)
    yield from rubric_findings(question)


def variant_findings(variant: Variant) -> Iterator[Finding]:
    placed = SheetQuestion(1, 0, variant)
    try:
        question, solution = write_question(placed), write_solution(placed)
    except QuizgenError as error:
        yield Finding(error.problem.place, f"{error.problem.message} {for_example(variant.values)}")
        return
    if damage := list(markup_findings(variant.question, question, solution)):
        yield from damage
    else:
        yield from formula_sheet_findings(variant, question, question.formulas)
    scope = variant.question.scope(variant.values)
    for part, true_key in zip(variant.question.parts, variant.keys, strict=True):
        for route in part.routes:
            if not leads_to_key(replace(part, answer=route), true_key, scope):
                yield Finding(
                    route.place, f"this does not give the key. {for_example(variant.values)} Correct it."
                )
    exact = [key.answer.exact for key in variant.keys]
    for typed in (exact, [key.plain for key in solution.keys]):
        responses = {
            key.label: Response(key.label, text) for key, text in zip(solution.keys, typed, strict=True)
        }
        results = mark_sheet(Sheet("", None, (placed,)), responses).parts
        for part, result in zip(variant.question.parts, results, strict=True):
            if result.verdict != "correct" and not KINDS[part.kind].is_marked_by_hand:
                message = (
                    f"its own key, '{result.typed[:60]}', gets the verdict {result.verdict}. {result.note}"
                )
                yield Finding(f"parts.{result.item.part}", f"{message} {for_example(variant.values)}")


def typesetting_findings(variants: Sequence[Variant]) -> Iterator[Finding]:
    placed = (SheetQuestion(number, 0, x) for number, x in enumerate(variants[:_TYPESET_VARIANTS], 1))
    exam = Exam(Paper("Check", formula_sheet=True), (Entry((variants[0].question,)),))
    for notice in Printer(exam).files(Sheet("CHECK", None, tuple(placed)), ["pdf"]).notices:
        yield Finding("", notice.message)
