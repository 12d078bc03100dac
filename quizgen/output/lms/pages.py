"""One variant's texts as the HTML that an LMS shows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from quizgen.bank.exam import Exam
from quizgen.bank.question import Part
from quizgen.figures.figure import Figure, Image
from quizgen.formula.printing import plain
from quizgen.generation.texts import PartText
from quizgen.generation.writing import write_question, write_solution
from quizgen.marking.sheet import Key, SheetQuestion
from quizgen.output.documents.composer import Composer
from quizgen.output.documents.formats import Format
from quizgen.output.documents.hints import part_hint
from quizgen.output.documents.views import KeyView
from quizgen.output.layouts import Layouts
from quizgen.output.lms.boxes import Box, NumberBox, boxes_for
from quizgen.output.markup.html import HtmlWriter
from quizgen.output.wording import Wording, load_wording

# Takes a picture and its name into a package, and gives its address there.
AddPicture = Callable[[str, Figure | Image], str]

_PICTURE = re.compile(r'<img src="[^"]*" alt="([^"]*)"[^>]*>')


@dataclass(frozen=True, slots=True)
class PartPage:
    letter: str
    part: Part
    key: Key
    text: PartText
    view: KeyView
    boxes: Sequence[Box]  # none for a choice
    feedback: Mapping[str, str]  # by mistake


@dataclass(frozen=True, slots=True)
class VariantPage:
    code: str
    body: str
    parts: tuple[PartPage, ...]
    formulas: tuple[str, ...]
    working: str


class _PackageComposer(Composer):
    def __init__(self, exam: Exam, form: Format, layouts: Layouts, wording: Wording, add: AddPicture) -> None:
        super().__init__(exam, form, layouts, wording)
        self._add = add

    def add_picture(self, name: str, picture: Figure | Image) -> str:
        return self._add(name, picture)

    def page(self, code: str, placed: SheetQuestion) -> VariantPage:
        question, solution = write_question(placed), write_solution(placed)
        view = self.solution(question, solution, placed.variant.keys, {})
        parts = tuple(
            PartPage(
                label[-1],
                part,
                key,
                text,
                shown,
                () if key.options else boxes_for(part, key, placed.variant),
                {mistake.name: self.inline(mistake.feedback) for mistake in worked.mistakes},
            )
            for (label, part, key), text, worked, shown in zip(
                placed.parts(), question.parts, solution.keys, view.keys, strict=True
            )
        )
        return VariantPage(code, view.question.body, parts, self.formulas([question]), view.working)


class Pages:
    def __init__(self, exam: Exam, writer: HtmlWriter, add_picture: AddPicture) -> None:
        self.layouts = Layouts(exam.templates)
        self.wording = load_wording(self.layouts)
        self.words = self.wording["lms"]
        self._exam, self._add_picture = exam, add_picture
        self._form = Format("html", "", writer, "beside", Markup)

    def page(self, code: str, placed: SheetQuestion) -> VariantPage:
        composer = _PackageComposer(self._exam, self._form, self.layouts, self.wording, self._add_picture)
        return composer.page(code, placed)

    def render(self, template: str, **variables: object) -> str:
        return self.layouts.render(f"lms/{template}", words=self.wording, **variables).strip()

    def hint(self, page: PartPage) -> str:
        """How to fill in one of a part's boxes."""
        part, box = page.part, next(iter(page.boxes), None)
        if part.kind == "list" and not isinstance(box, NumberBox):
            hint = self.words["whole_list"]
        elif part.kind in ("number", "list", "formula"):
            tolerance = box.tolerance if isinstance(box, NumberBox) else part.tolerance
            is_exact = tolerance.absolute == 0 and not tolerance.relative
            asked = replace(page.text, kind="count" if is_exact else "number", tolerance=tolerance)
            hint = part_hint(asked, None, self.wording)
        else:
            hint = part_hint(page.text, None, self.wording)
        sentences = (
            self.words["increasing"] if len(page.boxes) > 1 and not part.ordered else "",
            hint,
            self.words["undefined"] if part.allow_undefined else "",
        )
        return " ".join(filter(None, sentences))

    def where(self, box: Box) -> str:
        """The values at which a formula is asked for."""
        values = box.where if isinstance(box, NumberBox) else ()
        return self.words["value"].format(values=", ".join(f"{name} = {plain(x)}" for name, x in values))


def without_pictures(html: str) -> str:
    """For a place that cannot hold a file. The picture's description stands in for it."""
    return _PICTURE.sub(r"[\1]", html)


def has_picture_options(page: PartPage) -> bool:
    return any(_PICTURE.search(option.text) for option in page.view.options)
