"""Writes one sheet's texts in one format, and gathers the pictures that they use."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, starmap
from pathlib import PurePosixPath

from quizgen.documents import drawn
from quizgen.documents.explanations import items_to_show
from quizgen.documents.formats import Format
from quizgen.documents.hints import marks_phrase, part_hint, signed_marks, tolerance_sentence
from quizgen.documents.layouts import Layouts
from quizgen.documents.markup import to_plain
from quizgen.documents.pictures import data_address, media_type, picture_bytes
from quizgen.documents.views import (
    ItemState,
    KeyView,
    MistakeView,
    OptionView,
    PaperView,
    PartView,
    PlotView,
    QuestionView,
    ReasonView,
    ResultView,
    RubricView,
    SectionView,
    SolutionView,
    TableView,
)
from quizgen.documents.wording import Wording
from quizgen.figures.figure import Figure, Image
from quizgen.generation.texts import KeyText, PartText, Pictures, QuestionText, RubricText, SolutionText
from quizgen.model.exam import Exam, Paper, Student, as_printed
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import OPTION_LETTERS, Key, Sheet
from quizgen.model.slots import Plot, Slot, as_one, in_rows
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import marks_number

FIGURES_FOLDER = "figures"

_BRIEF = 60  # characters of a written answer that a table shows
_SAFE_LINES = 42  # a question that is guessed to be shorter than this fits a page without being measured


class Composer:
    def __init__(self, exam: Exam, form: Format, layouts: Layouts, wording: Wording) -> None:
        self._exam, self.form, self._layouts, self._wording = exam, form, layouts, wording
        self._known: dict[str, Figure | Image] = {}
        self._addresses: dict[str, str] = {}
        self._questions: dict[int, QuestionView] = {}
        self.pictures: dict[str, bytes] = {}  # by address, unless they are inside the document

    def text(self, text: str) -> str:
        return _written(self.form, text) if text else ""

    def inline(self, markdown: str) -> str:
        return self.form.safe(self.form.writer.write_inline(markdown, self._address)) if markdown else ""

    def _blocks(self, markdown: str) -> str:
        return self.form.safe(self.form.writer.write(markdown, self._address))

    def know(self, pictures: Pictures) -> None:
        """Lets the texts that follow show these pictures."""
        self._known.update(pictures)

    def _address(self, name: str) -> str:
        if name not in self._addresses:
            if name not in self._known:
                raise QuizgenError(
                    f"The picture '{name}' is not part of the exam. Only a question can hold one."
                )
            self._addresses[name] = self.add_picture(name, self._known[name])
        return self._addresses[name]

    def add_picture(self, name: str, picture: Figure | Image) -> str:
        """Returns its address. A subclass may keep pictures elsewhere."""
        content = picture_bytes(picture, self._layouts)
        if self.form.pictures == "inside":
            return data_address(content, media_type(picture))
        numbered = f"/picture-{len(self.pictures)}{PurePosixPath(name).suffix}"
        address = f"{FIGURES_FOLDER}/{name}" if self.form.pictures == "beside" else numbered
        self.pictures[address] = content
        return address

    def paper(
        self, paper: Paper, code: str, student: Student | None, questions: Sequence[QuestionText]
    ) -> PaperView:
        words = self._wording["paper"]
        total = marks_phrase(sum((question.marks for question in questions), Fraction(0)), self._wording)
        time = paper.time_allowed and words["time_allowed"].format(time=paper.time_allowed)
        rules = [
            words["answer_all"],
            self.rounding_rule(questions),
            "" if paper.practice else words["own_numbers"],
        ]
        with _blaming("instructions"):
            instructions = self._blocks(paper.instructions)
        name, student_id = as_printed(student)
        return PaperView(
            title=self.text(paper.title),
            course=self.text(paper.course),
            details=tuple(
                map(self.text, filter(None, (paper.date, time, words["total"].format(marks=total))))
            ),
            instructions=instructions,
            rules=tuple(map(self.text, filter(None, rules))),
            name=self.text(name),
            student=self.text(student_id),
            code=code,
            practice=paper.practice,
            candidate_numbers=bool(paper.candidate_numbers),
            sections=dict(self._sections(paper, questions)),
        )

    def _sections(self, paper: Paper, questions: Sequence[QuestionText]) -> Iterator[tuple[int, SectionView]]:
        for section, group in groupby(questions, lambda question: paper.section_of(question.entry)):
            if section:
                own = list(group)
                marks = marks_phrase(sum((x.marks for x in own), Fraction(0)), self._wording)
                with _blaming(f"section '{section.title}'"):
                    texts = (self.text(section.title), self._blocks(section.instructions), self.text(marks))
                yield own[0].number, SectionView(*texts)

    def rounding_rule(self, questions: Sequence[QuestionText] | None = None) -> str:
        """Returns the rule for the top of a page of these questions, or else of any in the exam."""
        exam = self._exam
        if questions is None:
            parts = (part for entry in exam.entries for x in entry.questions for part in x.parts)
            in_parts = {exam.tolerance, *(part.tolerance for part in parts)}
        else:
            in_parts = {part.tolerance for x in questions for part in x.parts if part.tolerance}
        return tolerance_sentence(exam.tolerance, self._wording, exam.decimal_mark, in_parts)

    def formulas(self, questions: Sequence[QuestionText]) -> tuple[str, ...]:
        if not self._exam.paper.formula_sheet:
            return ()
        lines = dict.fromkeys(line for question in questions for line in question.formulas)
        return tuple(map(self.inline, lines))

    def question(self, question: QuestionText) -> QuestionView:
        if question.number not in self._questions:
            with _blaming(f"question '{question.title}'"):
                self._questions[question.number] = self._question(question)
        return self._questions[question.number]

    def _question(self, question: QuestionText) -> QuestionView:
        self.know(question.pictures)
        calculated = sum(part.marks for part in question.parts if part.is_calculated)
        working_lines = min(int(calculated) + 1, 10) if calculated and question.space is None else 0
        return QuestionView(
            heading=self.text(self._wording["paper"]["question"].format(number=question.number)),
            title=self.inline(question.title),
            marks=self.text(marks_phrase(question.marks, self._wording)),
            body=self._blocks(question.body),
            parts=tuple(map(self._part, question.parts, (None, *question.parts))),
            working_lines=working_lines,
            long=bool(question.pictures)
            or any(len(x.slots) > 1 or x.slots[0].plot for x in question.parts)
            or self._exam.paper.large_print
            or _lines(question) > _SAFE_LINES,
            space=question.space or 0,
        )

    def _part(self, part: PartText, before: PartText | None) -> PartView:
        pictures = any(option.startswith("![") for option in part.options)
        longest = max((len(to_plain(option)) for option in part.options), default=0)
        longest *= 2 if self._exam.paper.large_print else 1
        slots = [
            replace(x, label=self.text(drawn.slot_label(x)), unit=self.text(x.unit))
            if x.label or x.unit or x.headings
            else x
            for x in part.slots
        ]
        return PartView(
            label=part.label,
            kind=part.kind,
            marks=self.text(marks_phrase(part.marks, self._wording)),
            ask=self.inline(part.ask),
            hint=self.text(part_hint(part, self._exam.tolerance, self._wording, self._exam.decimal_mark)),
            options=tuple(map(OptionView, OPTION_LETTERS, map(self.inline, part.options))),
            option_columns=2 if pictures else 4 if longest <= 9 else 2 if longest <= 30 else 1,
            picture_options=pictures,
            slot=as_one(slots),
            grid=tuple(map(tuple, in_rows(slots))) if len(slots) > 1 else (),
            rounded=part.tolerance is not None,
            table=self._table(part.slots),
            plot=self._plot(part.slots[0].plot, before.slots[0].plot if before else None),
        )

    def _table(self, slots: Sequence[Slot]) -> TableView | None:
        if not slots[0].headings:
            return None
        rows = [x.headings[0] for x in slots if x.headings and not x.column]
        columns = [x.headings[1] for x in slots if x.headings and not x.row]
        sides = (tuple(map(self.inline, side)) if any(side) else () for side in (rows, columns))
        return TableView(next(sides), next(sides), self._blocks(drawn.table_markdown(slots)))

    def _plot(self, plot: Plot | None, before: Plot | None) -> PlotView | None:
        if plot is None:
            return None
        is_shared = bool(plot.shared and before and (before.x, before.y) == (plot.x, plot.y))
        return PlotView(self._figure(drawn.blank_grid(plot)), drawn.plot_json(plot), is_shared)

    def _figure(self, figure: Figure) -> str:
        name = f"{hashlib.sha256(repr(figure.layout).encode()).hexdigest()[:16]}.svg"
        self._known[name] = figure
        return self._blocks(f"![{drawn.escaped(figure.alt)}]({name})")

    def solutions(
        self,
        sheet: Sheet,
        questions: Sequence[QuestionText],
        solutions: Sequence[SolutionText],
        result: SheetResult | None,
    ) -> list[SolutionView]:
        results = {part.label: part for part in result.parts} if result else {}
        return [
            self.solution(question, solution, placed.variant.keys, results)
            for question, solution, placed in zip(questions, solutions, sheet.questions, strict=True)
        ]

    def solution(
        self,
        question: QuestionText,
        solution: SolutionText,
        keys: Sequence[Key],
        results: Mapping[str, PartResult],
    ) -> SolutionView:
        """Returns a solution's view. With `results`, a student's own mistakes replace the likely ones."""
        view = self.question(question)
        self.know(solution.pictures)
        with _blaming(f"the solution of '{question.title}'"):
            return SolutionView(
                question=view,
                keys=tuple(
                    self._drawn(self._key(part, text, key, results.get(part.label)), x, text, key, results)
                    for x, part, text, key in zip(
                        question.parts, view.parts, solution.keys, keys, strict=True
                    )
                ),
                working=self._blocks(solution.working),
                mistakes=() if results else tuple(self._mistakes(solution)),
                long=view.long
                or bool(results)
                or any(x.options or x.slot.type == "prose" for x in view.parts),
            )

    def _mistakes(self, solution: SolutionText) -> Iterator[MistakeView]:
        by_feedback: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for key in solution.keys:
            for mistake in key.mistakes:
                if mistake.feedback not in key.reasons:  # or it is already beside its option
                    by_feedback[mistake.feedback].append((key.label, mistake.answer))
        for feedback, answers in by_feedback.items():
            yield MistakeView(
                tuple((label, self.inline(answer)) for label, answer in answers),
                self.inline(feedback),
                short=len(answers) == 1 and len(answers[0][1].strip("$")) <= 7,
            )

    def _key(self, part: PartView, text: KeyText, key: Key, result: PartResult | None) -> KeyView:
        reasons = text.reasons or ("",) * len(part.options)
        options = tuple(
            ReasonView(shown.letter, shown.text, option.correct, self.inline(why))
            for shown, option, why in zip(part.options, key.options, reasons, strict=True)
        )
        long = len(to_plain(text.answer)) > (20 if self._exam.paper.large_print else 40)
        is_prose = part.slot.type == "prose"
        if result:
            rubric = tuple(starmap(self._item, items_to_show(result, text, is_prose)))
        else:
            rubric = self.rubric(text) if is_prose else ()
        shown = self._result(result, text, is_prose) if result else None
        return KeyView(part, self.inline(text.answer), long, options, shown, rubric)

    def rubric(self, key: KeyText) -> tuple[RubricView, ...]:
        return tuple(self._item(item, "") for item in key.rubric)

    def _item(self, item: RubricText, state: ItemState) -> RubricView:
        outcome = self.text(state and self._wording["feedback"][state])
        return RubricView(
            item.name, self.inline(item.text), self.text(signed_marks(item.marks)), state, outcome
        )

    def _drawn(
        self, view: KeyView, part: PartText, text: KeyText, key: Key, results: Mapping[str, PartResult]
    ) -> KeyView:
        """Adds the key of a table or a plot as it would be filled in, and the student's answer likewise."""
        result = results.get(part.label)
        if plot := part.slots[0].plot:
            points = list(zip(key.answer.numbers[::2], key.answer.numbers[1::2], strict=True))
            return replace(view, drawn=self._figure(drawn.answered_grid(plot, points, result, self._wording)))
        if not text.cells:
            return view
        if result and view.result and (cells := drawn.marked_cells(part.slots, result)):
            view = replace(view, result=replace(view.result, cells=self._blocks(cells), read_as=""))
        return replace(view, drawn=self._blocks(drawn.table_markdown(part.slots, text.cells)))

    def _result(self, result: PartResult, text: KeyText, is_prose: bool) -> ResultView:
        words = self._wording["feedback"]
        marks = "?" if result.marks is None else marks_number(result.marks)
        feedback = next((mistake.feedback for mistake in text.mistakes if mistake.name == result.mistake), "")
        note = result.note_phrase.text(self._wording) if result.note_phrase else result.note
        # The reason for an override, and for a review, is written for the teacher.
        is_read = bool(result.override and result.override.scan and result.override.marks is None)
        decided = words["teacher"] if result.override and not is_read else ""
        notes = [] if result.verdict == "review" else [note, decided]
        if result.hand_mark and result.hand_mark.comment:  # as notes, which a teacher's own layouts show too
            notes += words["comment"].format(comment=result.hand_mark.comment).splitlines()
        outcome = self._wording["verdict"][result.verdict] if result.out_of else words["not_counted"]
        typed = "" if is_read else result.typed.strip()  # which was at most the scanner's guess
        is_cut = is_prose and len(typed) > _BRIEF
        return ResultView(
            label=result.label,
            typed=self.text(typed),
            read_as=self.text(result.read_as or "") if result.read_as != typed else "",
            verdict=result.verdict if result.out_of else "blank",
            outcome=self.text(outcome),
            marks=self.text(words["score"].format(marks=marks, out_of=marks_number(result.out_of))),
            mistake=self.inline(feedback),
            notes=tuple(map(self.text, filter(None, notes))),
            brief=self.text(f"{typed[:_BRIEF].rstrip()}…" if is_cut else typed or result.read_as or ""),
            lines=tuple(self.text(x) for x in typed.splitlines() if x.strip()) if is_prose else (),
        )


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except QuizgenError as error:
        raise error if error.problem.file else QuizgenError(error.problem.message, place=place) from None


@lru_cache(maxsize=1024)
def _written(form: Format, text: str) -> str:
    return form.safe(form.writer.text(text))


def _lines(question: QuestionText) -> int:
    """Returns a generous guess at the question's height."""
    texts = [question.body, *(text for part in question.parts for text in (part.ask, *part.options))]
    breaks = sum(1 + text.count("\n") + 2 * text.count("\\\\") + text.count("$$") for text in texts)
    return (
        breaks
        + len(question.body) // 90
        + 2 * (question.space or 0)
        + sum(len(text) // 55 for text in texts[1:])
        + 2 * sum(max(slot.lines for slot in part.slots) for part in question.parts)
    )
