"""Quotes a question in the report. Its words hold drawn numbers, so they come from one student's sheet."""

from collections.abc import Callable
from functools import cache

from markupsafe import Markup

from quizgen.documents.layouts import Layouts
from quizgen.documents.markup import to_html
from quizgen.documents.pictures import data_address, media_type, picture_bytes
from quizgen.generation.texts import KeyText, Pictures
from quizgen.generation.writing import write_question, write_solution
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.reporting.statistics.parts import Place


class Excerpts:
    def __init__(self, find_sheet: Callable[[str], Sheet], layouts: Layouts) -> None:
        self._find_sheet = cache(find_sheet)
        self._layouts = layouts

    def ask(self, place: Place) -> Markup:
        question = write_question(self._question(place))
        ask = next(part.ask for part in question.parts if part.label == place.label)
        return self._html(ask, question.pictures)

    def feedback(self, place: Place, mistake: str) -> Markup:
        key, pictures = self._solution(place)
        return self._html(next((one.feedback for one in key.mistakes if one.name == mistake), ""), pictures)

    def key(self, place: Place) -> str:
        return self._solution(place)[0].plain

    def _solution(self, place: Place) -> tuple[KeyText, Pictures]:
        solution = write_solution(self._question(place))
        return next(key for key in solution.keys if key.label == place.label), solution.pictures

    def _question(self, place: Place) -> SheetQuestion:
        questions = self._find_sheet(place.sheet).questions
        return next(one for one in questions for label, _, _ in one.parts() if label == place.label)

    def _html(self, markdown: str, pictures: Pictures) -> Markup:
        def address(name: str) -> str:
            if name not in pictures:
                return "data:,"  # shows the alt text, and fetches nothing
            return data_address(picture_bytes(pictures[name], self._layouts), media_type(pictures[name]))

        return to_html(markdown, address)
