"""An exam as a QTI 1.2 package for Canvas.

A Canvas question has one answer, and nothing ties the draws of two groups together. So each part is a group,
and each of its questions stands alone: it restates the whole problem with its own numbers.
"""

import hashlib
import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from pathlib import PurePosixPath

from quizgen.documents.markup.html import HtmlWriter
from quizgen.documents.markup.latex import portable
from quizgen.documents.markup.writer import replace_controls
from quizgen.documents.pictures import media_type, png_bytes
from quizgen.figures.figure import Figure, Image
from quizgen.kinds.boxes import Box, NumberBox
from quizgen.kinds.choice import wrong_tick_cost
from quizgen.lms.bands import bands, decimal_text, places_needed
from quizgen.lms.caveats import Caveats
from quizgen.lms.pages import Pages, PartPage, VariantPage
from quizgen.lms.pools import Pool, QuestionVariants, share_out
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.support.errors import Problem
from quizgen.support.numbers import round_half_away

_FILES = "%24IMS-CC-FILEBASE%24/"
_PLACES = 4  # Canvas's answer box rounds to these
_LONGEST_COMMENT = 16_384
_ZIP_TIME = (2000, 1, 1, 0, 0, 0)  # the same exam gives the same bytes


class _CanvasHtml(HtmlWriter):
    def maths(self, latex: str, display: bool) -> str:
        r"""Returns maths as Canvas needs it. Canvas does not start MathJax for \[ \]."""
        written = super().maths(latex, display)  # refuses what cannot be printed
        return rf"\(\displaystyle {escape(portable(latex), quote=False)}\)" if display else written


_WRITER = _CanvasHtml("tex")


@dataclass(frozen=True, slots=True)
class _Option:
    ident: int
    html: str
    correct: bool
    feedback: str


@dataclass(frozen=True, slots=True)
class _Item:
    """Any but an essay has options, texts or ranges. Canvas takes every text and range as right."""

    ident: str
    title: str
    kind: str
    html: str
    solution: str
    options: tuple[_Option, ...] = ()
    texts: tuple[str, ...] = ()
    ranges: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class _Group:
    title: str
    points: str
    items: tuple[_Item, ...]


def canvas_zip(
    exam: Exam, pools: Sequence[Pool], done: Callable[[], object]
) -> tuple[bytes, tuple[Problem, ...]]:
    """Returns the package, and what the teacher must know of it. `done` is called after each variant."""
    # Canvas overwrites a quiz that has the same identifier, so different exams must differ in it.
    codes = (code for pool in pools for drawn in pool.usual for code in drawn.variants)
    ident = f"quizgen_{hashlib.sha256(' '.join(codes).encode()).hexdigest()[:16]}"
    writer = _QtiWriter(exam, ident, done)
    groups = [group for pool in pools for group in writer.groups(pool)]
    quiz = {
        "ident": ident,
        "title": " ".join(replace_controls(exam.paper.title).split()) or "Exam",
        "points": _points(sum((Fraction(group.points) for group in groups), Fraction(0))),
    }
    description = writer.pages.render("canvas-description.html")
    questions = writer.pages.render("canvas-quiz.xml", **quiz, groups=groups)
    # Canvas is not given every text that was filled in, such as a solution that is too long.
    shown = set(re.findall(rf"{ident}_figures/[\w.-]+\.png", questions))
    pictures = {path: png for path, png in writer.pictures.items() if path in shown}
    files: dict[str, bytes | str] = {
        "imsmanifest.xml": writer.pages.render("canvas-manifest.xml", **quiz, pictures=pictures),
        f"{ident}/{ident}.xml": questions,
        f"{ident}/assessment_meta.xml": writer.pages.render(
            "canvas-meta.xml", **quiz, description=description
        ),
        **pictures,
    }
    advice = "The figures include the solutions'. After the import, hide their folder in Files from students."
    return _zipped(files), (*writer.caveats.notices(), *([Problem(advice)] if pictures else []))


