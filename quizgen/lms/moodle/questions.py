"""An exam as Moodle XML: a category for each question, with its variants as cloze questions or essays."""

import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from markupsafe import Markup

from quizgen.documents.hints import say
from quizgen.documents.markup import to_plain
from quizgen.documents.markup.html import HtmlWriter
from quizgen.documents.markup.writer import replace_controls
from quizgen.documents.pictures import picture_bytes
from quizgen.figures.figure import Figure, Image
from quizgen.kinds import KINDS, has_written_part
from quizgen.kinds.boxes import NumberBox
from quizgen.kinds.choice import wrong_tick_cost
from quizgen.lms.caveats import Caveats
from quizgen.lms.moodle import cloze, essays
from quizgen.lms.moodle.replies import OPTION_MARK
from quizgen.lms.pages import Pages, PartPage, VariantPage, has_picture_options, without_pictures
from quizgen.lms.pools import Pool, QuestionVariants, share_out
from quizgen.model.exam import Exam
from quizgen.model.question import Question
from quizgen.model.sheet import SheetQuestion
from quizgen.model.slots import in_rows
from quizgen.support.errors import Problem
from quizgen.support.numbers import marks_number

_FILES = "@@PLUGINFILE@@/"
_MAX_WEIGHT = 99_999  # of a question, in Moodle's database
_LONGEST_NAME = 100
_WRITER = HtmlWriter("tex")
# Stands for a field until the text around it has been made safe. No author's text holds a control character.
_FIELD = "\x01"


@dataclass(frozen=True, slots=True)
class _Text:
    html: str
    files: tuple[tuple[str, str], ...]  # each name, and the content in base 64


@dataclass(frozen=True, slots=True)
class _Cloze:
    name: str
    code: str
    text: _Text
    solution: _Text


@dataclass(frozen=True, slots=True)
class _Essay(_Cloze):
    notes: _Text  # for the marker
    marks: str
    lines: int
    template: str


@dataclass(frozen=True, slots=True)
class _Questions:
    """A list to a template, but each item is written as it is asked for: a class's would fill the memory."""

    writer: "_MoodleWriter"
    variants: list[tuple[str, SheetQuestion]]
    done: Callable[[], object]

    def __len__(self) -> int:
        return len(self.variants)

    def __getitem__(self, at: int | slice) -> "_Cloze | _Questions":
        if isinstance(at, slice):
            return replace(self, variants=self.variants[at])
        question = self.writer.question(*self.variants[at])
        self.done()
        return question


def moodle_xml(
    exam: Exam, pools: Sequence[Pool], done: Callable[[], object]
) -> tuple[bytes, tuple[Problem, ...]]:
    """Returns the file, and what the teacher must know of it. `done` is called after each variant."""
    writer = _MoodleWriter(exam, pools)
    clozes: list[tuple[str, _Questions]] = []
    written: list[tuple[str, _Questions]] = []
    slots = []
    for path, drawn, slot in _categories(pools, writer.caveats):
        slots += [slot] if slot else []
        questions = _Questions(writer, list(drawn.variants.items()), done)
        names = (
            re.sub(r"[\s/<>]+", " ", replace_controls(x)).strip()[:_LONGEST_NAME]
            for x in (exam.paper.title, *path)
        )
        categories = written if has_written_part(drawn.question) else clozes
        categories.append(("/".join(["$course$/top", *(name or "Exam" for name in names)]), questions))
    advice = f"Add one random question from each category, with these maximum marks: {'; '.join(slots)}."
    render = partial(writer.pages.layouts.render_bytes, words=writer.pages.wording)
    xml = render("lms/moodle.xml", categories=clozes)
    if written:  # a template apart, since a teacher's own moodle.xml may know only of cloze questions
        start, end, rest = xml.rpartition(b"</quiz>")
        xml = start + render("lms/moodle-essays.xml", categories=written) + end + rest
    return xml.lstrip(), (*writer.caveats.notices(), Problem(advice))


def _categories(
    pools: Sequence[Pool], caveats: Caveats
) -> Iterator[tuple[tuple[str, ...], QuestionVariants, str]]:
    """Yields each question's category. The first of a slot comes with the slot's description."""
    number, digits = 0, len(str(sum(len(pool.usual) for pool in pools)))
    for pool in pools:
        caveats.note_pool(pool)
        for drawn in (*pool.usual, *pool.others):
            if not drawn.question.marks:  # Moodle would divide by zero
                caveats.add("worthless", drawn.question)
        usual, others = ([x for x in group if x.question.marks] for group in (pool.usual, pool.others))
        slots, spare = share_out(usual, others, lambda drawn: drawn.question.marks)
        for slot in slots:
            number += 1
            is_pool = len(slot.choices) > 1
            name = f"Q{number:0{digits}} {'pool' if is_pool else slot.choices[0].question.id}"
            described = f"{name}{' and its subcategories' if is_pool else ''}, {marks_number(slot.marks)}"
            for at, drawn in enumerate(slot.choices):
                yield (name, drawn.question.id) if is_pool else (name,), drawn, "" if at else described
        for drawn in spare:
            caveats.add("spare_question", drawn.question)
            yield ("Spare", drawn.question.id), drawn, ""


def _weight_of_a_mark(pools: Sequence[Pool]) -> int:
    """Returns the weight of one mark.

    Weights must be whole numbers, so all marks are multiplied by the least that makes them so.
    """
    questions = [drawn for pool in pools for drawn in (*pool.usual, *pool.others)]
    shares = {
        part.marks / len(KINDS[part.kind].lms_form(part, key).slots)
        for drawn in questions
        for placed in drawn.variants.values()
        for _, part, key in placed.parts()
    }
    most = _MAX_WEIGHT // (2 * max(drawn.question.marks for drawn in questions))
    return max(1, min(math.lcm(*(share.denominator for share in shares)), most))


