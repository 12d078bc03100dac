"""Questions and solutions as HTML, in the words of the printed ones. Call these through `in_engine`."""

from dataclasses import dataclass

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.printer import texts_of
from quizgen.documents.views import PaperView, QuestionView, SolutionView
from quizgen.generation.writing import write_question
from quizgen.model.exam import Exam
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.web.site import Site


@dataclass(frozen=True, slots=True)
class SheetView:
    """Holds no key."""

    paper: PaperView
    rounding: str
    questions: tuple[QuestionView, ...]
    formulas: tuple[str, ...]


def composer_for(here: Site, exam: Exam) -> Composer:
    return Composer(exam, FORMATS["html"], here.layouts, here.words)


def sheet_view(here: Site, exam: Exam, sheet: Sheet) -> SheetView:
    composer, texts = composer_for(here, exam), list(map(write_question, sheet.questions))
    return SheetView(
        composer.paper(exam.paper, sheet.code, sheet.student, texts),
        composer.rounding_rule(),
        tuple(map(composer.question, texts)),
        composer.formulas(texts),
    )


def solution_views(here: Site, exam: Exam, sheet: Sheet, result: SheetResult) -> list[SolutionView]:
    return composer_for(here, exam).solutions(sheet, *texts_of(sheet), result)
