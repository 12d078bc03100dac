"""Builds questions and solutions as HTML, worded like the printed ones. Call these by `on_engine_thread`."""

from dataclasses import dataclass, replace

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.pictures import data_address
from quizgen.documents.printer import texts_of
from quizgen.documents.views import PaperView, QuestionView, SolutionView
from quizgen.generation.render import write_question
from quizgen.model.exam import Exam
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.store.database import Store
from quizgen.web.site import Site


@dataclass(frozen=True, slots=True)
class SheetView:
    """A sheet's questions as a student sees them. It holds no key."""

    paper: PaperView
    rounding: str
    questions: tuple[QuestionView, ...]
    formulas: tuple[str, ...]


def composer_for(site: Site, exam: Exam) -> Composer:
    return Composer(exam, FORMATS["html"], site.layouts, site.words)


def sheet_view(site: Site, exam: Exam, sheet: Sheet) -> SheetView:
    composer, texts = composer_for(site, exam), list(map(write_question, sheet.questions))
    paper = replace(exam.paper, time_allowed="")  # online, the desk sets the time
    return SheetView(
        composer.paper(paper, sheet.code, sheet.student, texts),
        composer.rounding_rule(texts),
        tuple(map(composer.question, texts)),
        composer.formulas(texts),
    )


def solution_views(site: Site, exam: Exam, sheet: Sheet, result: SheetResult) -> list[SolutionView]:
    return composer_for(site, exam).solutions(sheet, *texts_of(sheet), result)


def inline_answer(store: Store, code: str, label: str) -> str:
    """Returns an answer on a script as a `data:` URL, so that no page shows a key before the answer."""
    from quizgen.paper.scripts.pictures import answer_picture  # which loads the image libraries

    picture = answer_picture(store, code, label)
    return data_address(picture, "image/png") if picture else ""