class _MoodleWriter:
    def __init__(self, exam: Exam, pools: Sequence[Pool]) -> None:
        self.pages = Pages(exam, _WRITER, self._add_picture)
        self.caveats = Caveats("Moodle")
        self._scale = _weight_of_a_mark(pools)
        self._files: dict[str, str] = {}

    def _add_picture(self, name: str, picture: Figure | Image) -> str:
        self._files[name] = b64encode(picture_bytes(picture, self.pages.layouts)).decode()
        return _FILES + name

    def question(self, code: str, placed: SheetQuestion) -> _Cloze:
        self._files.clear()
        page, question = self.pages.page(code, placed), placed.variant.question
        name = replace_controls(f"{to_plain(question.title)[:_LONGEST_NAME]} {code}")
        solution = self._solution(page, page.working)
        if has_written_part(question):
            return self._essay(name, page, question, solution)
        fields: list[str] = []
        for part_page in page.parts:
            fields += self._fields(part_page)
            self.caveats.note_part(
                question, part_page.part, part_page.form, part_page.boxes, "follow_through"
            )
            if len(part_page.boxes) > 1 and not part_page.form.slots[0].headings:
                self.caveats.add("list_by_box", question, part_page.part)
            if _has_costlier_tick(part_page):
                self.caveats.add("lone_wrong", question, part_page.part)
            if part_page.boxes and set.intersection(*(set(box.clashes) for box in part_page.boxes)):
                self.caveats.add("clash", question, part_page.part)
        html = self.pages.render(
            "moodle-question.html",
            page=page,
            parts=[(x, self._boxes(x), self.pages.hint(x), has_picture_options(x)) for x in page.parts],
            has_numbers=any(x.text.is_calculated for x in page.parts),
        )
        first, *rest = cloze.outside_fields(html).split(_FIELD)
        text = first + "".join(field + after for field, after in zip(fields, rest, strict=True))
        return _Cloze(name, code, self._with_files(text), solution)

    def _solution(self, page: VariantPage, working: str) -> _Text:
        html = self.pages.render("solution.html", parts=page.parts, working=working)
        return self._with_files(cloze.without_emoticons(html))

    def _essay(self, name: str, page: VariantPage, question: Question, solution: _Text) -> _Essay:
        self.caveats.add("essay", question)
        text = cloze.without_emoticons(self.pages.render("moodle-essay.html", page=page))
        return _Essay(
            name,
            page.code,
            self._with_files(text),
            solution,
            notes=self._solution(page, ""),
            marks=str(marks_number(question.marks)),
            lines=essays.box_lines(sum(x.view.part.slot.lines + 1 for x in page.parts)),
            template=essays.response_template([x.letter for x in page.parts]),
        )

    def _with_files(self, html: str) -> _Text:
        """Attaches a text's pictures.

        Each text has only its own, or a solution's figure could be fetched during the quiz.
        """
        files = tuple((name, data) for name, data in self._files.items() if f'"{_FILES}{name}"' in html)
        return _Text(Markup(f"<![CDATA[{html.replace(']]>', ']]&gt;')}]]>"), files)

    def _weight(self, marks: Fraction) -> int:
        return max(1, round(marks * self._scale)) if marks else 0

    def _boxes(self, page: PartPage) -> str:
        """Describes how a part's fields are laid out, as plain text."""
        labels = [self.pages.label(page, position) for position in range(len(page.form.slots))]
        if page.form.unmarked:
            labels.insert(0, say([page.form.unmarked], self.pages.wording))
        if len(labels) == 1 or page.form.unmarked or any(labels):
            return "\n".join(f"{label} {_FIELD}".lstrip(" ") for label in labels)
        rows = in_rows(page.form.slots)
        return " , ".join(_FIELD if len(row) == 1 else f"( {' , '.join(_FIELD * len(row))} )" for row in rows)

    def _fields(self, page: PartPage) -> Iterator[str]:
        credits = {mistake.name: mistake.credit for mistake in page.part.mistakes}
        if page.key.options:
            yield self._options_field(page, credits)
            return
        outcomes = {
            name: cloze.Outcome(credits[name], without_pictures(page.feedback.get(name, "")))
            for name in page.key.mistakes
        }
        if page.form.unmarked:
            yield cloze.unmarked_field(page.key.answer.exact, _WRITER.text(self.pages.words["unmarked"]))
        for box in page.boxes:
            weight = self._weight(page.part.marks / len(page.boxes))
            if isinstance(box, NumberBox):
                yield cloze.number_field(weight, box, outcomes)
            else:
                yield cloze.text_field(weight, box, outcomes)

    def _options_field(self, page: PartPage, credits: dict[str, Fraction]) -> str:
        options, letters_only = [], has_picture_options(page)
        for shown, option in zip(page.view.options, page.key.options, strict=True):
            mark = OPTION_MARK.format(shown.letter)
            credit = Fraction(1) if option.correct else credits.get(option.mistake or "", Fraction(0))
            outcome = cloze.Outcome(credit, without_pictures(shown.why))
            options.append((mark if letters_only else f"{mark} {shown.text}", outcome))
        weight = self._weight(page.part.marks)
        if page.form.slots[0].several:
            return cloze.multiple_field(weight, options, wrong_tick_cost(page.part, page.key))
        return cloze.choice_field(weight, options)


def _has_costlier_tick(page: PartPage) -> bool:
    """Returns whether a lone wrong option, which costs all the marks in Moodle, may cost less in quizgen."""
    wrong = sum(not option.correct for option in page.key.options)
    is_lone = page.form.slots[0].several and wrong == 1 and len(page.key.options) > 3
    return is_lone and wrong_tick_cost(page.part, page.key) < 1
