"""Fills in the report's templates with the statistics, the items' names and excerpts from the questions."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from string import ascii_lowercase

from markupsafe import Markup

from quizgen.documents.hints import signed_marks
from quizgen.documents.layouts import Layouts
from quizgen.documents.markup import to_html
from quizgen.documents.pictures import data_address, media_type, picture_bytes
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import KeyText, Pictures
from quizgen.model.exam import Exam
from quizgen.model.results import Item
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.reporting.charts import histogram, stack
from quizgen.reporting.statistics.advice import MIN_FOR_ADVICE
from quizgen.reporting.statistics.distribution import MIN_FOR_SPREAD
from quizgen.reporting.statistics.items import (
    MIN_FOR_DISCRIMINATION,
    SECURE_SHARE,
    STRUGGLING_SHARE,
    AnswerLocation,
    PartStatistics,
)
from quizgen.reporting.statistics.key_check import MIN_FOR_KEY_CHECK
from quizgen.reporting.statistics.reliability import MIN_FOR_RELIABILITY
from quizgen.reporting.statistics.summary import Summary
from quizgen.support.numbers import round_half_away

_MIN_STUDENTS = {
    "advice": MIN_FOR_ADVICE,
    "spread": MIN_FOR_SPREAD,
    "key_check": MIN_FOR_KEY_CHECK,
    "discrimination": MIN_FOR_DISCRIMINATION,
    "reliability": MIN_FOR_RELIABILITY,
}


@dataclass(frozen=True, slots=True)
class QuestionHeading:
    """A question at one place in the exam."""

    number: str  # such as "Q3", or "Q3–4" if each student gets two from a pool
    title: str
    topic: str
    pooled: bool
    anchor: str


@dataclass(frozen=True, slots=True)
class ItemName:
    heading: QuestionHeading
    letter: str

    @property
    def label(self) -> str:
        return self.heading.number + self.letter

    @property
    def anchor(self) -> str:
        return self.heading.anchor + self.letter


def name_items(exam: Exam) -> dict[Item, ItemName]:
    """Names each item for the teacher. Sheets may label it differently, so names follow the exam file."""
    names = {}
    first = 1
    for position, entry in enumerate(exam.entries):
        number = f"Q{first}" if entry.count == 1 else f"Q{first}–{first + entry.count - 1}"
        for index, question in enumerate(entry.questions):
            pooled = len(entry.questions) > 1
            heading = QuestionHeading(number, question.title, question.topic, pooled, f"q{first}-{index}")
            for letter, part in zip(ascii_lowercase, question.parts, strict=False):
                names[Item(position, question.id, part.name)] = ItemName(heading, letter)
        first += entry.count
    return names


class Excerpts:
    """Quotes questions in the report.

    Their words hold drawn numbers, so they come from one student's sheet.
    """

    def __init__(self, find_sheet: Callable[[str], Sheet], layouts: Layouts) -> None:
        self._find_sheet = cache(find_sheet)
        self._layouts = layouts

    def ask(self, place: AnswerLocation) -> Markup:
        question = write_question(self._question(place))
        ask = next(part.ask for part in question.parts if part.label == place.label)
        return self._html(ask, question.pictures)

    def feedback(self, place: AnswerLocation, mistake: str) -> Markup:
        key, pictures = self._solution(place)
        feedback = next((known.feedback for known in key.mistakes if known.name == mistake), "")
        return self._html(feedback, pictures)

    def rubric_item(self, place: AnswerLocation, name: str) -> Markup:
        key, pictures = self._solution(place)
        item = next(item for item in key.rubric if item.name == name)
        return self._html(f"**{signed_marks(item.marks)}** {item.text}", pictures)

    def key(self, place: AnswerLocation) -> str:
        return self._solution(place)[0].plain

    def _solution(self, place: AnswerLocation) -> tuple[KeyText, Pictures]:
        solution = write_solution(self._question(place))
        return next(key for key in solution.keys if key.label == place.label), solution.pictures

    def _question(self, place: AnswerLocation) -> SheetQuestion:
        questions = self._find_sheet(place.sheet).questions
        return next(
            question for question in questions for label, _, _ in question.parts() if label == place.label
        )

    def _html(self, markdown: str, pictures: Pictures) -> Markup:
        def address(name: str) -> str:
            if name not in pictures:
                return "data:,"  # shows the alt text, and fetches nothing
            return data_address(picture_bytes(pictures[name], self._layouts), media_type(pictures[name]))

        return to_html(markdown, address)


def report_page(
    exam: Exam, summary: Summary, find_sheet: Callable[[str], Sheet], tabs: Mapping[str, str] | None = None
) -> str:
    """Returns the report's HTML. `find_sheet` gives a sheet by its code, for the few that are quoted."""
    layouts = Layouts(exam.templates)
    names = name_items(exam)
    questions: dict[QuestionHeading, list[PartStatistics]] = defaultdict(list)
    for part in summary.parts:
        questions[names[part.item].heading].append(part)
    return layouts.render(
        "report/report.html",
        paper=exam.paper,
        tabs=tabs,
        shuffled=exam.shuffle,
        summary=summary,
        names=names,
        questions=questions,
        doubted={suspect.item for suspect in summary.keys.suspects},
        excerpts=Excerpts(find_sheet, layouts),
        least=_MIN_STUDENTS,
        secure=SECURE_SHARE,
        struggling=STRUGGLING_SHARE,
        histogram=histogram,
        stack=stack,
        percent=_format_percent,
        figure=_format_number,
        fixed=_format_two_places,
    )


def _format_percent(share: float) -> str:
    """Formats a share as a percentage, with a decimal if it would wrongly round to 0% or 100%."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{_format_number(min(max(100 * share, 0.1), 99.9), 1)}%"
    return f"{int(100 * share + 0.5)}%"


def _format_number(number: float | Fraction, places: int = 2) -> str:
    return f"{float(round_half_away(Fraction(number), places)):g}"


def _format_two_places(number: float) -> str:
    return f"{number:z.2f}".replace("-", "−")
