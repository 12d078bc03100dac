"""Finds text that would be printed damaged, and formula sheets that answer a part.

`check` reports these. `generate` refuses the first and gives notice of the second.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from quizgen.authoring.rubrics import rubric_findings
from quizgen.authoring.samples import Finding
from quizgen.bank.text.checks import sheet_texts, solution_texts
from quizgen.documents.markup import check_markup, to_plain
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import QuestionText, SolutionText
from quizgen.kinds import KINDS
from quizgen.model.exam import Exam
from quizgen.model.question import Question
from quizgen.model.sheet import Sheet, SheetQuestion, Variant
from quizgen.support.errors import Problem, QuizgenError

_READ_IN_ANY_CASE = 10  # variants of each question
_MOST_READ = 200
_SLIPS = {
    r"\^<<|\w_<<": "put braces round the field, as in x^{<< n >>}, or only its first digit is raised.",
    r"\{\{ [\w.]+ \}\}|\{% \w+": "fields are written << value >> and <% tag %>, not with braces.",
}
# A data file's cell may well hold these. They look like an author's stray LaTeX once printed.
_ESCAPED_MATHS = re.compile(r"\\\\(?=[a-zA-Z]{2})|(?<=[\^_])\\\{|\\\$(?=\\\$)")
_DEFINITION = re.compile(r"(?:([^:=]*):)?([^=]*)=(.*?)(?:, (?:for|where) .*|\.)?")


class Proofreader:
    """Reads an exam's sheets before they are issued: the first few, then those with a new story or option."""

    def __init__(self, exam: Exam) -> None:
        questions = [question for entry in exam.entries for question in entry.questions]
        for question in questions:
            _refuse(question, field_findings(question))
            _refuse(question, (finding for finding in rubric_findings(question) if finding.is_fault))
        try:
            check_markup(exam.paper.instructions)
        except QuizgenError as error:
            raise QuizgenError(error.problem.message, place="instructions") from None
        lines = dict.fromkeys(line for question in questions for line in question.formulas)
        self._formulas = tuple(lines) if exam.paper.formula_sheet else ()
        self._read: Counter[str] = Counter()
        self._seen: set[object] = set()
        self._notices: dict[Problem, None] = {}

    @property
    def notices(self) -> tuple[Problem, ...]:
        return tuple(self._notices)

    def passed(self, sheet: Sheet) -> Sheet:
        """Returns the sheet, or raises `QuizgenError` if it would be printed damaged."""
        for placed in sheet.questions:
            if self._is_worth_reading(placed.variant):
                self._proofread(placed)
        return sheet

    def _is_worth_reading(self, variant: Variant) -> bool:
        name = variant.question.id
        if self._read[name] >= _MOST_READ:
            return False
        features: set[object] = {
            *((name, *value) for value in variant.values.items() if _may_pick_words(value[1])),
            *((name, at, x.statement) for at, key in enumerate(variant.keys) for x in key.options),
            *((name, at, mistake) for at, key in enumerate(variant.keys) for mistake in key.mistakes),
        }
        if features <= self._seen and self._read[name] >= _READ_IN_ANY_CASE:
            return False
        self._seen |= features
        self._read[name] += 1
        return True

    def _proofread(self, placed: SheetQuestion) -> None:
        variant, text = placed.variant, write_question(placed)
        _refuse(variant.question, markup_findings(variant.question, text, write_solution(placed)))
        for finding in formula_sheet_findings(variant, text, self._formulas):
            self._notices[Problem(finding.message, variant.question.id, finding.place)] = None


def _may_pick_words(value: object) -> bool:
    """Returns whether a drawn value may choose between wordings: a name, a flag, an index."""
    return isinstance(value, str) or (isinstance(value, int) and abs(value) <= 12)


def _refuse(question: Question, findings: Iterable[Finding]) -> None:
    for finding in findings:
        raise QuizgenError(finding.message, question.source.file, finding.place)


def field_findings(question: Question) -> Iterator[Finding]:
    for text in (*sheet_texts(question), *solution_texts(question)):
        for pattern, message in _SLIPS.items():
            if slip := re.search(pattern, text.source):
                line = text.first_line + text.source.count("\n", 0, slip.start())
                yield Finding(text.place or f"line {line}", message)


def markup_findings(question: Question, text: QuestionText, solution: SolutionText) -> Iterator[Finding]:
    texts = {
        "title": [text.title],
        "the body": [text.body],
        "the solution": [solution.working],
        "formulas": [*text.formulas],
    }
    for part, shown, key in zip(question.parts, text.parts, solution.keys, strict=True):
        feedback = (words for mistake in key.mistakes for words in (mistake.answer, mistake.feedback))
        texts[f"parts.{part.name}"] = [shown.ask, *shown.options, key.answer, *key.reasons, *feedback]
        texts |= {f"parts.{part.name}.rubric.{item.name}": [item.text] for item in key.rubric}
    for place, markdowns in texts.items():
        try:
            for markdown in markdowns:
                check_markup(_ESCAPED_MATHS.sub(" ", markdown) if question.data_rows else markdown)
        except QuizgenError as error:
            yield Finding(place, error.problem.message)


def formula_sheet_findings(variant: Variant, text: QuestionText, lines: Iterable[str]) -> Iterator[Finding]:
    """Yields a warning for each part that a line of the formula sheet answers."""
    for line in lines:
        try:
            plain = " ".join(to_plain(line).split())
        except QuizgenError:  # reported with the question that it belongs to
            continue
        if not (definition := _DEFINITION.fullmatch(plain)):
            continue
        *names, formula = (side.strip() for side in definition.groups(""))
        for part, shown, key in zip(variant.question.parts, text.parts, variant.keys, strict=True):
            ask = " ".join(to_plain(shown.ask).split())
            if KINDS[part.kind].is_answered_by(tuple(filter(None, names)), formula, ask, part, key):
                message = f"the formula sheet gives this away, with '{plain}'. Change one of them."
                yield Finding(f"parts.{part.name}", message, is_fault=False)
