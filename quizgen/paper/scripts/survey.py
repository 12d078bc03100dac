"""Works out a script's places from the notes that script.typ leaves in the typeset PDF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import msgspec
import pypdfium2

from quizgen.kinds import KINDS
from quizgen.model.sheet import OPTION_LETTERS, Sheet
from quizgen.model.slots import Slot
from quizgen.paper.geometry import Box
from quizgen.paper.scripts.places import ANY_QUESTION, FOOT, TICKS, Place, PlaceKind, grown
from quizgen.support.errors import QuizgenError

_MM_PER_POINT = 25.4 / 72
_EDGE = 7.0  # a scan may show the desk, or nothing, nearer than this to the paper's edge

_Spot = tuple[int, float]  # a page, and a distance down it


class _Note(msgspec.Struct, array_like=True):
    page: int
    x: float
    y: float
    says: list[str | int]


@dataclass(frozen=True, slots=True)
class Survey:
    size: tuple[float, float]
    pages: int
    places: tuple[Place, ...]


def survey(pdf: bytes, sheet: Sheet, size: tuple[float, float], text_size: float) -> Survey:
    """Refuses a script whose templates leave a part with nowhere to answer. `text_size` is in points."""
    with pypdfium2.PdfDocument(pdf) as document:
        pages, keywords = len(document), document.get_metadata_value("Keywords")
        sizes = [document.get_page_size(number) for number in range(pages)]
    if any(abs(a * _MM_PER_POINT - b) > 0.5 for found in sizes for a, b in zip(found, size, strict=True)):
        raise _unfit("a page is not of the exam's paper size")
    if not keywords.startswith("["):
        raise _unfit("they set the document's keywords")
    notes = msgspec.json.decode(keywords, type=list[_Note])
    slots = {label: KINDS[part.kind].slots(part, key) for label, part, key in sheet.parts()}
    em = text_size * _MM_PER_POINT
    boxes = list(_boxes(notes, slots, size[0], em))
    _check(boxes, sheet, slots, size)
    return Survey(size, pages, (*boxes, *_strips(notes, boxes, size, pages, em)))


def _boxes(
    notes: Sequence[_Note], slots: dict[str, tuple[Slot, ...]], width: float, em: float
) -> Iterator[Place]:
    question, label = ANY_QUESTION, ""
    for note, following in pairwise([*notes, notes[-1]] if notes else []):
        box = Box(min(note.x, following.x), note.y, abs(following.x - note.x), following.y - note.y)
        match note.says:
            case ["question", int(number)]:
                question, label = number, ""
            case ["extra" | "end"]:
                question, label = ANY_QUESTION, ""
            case ["part", str(name)]:
                label = name
            case ["name"]:
                yield Place("name", note.page, grown(replace(box, x=0, width=width), 0, 2.2 * em))
            case ["box"] if label:
                yield Place("box", note.page, box, question, label)
            case ["tick", str(symbol)]:
                kind: PlaceKind = "choice" if label and not slots[label][0].several else "multiple"
                yield Place(kind, note.page, box, question, label, symbol)


def _check(
    boxes: Sequence[Place], sheet: Sheet, slots: dict[str, tuple[Slot, ...]], size: tuple[float, float]
) -> None:
    for label, _, key in sheet.parts():
        own = [place for place in boxes if place.label == label]
        letters = [place.symbol for place in own if place.kind in TICKS]
        if slots[label][0].type == "options" and letters != list(OPTION_LETTERS[: len(key.options)]):
            raise _unfit(f"the options of {label} do not each show their letter once, after the part's words")
        if not own:
            raise _unfit(f"{label} has no empty `rect` to answer in, after its words")
        if not all(place.question for place in own):
            raise _unfit(f"{label} has no question's heading before it")
        for box in (place.box for place in own):
            is_across = box.x >= _EDGE and box.x + box.width <= size[0] - _EDGE
            if not (is_across and box.y >= _EDGE and box.y + box.height <= size[1] - FOOT + 1.5):
                raise _unfit(f"a box of {label} runs into the edge of the page, or the code at its foot")


def _unfit(reason: str) -> QuizgenError:
    return QuizgenError(
        f"These templates cannot make a script that can be scanned: {reason}. Start from the built-in "
        "templates/typst/ files, or print with `--format print` and `--format answer-sheets`."
    )


def _strips(
    notes: Sequence[_Note], boxes: Sequence[Place], size: tuple[float, float], pages: int, em: float
) -> Iterator[Place]:
    """Yields the strips of each question and part. Each runs on to where the next begins."""

    def strips(kind: PlaceKind, start: _Spot, end: _Spot, question: int, label: str = "") -> Iterator[Place]:
        for page in range(start[0], end[0] + 1):
            top = max(start[1], _EDGE) if page == start[0] else _EDGE
            bottom = min(end[1], size[1] - FOOT) if page == end[0] else size[1] - FOOT
            if bottom - top > (0 if page == start[0] else 20):  # not just the margin above the next
                yield Place(kind, page, Box(_EDGE, top, size[0] - 2 * _EDGE, bottom - top), question, label)

    def top_of(note: _Note) -> _Spot:
        return (note.page, 0) if note.says[0] == "end" else (note.page, note.y - 1.7 * em)

    heads = [note for note in notes if note.says[0] in ("question", "extra", "end")]
    ends = [*map(top_of, heads[1:]), (pages, size[1])]
    tops = {str(note.says[1]): top_of(note) for note in notes if note.says[0] == "part"}
    for head, end in zip(heads, ends, strict=True):
        if head.says[0] == "end":
            continue
        number = int(head.says[1]) if head.says[0] == "question" else ANY_QUESTION
        yield from strips("question", top_of(head), end, number)
        if own := [place for place in boxes if place.question == number and place.label]:
            foot = max((place.page, place.box.y + place.box.height + 1) for place in own)
            labels = list(dict.fromkeys(place.label for place in own))
            for label, bottom in zip(labels, [*(tops[x] for x in labels[1:]), foot], strict=True):
                yield from strips("part", tops[label], bottom, number, label)
            yield from strips("working", foot, end, number)
