"""One variant's texts as the HTML that an LMS shows."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from quizgen.documents.composer import Composer
from quizgen.documents.drawn import slot_label
from quizgen.documents.formats import Format
from quizgen.documents.hints import rounding_hint, say
from quizgen.documents.layouts import Layouts
from quizgen.documents.markup.html import HtmlWriter
from quizgen.documents.views import KeyView
from quizgen.documents.wording import Wording, load_wording
from quizgen.figures.figure import Figure, Image
from quizgen.generation.render import write_question, write_solution
from quizgen.generation.texts import PartText
from quizgen.kinds import KINDS
from quizgen.kinds.boxes import Box, LmsForm, NumberBox
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.sheet import Key, SheetQuestion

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
    form: LmsForm
    boxes: Sequence[Box]  # none for a choice
    feedback: Mapping[str, str]  # by mistake


@dataclass(frozen=True, slots=True)
class VariantPage:
    code: str
    body: str
    parts: tuple[PartPage, ...]
    formulas: tuple[str, ...]
    working: str
    rounding: str  # the rule that a sheet would state, if any part is rounded


class _PackageComposer(Composer):
    def __init__(self, exam: Exam, form: Format, layouts: Layouts, wording: Wording, add: AddPicture) -> None:
        super().__init__(exam, form, layouts, wording)
        self._add = add

    def add_picture(self, name: str, picture: Figure | Image) -> str:
        return self._add(name, picture)

    def page(self, code: str, placed: SheetQuestion) -> VariantPage:
        question, solution = write_question(placed), write_solution(placed)
        view = self.solution(question, solution, placed.variant.keys, {})
        scope = placed.variant.question.scope(placed.variant.values)
        parts = tuple(
            PartPage(
                label[-1],
                part,
                key,
                text,
                shown,
                KINDS[part.kind].lms_form(part, key),
                KINDS[part.kind].lms_boxes(part, key, scope),
                {mistake.name: self.inline(mistake.feedback) for mistake in worked.mistakes},
            )
            for (label, part, key), text, worked, shown in zip(
                placed.parts(), question.parts, solution.keys, view.keys, strict=True
            )
        )
        rounding = self.rounding_rule([question]) if any(x.tolerance for x in question.parts) else ""
        return VariantPage(code, view.question.body, parts, self.formulas([question]), view.working, rounding)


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
        """Returns how to fill in one of a part's boxes."""
        part, box = page.part, next(iter(page.boxes), None)
        sentences = [say(page.form.hint, self.wording)]
        if page.form.is_rounded:
            tolerance = box.tolerance if isinstance(box, NumberBox) else part.tolerance
            is_exact = tolerance.absolute == 0 and not tolerance.relative
            sentences.append(
                self.wording["hint"]["count"] if is_exact else rounding_hint(tolerance, self.wording)
            )
        if part.allow_undefined:
            sentences.append(self.words["undefined"])
        return " ".join(filter(None, sentences))

    def label(self, page: PartPage, position: int) -> str:
        """Returns what to give in one of a part's boxes, if the part's own words do not say."""
        box = page.boxes[position] if page.boxes else None
        ask = box.ask if isinstance(box, NumberBox) else None
        return say([ask], self.wording) or slot_label(page.form.slots[position])


def without_pictures(html: str) -> str:
    """Replaces each picture with its description, for a place that cannot hold a file."""
    return _PICTURE.sub(r"[\1]", html)


def has_picture_options(page: PartPage) -> bool:
    return any(_PICTURE.search(option.text) for option in page.view.options)
