"""The shapes of the JSON in the tables `marks` and `earlier_marks`. The rules of records.py hold here too."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import starmap
from typing import Literal, Self

from msgspec import Struct

from quizgen.marking.recorded import Mark
from quizgen.model.exam import Student
from quizgen.model.results import Item, PartResult, Place, Score, SheetResult
from quizgen.model.slots import Phrase
from quizgen.model.submission import HandMark, Override
from quizgen.store.records import JsonColumn

StoredVerdict = Literal["correct", "follow_through", "partial", "wrong", "blank", "review"]

# A class has few different marks and parts, and very many of each.
_fraction = lru_cache(maxsize=4096)(Fraction)
_item = lru_cache(maxsize=4096)(Item)


class PhraseRecord(Struct, array_like=True):
    table: str
    key: str
    fields: dict[str, "PhraseRecord | str | int | float"]

    @classmethod
    def of(cls, phrase: Phrase) -> Self:
        fields: dict[str, PhraseRecord | str | int | float] = {
            name: cls.of(x) if isinstance(x, Phrase) else x if isinstance(x, int | float) else str(x)
            for name, x in phrase.fields.items()
        }
        return cls(phrase.table, phrase.key, fields)

    def load(self) -> Phrase:
        fields = {name: x.load() if isinstance(x, PhraseRecord) else x for name, x in self.fields.items()}
        return Phrase(self.table, self.key, fields)


class OverrideRecord(Struct):
    reason: str
    typed: str
    marks: Fraction | None
    read_as: str | None
    scan: str = ""


class HandMarkRecord(Struct, array_like=True):
    answer: str
    rubric: tuple[str, ...] | None
    marks: Fraction | None
    comment: str
    marker: str

    @classmethod
    def of(cls, mark: HandMark) -> Self:
        return cls(mark.answer, mark.rubric, mark.marks, mark.comment, mark.marker)

    def load(self, code: str, label: str) -> HandMark:
        return HandMark(code, label, self.answer, self.rubric, self.marks, self.comment, self.marker)


class MarkRecord(Struct, array_like=True, gc=False):  # a new field goes last, with a default
    basis: str
    release: str
    label: str
    item: tuple[int, str, str]
    typed: str
    read_as: str | None
    verdict: StoredVerdict
    marks: str | None
    out_of: str
    mistake: str | None
    note: str
    suggestions: tuple[str, ...]
    override: OverrideRecord | None
    phrase: PhraseRecord | None
    hand_mark: HandMarkRecord | None = None

    @classmethod
    def of(cls, mark: Mark) -> Self:
        part = mark.result
        item, by_hand = part.item, part.override
        return cls(
            mark.basis,
            mark.release,
            part.label,
            (item.entry, item.question, item.part),
            part.typed,
            part.read_as,
            part.verdict,
            None if part.marks is None else str(part.marks),
            str(part.out_of),
            part.mistake,
            part.note,
            part.suggestions,
            OverrideRecord(by_hand.reason, by_hand.typed, by_hand.marks, by_hand.read_as, by_hand.scan)
            if by_hand
            else None,
            PhraseRecord.of(part.note_phrase) if part.note_phrase else None,
            HandMarkRecord.of(part.hand_mark) if part.hand_mark else None,
        )

    def load(self, code: str) -> PartResult:
        by_hand = self.override
        return PartResult(
            self.label,
            _item(*self.item),
            self.typed,
            self.read_as,
            self.verdict,
            None if self.marks is None else _fraction(self.marks),
            _fraction(self.out_of),
            self.mistake,
            self.note,
            self.suggestions,
            Override(
                code, self.label, by_hand.reason, by_hand.typed, by_hand.marks, by_hand.read_as, by_hand.scan
            )
            if by_hand
            else None,
            self.phrase.load() if self.phrase else None,
            self.hand_mark.load(code, self.label) if self.hand_mark else None,
        )


MARKS = JsonColumn(list[MarkRecord])


def encode_marks(marks: Iterable[Mark]) -> str:
    return MARKS.encode(list(map(MarkRecord.of, marks)))


def decode_marks(text: str, code: str) -> list[Mark]:
    return [Mark(x.basis, x.release, x.load(code)) for x in MARKS.decode(text)]


# marks.places and marks.score: all that a list of the class needs, at a tenth of the cost of marks.parts.


class ScoreRecord(Struct, array_like=True, gc=False):
    total: str | None
    out_of: str
    marks: tuple[str | None, ...]
    verdicts: tuple[StoredVerdict, ...]


PLACES = JsonColumn(list[tuple[str, int, str, str, str]])  # the label, the item, and what it is worth
SCORE = JsonColumn(ScoreRecord)


def encode_row(result: SheetResult, marks: Iterable[Mark]) -> tuple[str, str, str]:
    """Returns a sheet's `places`, `score` and `parts`."""
    parts = list(map(MarkRecord.of, marks))
    score = ScoreRecord(
        None if result.total is None else str(result.total),
        str(result.out_of),
        tuple([x.marks for x in parts]),
        tuple([x.verdict for x in parts]),
    )
    places = [(x.label, *x.item, x.out_of) for x in parts]
    return PLACES.encode(places), SCORE.encode(score), MARKS.encode(parts)


@lru_cache(maxsize=1024)
def _places(text: str) -> tuple[Place, ...]:
    return tuple(starmap(_place, PLACES.decode(text)))


@lru_cache(maxsize=4096)
def _place(label: str, entry: int, question: str, part: str, out_of: str) -> Place:
    return Place(label, _item(entry, question, part), _fraction(out_of))


def decode_score(code: str, student: Student | None, places: str, text: str) -> Score:
    score = SCORE.decode(text)
    return Score(
        code,
        student,
        _places(places),
        tuple([None if x is None else _fraction(x) for x in score.marks]),
        score.verdicts,
        None if score.total is None else _fraction(score.total),
        _fraction(score.out_of),
        score.marks.count(None),
    )