def _zipped(files: Mapping[str, bytes | str]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, _ZIP_TIME)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _points(marks: Fraction) -> str:
    return decimal_text(round_half_away(marks, _PLACES))


class _QtiWriter:
    def __init__(self, exam: Exam, folder: str, done: Callable[[], object]) -> None:
        self.pages = Pages(exam, _WRITER, self._add_picture)
        self.caveats = Caveats("Canvas")
        self.pictures: dict[str, bytes] = {}
        self._widths: dict[str, int] = {}
        self._folder, self._done = f"{folder}_figures", done

    def _add_picture(self, name: str, picture: Figure | Image) -> str:
        path = f"{self._folder}/{PurePosixPath(name).stem}.png"
        if path not in self.pictures:
            self.pictures[path] = png = png_bytes(picture, self.pages.layouts)
            (pixels,) = struct.unpack_from(">I", png, 16)
            self._widths[_FILES + path] = pixels if media_type(picture) == "image/png" else pixels // 2
        return _FILES + path

    def _sized(self, html: str) -> str:
        """Gives pictures a width. Without a width, a drawing would be shown at twice its size."""
        return re.sub(
            r'<img src="([^"]*)"', lambda img: f'{img[0]} width="{self._widths[img[1]]}"', str(html)
        )

    def groups(self, pool: Pool) -> Iterator[_Group]:
        self.caveats.note_pool(pool)
        slots, spare = share_out(self._parts(pool.usual), self._parts(pool.others), lambda x: x[1].marks)
        for drawn, part in spare:
            self.caveats.add("spare_part", drawn.question, part)
        pages = {drawn: list(self._pages(drawn)) for drawn in (*pool.usual, *pool.others)}
        for slot in slots:
            for drawn, _ in slot.choices if len(slot.choices) > 1 else ():
                self.caveats.add("pooled_parts", drawn.question)
            title = ", ".join(f"{drawn.question.id}.{part.name}" for drawn, part in slot.choices)
            items = (x for drawn, part in slot.choices for x in self._items(drawn, part, pages[drawn]))
            yield _Group(title[:200], _points(slot.marks), tuple(items))

    def _parts(self, questions: Iterable[QuestionVariants]) -> Iterator[tuple[QuestionVariants, Part]]:
        for drawn in questions:
            for part in drawn.question.parts:
                if part.marks:
                    yield drawn, part
                else:
                    self.caveats.add("worthless", drawn.question, part)

    def _pages(self, drawn: QuestionVariants) -> Iterator[VariantPage]:
        for code, placed in drawn.variants.items():
            yield self.pages.page(code, placed)
            self._done()

    def _items(self, drawn: QuestionVariants, part: Part, pages: Sequence[VariantPage]) -> Iterator[_Item]:
        at = [sibling.name for sibling in drawn.question.parts].index(part.name)
        asked: list[tuple[VariantPage, int, Box | None]] = [
            (page, position, box)
            for page in pages
            for position, box in enumerate(page.parts[at].boxes or [None])
        ]
        # A wrong list can have some right numbers. Those are not asked for, unless there are no others.
        fewest = min(len(box.clashes) if box else 0 for _, _, box in asked)
        if len(asked) > len(pages):
            asked = [candidate for candidate in asked if candidate[2] and len(candidate[2].clashes) == fewest]
        if len({page.code for page, _, _ in asked}) < len(pages):
            self.caveats.add("list_unclear", drawn.question, part)
        numbers = [box for _, _, box in asked if isinstance(box, NumberBox)]
        # One power for all variants, so that it says little about any one key.
        power = max([0, *(places_needed(box.tolerance, box.key) - _PLACES for box in numbers)])
        for page, position, box in asked:
            self._note(drawn, page.parts[at], box, power)
            yield self._item(drawn, page, at, position, power)

    def _note(self, drawn: QuestionVariants, page: PartPage, box: Box | None, power: int) -> None:
        self.caveats.note_part(drawn.question, page.part, page.form, page.boxes, "alone")
        right = sum(option.correct for option in page.key.options)
        kinds = {
            "list_sampled": len(page.boxes) > 1,
            "scaled": power > 0,
            "clash": bool(box and box.clashes),
            "credit": any(mistake.credit for mistake in page.part.mistakes),
            "multiple": page.form.slots[0].several and not _ticks_agree(page, right),
        }
        for kind, applies in kinds.items():
            if applies:
                self.caveats.add(kind, drawn.question, page.part)

    def _item(
        self, drawn: QuestionVariants, variant: VariantPage, at: int, position: int, power: int
    ) -> _Item:
        page = variant.parts[at]
        box = page.boxes[position] if page.boxes else None
        scaled = self.pages.words["scaled"].format(factor=f"{10**power:,}")
        html = self.pages.render(
            "canvas-question.html",
            page=variant,
            earlier=variant.parts[:at],
            part=page,
            which=f"{self._which(page, position)} {scaled if power else ''}".strip(),
            hint=" ".join(self._hints(page, position)),
        )
        solution = self.pages.render("solution.html", parts=[page], working=variant.working)
        if len(solution) > _LONGEST_COMMENT:
            self.caveats.add("long", drawn.question)
            solution = self.pages.render("solution.html", parts=[page], working="")
        ident = f"{variant.code}_{page.letter}{position + 1}".replace("-", "_")
        title = f"{drawn.question.id}.{page.part.name} {variant.code}"
        texts = self._sized(html), self._sized(solution)
        if isinstance(box, NumberBox):
            return _Item(ident, title, "numerical_question", *texts, ranges=_ranges(box, power))
        if box:
            return _Item(
                ident, title, "short_answer_question", *texts, texts=tuple(map(replace_controls, box.right))
            )
        if not page.key.options:
            self.caveats.add("essay_notes", drawn.question, page.part)
            return _Item(ident, title, "essay_question", *texts)
        options = tuple(
            _Option(number, self._sized(f"({x.letter}) {x.text}"), x.correct, self._sized(x.why))
            for number, x in enumerate(page.view.options, 1001)
        )
        kind = "multiple_answers_question" if page.form.slots[0].several else "multiple_choice_question"
        return _Item(ident, title, kind, *texts, options=options)

    def _which(self, page: PartPage, position: int) -> str:
        """Returns what to give in place of a whole list or a formula."""
        words, width = self.pages.words, page.key.answer.width
        if page.form.slots[position].headings:
            return words["one_cell"].format(cell=self.pages.label(page, position))
        if (label := self.pages.label(page, position)) or len(page.boxes) <= 1:
            return label
        if width == 1:
            return words["one_number"].format(position=position + 1)
        point, coordinate = divmod(position, width)
        key = "one_coordinate" if len(page.boxes) == width else "one_point"
        return words[key].format(position=coordinate + 1, point=point + 1)

    def _hints(self, page: PartPage, position: int) -> Iterator[str]:
        if page.form.slots[0].several:  # Canvas has a rule of its own
            yield f"{self.pages.wording['hint']['multiple']} {self.pages.words['canvas_multiple']}"
        else:
            yield self.pages.hint(page)
        if page.form.slots[position].type == "number":
            yield self.pages.words["canvas_numbers"]


def _ranges(box: NumberBox, power: int) -> tuple[tuple[str, str], ...]:
    places = _PLACES + power
    # The answer box would round a mistake that lies just outside a range into it.
    barred = [round_half_away(value, places) for value in box.mistakes.values()]
    found = bands(box.tolerance, box.key, places, barred)
    return tuple((decimal_text(low * 10**power), decimal_text(high * 10**power)) for low, high in found)


def _ticks_agree(page: PartPage, right: int) -> bool:
    """Returns whether Canvas's rule, that a wrong tick cancels a right one, gives quizgen's marks."""
    return right * wrong_tick_cost(page.part, page.key) == 1 and len(page.key.options) >= 2 * right
