"""The marker's answer key: every sheet's keys, a few lines to a sheet, after the rubrics."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.documents.composer import Composer
from quizgen.documents.printer import Printed, Printer
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import KeyText
from quizgen.kinds import KINDS
from quizgen.model.exam import as_printed
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.support.numbers import marks_number

KEY_STEM = "answer-key"
_SHORT_FRACTION = 9  # characters


@dataclass(frozen=True, slots=True)
class _Guide:
    """A part's model answer and rubric, as on the first sheet that has it."""

    code: str
    text: KeyText
    view: dict[str, object]


def marker_key(printer: Printer, sheets: Sequence[Sheet]) -> Printed:
    composer = printer.composer("pdf")
    guides: dict[tuple[int, str, str], _Guide] = {}
    rows = [_row(sheet, composer, guides) for sheet in sheets]
    draft = printer.draft(
        "key",
        composer,
        title=composer.text(printer.exam.paper.title),
        course=composer.text(printer.exam.paper.course),
        rule=composer.text(composer.rounding_rule()),
        sheets=rows,
        guides=[
            x.view | {"note": composer.text(printer.wording["key"]["as_on"].format(code=x.code))}
            for _, x in sorted(guides.items(), key=lambda pair: pair[0][0])
        ],
    )
    return printer.finish(draft, KEY_STEM, "the answer key")


def _row(sheet: Sheet, composer: Composer, guides: dict[tuple[int, str, str], _Guide]) -> dict[str, object]:
    questions, marks, own_texts = {}, {}, []
    for placed in sheet.questions:
        keys, solution = {}, write_solution(placed)
        composer.know(solution.pictures)
        for text, (label, part, key) in zip(solution.keys, placed.parts(), strict=True):
            exact, is_written = key.answer.exact, KINDS[part.kind].is_marked_by_hand
            both = "/" in exact and len(exact) <= _SHORT_FRACTION and exact != text.plain
            keys[label[-1]] = composer.text(f"{text.plain} ({exact})" if both else text.plain)
            marks[label] = composer.text(str(marks_number(part.marks)))
            if not (is_written or part.rubric):
                continue
            place = (placed.entry, placed.variant.question.id, part.name)
            if place not in guides:
                guides[place] = _guide(sheet.code, placed, text, is_written, composer)
            first = guides[place].text
            differing = [text.answer] if is_written and text.answer != first.answer else []
            differing += [f"{n}: {x.text}" for n, x in enumerate(text.rubric, 1) if x != first.rubric[n - 1]]
            own_texts += [(label, composer.inline(x)) for x in differing]
        questions[f"Q{placed.number}"] = keys
    name, student = as_printed(sheet.student)
    return {
        "code": sheet.code,
        "name": composer.text(name),
        "student": composer.text(student),
        "questions": questions,
        "marks": marks,
        "own_texts": own_texts,  # those of the guides that read otherwise with this sheet's numbers
    }


def _guide(code: str, placed: SheetQuestion, text: KeyText, is_written: bool, composer: Composer) -> _Guide:
    question = write_question(placed)
    composer.know(question.pictures)
    part = next(part for part in question.parts if part.label == text.label)
    answer = composer.inline(text.answer) if is_written else ""
    view: dict[str, object] = {
        "names": [composer.text(item.name) for item in text.rubric],
        "label": part.label,
        "title": composer.inline(question.title),
        "ask": composer.inline(part.ask),
        "marks": composer.text(str(marks_number(part.marks))),
        "answer": answer,
        "rubric": composer.rubric(text),
    }
    return _Guide(code, text, view)
