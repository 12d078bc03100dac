"""An answer in the student's own words, which only a person can mark."""

from collections.abc import Collection, Sequence
from typing import Annotated

import msgspec

from quizgen.bank.text.page import Page
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import Value
from quizgen.kinds.boxes import Box
from quizgen.kinds.kind import Judgement, PartKind
from quizgen.kinds.lookup import Lookup
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key
from quizgen.model.slots import MAX_PROSE, Phrase, Slot
from quizgen.reading import Blank, Context
from quizgen.reading.characters import is_blank
from quizgen.support.errors import QuizgenError

_AWAITS_MARKING = Judgement("review", note="A written answer, for a person to mark.")
_TOO_LONG = Judgement("review", note=f"A written answer of over {MAX_PROSE:,} characters, kept whole.")


class _WrittenKeys(msgspec.Struct, frozen=True):
    lines: Annotated[int, msgspec.Meta(ge=1, le=100)] = 6


class WrittenKind(PartKind[str]):
    shared_keys = frozenset({"model_answer", "rubric"})
    own_keys = _WrittenKeys
    is_marked_by_hand = True
    guess_limits = None

    def complete(self, part: Part, given: Collection[str]) -> Part:
        return part

    def key(self, part: Part, page: Page, stream: Stream) -> Key:
        """Returns an empty key, as there is nothing to match. The model answer is filled in when shown."""
        return Key(Answer(""))

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        return None

    def slots(self, part: Part, key: Key) -> tuple[Slot, ...]:
        return (Slot("prose", lines=part.own.lines),)

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | str:
        return Blank() if is_blank(text.strip()) else text

    def accepts(self, reading: str, answer: Answer, part: Part) -> bool:
        return False

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return False

    def judge(self, reading: str, part: Part, key: Key) -> Judgement:
        return _TOO_LONG if len(reading) > MAX_PROSE else _AWAITS_MARKING

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        return "", "(written)"

    def lookup(self, part: Part, key: Key) -> Lookup:
        return Lookup("text", Judgement("review", note=Phrase("practice", "written_help")))

    def lms_boxes(self, part: Part, key: Key, scope: Scope) -> Sequence[Box]:
        return ()

    def accepted(self, written: str, part: Part, keys: Sequence[Key]) -> tuple[str, str | None]:
        raise QuizgenError("a person marks this part, so it has no key to add to. Give the marks by hand.")
