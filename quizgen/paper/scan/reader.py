"""Takes one page from its file to its reading. This is the work that is spread over processes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from quizgen.paper.geometry import PageId
from quizgen.paper.scan.images import load_page
from quizgen.paper.scan.pages import DamagedCodeError, read_page
from quizgen.paper.scan.readings import PageReading, PageSource, PrintedCode, PrintedLayouts
from quizgen.support.errors import Problem, QuizgenError


@dataclass(frozen=True, slots=True)
class Outcome:
    source: PageSource
    # A page that is already stored has only its id, and bare paper has nothing.
    result: PageReading | PageId | Problem | None
    digest: str = ""
    black_and_white: bool = False


@dataclass(frozen=True, slots=True)
class Reader:
    printed: PrintedLayouts
    stored: Mapping[str, PageId]  # by digest
    assigned: Mapping[PageSource, PrintedCode]

    def __call__(self, source: PageSource) -> Outcome:
        try:
            return self._read(source)
        except DamagedCodeError as error:
            option = f'--assign "{source.path}:{source.number}=CODE"'
            message = f"{error} Read the code at the foot of the page, and scan the file again with {option}."
        except QuizgenError as error:
            message = error.problem.message
        return Outcome(source, Problem(message, source.path.name, source.place))

    def _read(self, source: PageSource) -> Outcome:
        loaded = load_page(source)
        digest = hashlib.sha256(loaded.image.tobytes()).hexdigest()
        known, code = self.stored.get(digest), self.assigned.get(source)
        if known and code in (None, PrintedCode(known.sheet, known.page)):
            return Outcome(source, known, digest)
        return Outcome(source, read_page(loaded.image, self.printed, code), digest, loaded.black_and_white)
