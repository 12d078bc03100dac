"""Stores the answers and marks that are typed in from one paper script."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from quizgen.classfiles.matching import FROM_MOODLE
from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.results import SheetResult
from quizgen.model.submission import ON_PAPER, Response, Submission
from quizgen.reviewing.hand_marking import Markable, answers_on, one_answer, save_mark
from quizgen.store.database import Store
from quizgen.store.import_effects import finish_import
from quizgen.store.imports import begin_import
from quizgen.store.marks import mark_stored
from quizgen.store.moodle import attempt_codes
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_submissions
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import marks_number

_SOURCE = "typed at the desk"
_NONE = "-"  # as an answer, a blank; as items, none earned


class RefusedPartError(QuizgenError):
    """Its place is the label of the part."""


@dataclass(frozen=True, slots=True)
class Boxes:
    """What the page holds for one part."""

    version: str
    answer: str = ""
    items: str = ""  # their numbers, counted from 1
    mark: str = ""
    comment: str = ""

    @property
    def texts(self) -> tuple[str, ...]:
        return self.answer, self.items, self.mark, self.comment

    @property
    def is_edited(self) -> bool:
        return self.version != self.stamped(self.version.partition(":")[0]).version

    def stamped(self, version: str) -> "Boxes":
        """Adds a checksum of the texts to the version, by which boxes that were left alone are known."""
        return replace(self, version=f"{version}:{crc32(repr(self.texts).encode())}")


def script_boxes(store: Store, code: str) -> dict[str, Boxes]:
    """Returns what is stored for each part, by label."""
    sheet = one_sheet(store, code)
    marked = mark_stored(store, sheet)
    pairs = zip(sheet.parts(), answers_on(store, marked, marked.parts), strict=True)
    return {label: _boxes(part, answer).stamped(answer.version) for (label, part, _), answer in pairs}


def _boxes(part: Part, answer: Markable) -> Boxes:
    is_written = KINDS[part.kind].is_marked_by_hand
    boxes = Boxes(answer.version, "" if is_written else " ".join(answer.response.text.split()))
    if not (mark := answer.result.hand_mark):
        return boxes
    numbers = [str(n) for n, item in enumerate(part.rubric, 1) if item.name in (mark.rubric or ())]
    items = "" if mark.rubric is None else " ".join(numbers) or _NONE
    direct = "" if mark.marks is None else str(marks_number(mark.marks))
    return replace(boxes, items=items, mark=direct, comment=" ".join(mark.comment.split()))


def store_script(store: Store, code: str, typed: Mapping[str, Boxes]) -> SheetResult:
    """Stores every box that was changed, or else nothing. The answers are an import, which can be undone."""
    with store.transaction():
        sheet, held = one_sheet(store, code), script_boxes(store, code)
        parts = {label: part for label, part, _ in sheet.parts()}
        changed = {x: typed[x] for x in held if typed[x].is_edited and typed[x].texts != held[x].texts}
        for label, boxes in changed.items():
            if boxes.version != held[label].version:
                message = "its answer or mark has changed since this page was opened. Open the script afresh."
                raise RefusedPartError(message, place=label)
        responses = [Response(x, y.answer or _NONE) for x, y in changed.items() if y.answer != held[x].answer]
        if responses and code in attempt_codes(store):
            raise RefusedPartError(f"this is a Moodle attempt. {FROM_MOODLE}", place=responses[0].label)
        if changed and code not in attempt_codes(store):
            responses += [
                Response(label, "", ON_PAPER)
                for label, part in parts.items()
                if KINDS[part.kind].is_marked_by_hand and one_answer(store, code, label).response.is_blank
            ]
        _store_answers(store, code, responses)
        for label, boxes in changed.items():
            # A mark that the typist left beside a corrected answer is given again, for that answer.
            if any(boxes.texts[1:] + held[label].texts[1:]):
                try:
                    _store_mark(store, one_answer(store, code, label), parts[label], boxes, held[label])
                except QuizgenError as error:
                    raise RefusedPartError(error.problem.message, place=label) from None
        return mark_stored(store, sheet)


def _store_answers(store: Store, code: str, responses: Sequence[Response]) -> None:
    if responses:
        name = f"script {code}, {_SOURCE}"
        number = begin_import(store, name)
        add_submissions(store, [Submission(code, "file", name, "", tuple(responses))], number)
        finish_import(store, number, name, 0)


def _store_mark(store: Store, answer: Markable, part: Part, boxes: Boxes, held: Boxes) -> None:
    """A box that was left alone keeps what it stood for, such as a third of a mark or a line break."""
    before = answer.result.hand_mark
    save_mark(
        store,
        answer.sheet,
        answer.label,
        answer.version,
        rubric=_item_names(part, boxes.items),
        marks=before.marks if before and boxes.mark == held.mark else boxes.mark or None,
        comment=before.comment if before and boxes.comment == held.comment else boxes.comment,
    )


def _item_names(part: Part, typed: str) -> list[str] | None:
    """Reads "1 3", or "13" if the rubric has under ten items."""
    if typed in ("", _NONE, "0"):
        return [] if typed else None
    names = {str(number): item.name for number, item in enumerate(part.rubric, 1)}
    numbers = re.findall(r"[^\s,+]" if len(names) < 10 else r"[^\s,+]+", typed)
    if not numbers or not names.keys() >= set(numbers):
        raise QuizgenError(f"type the numbers of the items earned, from 1 to {len(names)}, or 0 for none.")
    return [names[number] for number in numbers]
