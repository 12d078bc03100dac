"""Makes each sheet's documents: the paper, its solutions and a student's feedback."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.layouts import Layouts
from quizgen.documents.markup.typst_signs import typst_string
from quizgen.documents.script_pages import ScannedPage, page_views
from quizgen.documents.wording import load_wording
from quizgen.figures.figure import Image
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import QuestionText, SolutionText
from quizgen.model.exam import Exam, Paper
from quizgen.model.results import SheetResult
from quizgen.model.sheet import Sheet
from quizgen.support.errors import Problem
from quizgen.support.numbers import marks_number

if TYPE_CHECKING:
    from quizgen.documents.pdf import Typesetter

SHEETS_FOLDER = "sheets"
SOLUTIONS_FOLDER = "solutions"
FEEDBACK_FOLDER = "results/feedback"


@dataclass(frozen=True, slots=True)
class Printed:
    files: Mapping[str, bytes]  # by path in the exam folder
    notices: tuple[Problem, ...] = ()

    @staticmethod
    def together(batches: Iterable["Printed"]) -> "Printed":
        files: dict[str, bytes] = {}
        notices: dict[Problem, None] = {}
        for batch in batches:
            files |= batch.files
            notices |= dict.fromkeys(batch.notices)
        return Printed(files, tuple(notices))


class Draft(NamedTuple):
    """A document that is written, but not yet compiled."""

    format: str
    text: str
    pictures: Mapping[str, bytes]


class Printer:
    """Prints for one exam. Make one for each process, and use it from one thread."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.layouts = Layouts(exam.templates)
        self.wording = load_wording(self.layouts)
        self._words: dict[str, dict[str, dict[str, str]]] = {}

    def files(self, sheet: Sheet, formats: Collection[str]) -> Printed:
        """Prints the sheet and its solutions."""
        paths = (f"{SHEETS_FOLDER}/{sheet.code}", f"{SOLUTIONS_FOLDER}/{sheet.code}")
        return self._both(sheet, self.exam.paper, formats, paths)

    def paper(self, sheet: Sheet, formats: Collection[str]) -> Printed:
        """Prints the sheet alone."""
        questions = list(map(write_question, sheet.questions))
        drafts = (self._sheet(sheet, self.exam.paper, questions, self.composer(form)) for form in formats)
        return Printed.together(self.finish(d, f"{SHEETS_FOLDER}/{sheet.code}", who(sheet)) for d in drafts)

    def practice(self, sheet: Sheet, formats: Collection[str]) -> Printed:
        """Prints a sheet and its solutions, to go with a student's feedback."""
        title = self.wording["feedback"]["practice_title"].format(title=self.exam.paper.title)
        paper = replace(
            self.exam.paper,
            title=title,
            date="",
            time_allowed="",
            instructions="",
            practice=True,
            sections=(),
        )
        path = f"{FEEDBACK_FOLDER}/{sheet.code}"
        return self._both(sheet, paper, formats, (path, f"{path}-solutions"))

    def feedback(
        self,
        sheet: Sheet,
        result: SheetResult,
        formats: Collection[str],
        practice: bool,
        pages: Sequence[tuple[ScannedPage, bytes]] = (),
    ) -> Printed:
        """Prints a student's feedback. `pages` are their script, as JPEGs."""
        questions, solutions = texts_of(sheet)
        words = self.wording["feedback"]
        total = words["result"].format(
            total=marks_number(result.total or Fraction(0)), out_of=marks_number(result.out_of)
        )
        remarks = [words["provisional"].format(count=result.pending)] * bool(result.pending)
        remarks += [words["practice"]] * practice
        printed = []
        for form in formats:
            composer = self.composer(form)
            views = composer.solutions(sheet, questions, solutions, result)
            script = [
                (page, composer.add_picture("page.jpg", Image(data=jpeg, media_type="image/jpeg")))
                for page, jpeg in pages
                if composer.form.pictures != "beside"  # in a folder that the whole class shares
            ]
            draft = self.draft(
                "feedback",
                composer,
                paper=composer.paper(self.exam.paper, sheet.code, sheet.student, questions),
                solutions=views,
                script=page_views(script, views),
                total=composer.text(total),
                remarks=list(map(composer.text, remarks)),
            )
            printed.append(self.finish(draft, f"{FEEDBACK_FOLDER}/{sheet.code}", who(sheet)))
        return Printed.together(printed)

    def typst_sources(self, sheet: Sheet) -> list[dict[str, bytes]]:
        """Returns all that Typst is given for the sheet and for its solutions."""
        from quizgen.documents.pdf import for_reuse

        return [
            for_reuse(self._typst_files(draft))
            for draft in next(self._drafts(sheet, self.exam.paper, ["pdf"]))
        ]

    def _both(self, sheet: Sheet, paper: Paper, formats: Collection[str], paths: tuple[str, str]) -> Printed:
        return Printed.together(
            self.finish(draft, path, who(sheet))
            for pair in self._drafts(sheet, paper, formats)
            for draft, path in zip(pair, paths, strict=True)
        )

    def _drafts(self, sheet: Sheet, paper: Paper, formats: Collection[str]) -> Iterator[tuple[Draft, Draft]]:
        questions, solutions = texts_of(sheet)
        for form in formats:
            composer = self.composer(form)
            sheet_draft = self._sheet(sheet, paper, questions, composer)  # before it has met any solution
            heading = composer.paper(paper, sheet.code, sheet.student, questions)
            views = composer.solutions(sheet, questions, solutions, None)
            yield sheet_draft, self.draft("solutions", composer, paper=heading, solutions=views)

    def _sheet(
        self, sheet: Sheet, paper: Paper, questions: Sequence[QuestionText], composer: Composer
    ) -> Draft:
        return self.draft(
            "sheet",
            composer,
            paper=composer.paper(paper, sheet.code, sheet.student, questions),
            questions=list(map(composer.question, questions)),
            formulas=composer.formulas(questions),
        )

    def composer(self, form: str) -> Composer:
        return Composer(self.exam, FORMATS[form], self.layouts, self.wording)

    def draft(self, document: str, composer: Composer, **variables: object) -> Draft:
        form = composer.form.suffix
        if form not in self._words:
            self._words[form] = {
                table: {key: composer.text(text) for key, text in texts.items()}
                for table, texts in self.wording.items()
            }
        text = self.layouts.render(
            composer.form.template.format(document),
            words=self._words[form],
            large_print=self.exam.paper.large_print,
            size=self.exam.paper.size,
            **variables,
        )
        return Draft(form, text, dict(composer.pictures))

    def finish(self, draft: Draft, stem: str, whose: str) -> Printed:
        """Returns the document's file, at `stem` plus its suffix, and any pictures that go beside it."""
        path = f"{stem}.{draft.format}"
        if draft.format == "pdf":
            typeset = self.typesetter.pdf(self._typst_files(draft))
            return Printed({path: typeset.pdf}, typeset.notices(whose))
        folder = stem.rpartition("/")[0]
        pictures = {f"{folder}/{address}": content for address, content in draft.pictures.items()}
        return Printed({**pictures, path: draft.text.encode()})

    @cached_property
    def typesetter(self) -> "Typesetter":
        from quizgen.documents.pdf import Typesetter

        return Typesetter(self.exam.fonts)

    def _typst_files(self, draft: Draft) -> dict[str, bytes]:
        pictures = {address.lstrip("/"): content for address, content in draft.pictures.items()}
        return {**self._typst_library, **pictures, "main.typ": draft.text.encode()}

    @cached_property
    def _typst_library(self) -> dict[str, bytes]:
        settings = self.layouts.render(
            "typst/settings.typ",
            size=self.exam.paper.size,
            large_print=self.exam.paper.large_print,
            language=self.wording["paper"]["language"],
            page_wording=typst_string(self.wording["paper"]["page"]),
        )
        # A teacher's further files, such as a crest, are there for their templates to use.
        own = [name.removeprefix("typst/") for name in self.layouts.own if name.startswith("typst/")]
        library = {name: self.layouts.source(f"typst/{name}") for name in ("markup.typ", "style.typ", *own)}
        return {name: text.encode() for name, text in (library | {"settings.typ": settings}).items()}


def who(sheet: Sheet) -> str:
    """Names a sheet in a message."""
    if sheet.student is None:
        return f"sheet {sheet.code}"
    return f"{sheet.student.name} (student {sheet.student.id}, sheet {sheet.code})".lstrip()


def texts_of(sheet: Sheet) -> tuple[list[QuestionText], list[SolutionText]]:
    return list(map(write_question, sheet.questions)), list(map(write_solution, sheet.questions))
