"""The shapes of the JSON in exam.db and practice.db, and their conversion to and from quizgen's own types.

Field names and literals here are the stored format, and no other type is ever encoded. A field may be added
with a default. Any other change needs a migration.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Generic, Literal, Self, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from quizgen.marking.accepting import Extra
from quizgen.marking.amendments import Amendment, NewTolerance
from quizgen.model.exam import Paper, Section
from quizgen.model.question import RubricItem, Source, Text, Tolerance
from quizgen.model.results import Item
from quizgen.model.sheet import Answer, Key, Option
from quizgen.model.submission import Response

T = TypeVar("T")

_ENCODER = msgspec.json.Encoder(enc_hook=str)  # a Fraction is stored as its text


class JsonColumn(Generic[T]):
    """Encodes and decodes the values of a column that holds one shape."""

    def __init__(self, shape: type[T]) -> None:
        self.decode = msgspec.json.Decoder(shape, dec_hook=lambda kind, text: kind(text)).decode

    def encode(self, record: T) -> str:
        return _ENCODER.encode(record).decode("utf-8")


# variants.keys and earlier_keys.keys. A class has hundreds of thousands of these, hence gc=False.


class AnswerRecord(Struct, omit_defaults=True, gc=False):
    exact: str
    digits: tuple[str, ...] = ()
    width: int = 1

    @classmethod
    def of(cls, answer: Answer) -> Self:
        return cls(answer.exact, answer.digits, answer.width)

    def load(self) -> Answer:
        return Answer(self.exact, self.digits, self.width)


class OptionRecord(Struct, omit_defaults=True, gc=False):
    text: str
    correct: bool = False
    statement: int | None = None
    mistake: str | None = None

    @classmethod
    def of(cls, option: Option) -> Self:
        return cls(option.text, option.correct, option.statement, option.mistake)

    def load(self) -> Option:
        return Option(self.text, self.correct, self.statement, self.mistake)


class KeyRecord(Struct, omit_defaults=True, gc=False):
    answer: AnswerRecord
    mistakes: dict[str, AnswerRecord] = {}
    options: list[OptionRecord] = []
    labels: tuple[str, ...] = ()

    @classmethod
    def of(cls, key: Key) -> Self:
        mistakes = {name: AnswerRecord.of(answer) for name, answer in key.mistakes.items()}
        return cls(AnswerRecord.of(key.answer), mistakes, list(map(OptionRecord.of, key.options)), key.labels)

    def load(self) -> Key:
        mistakes = {name: answer.load() for name, answer in self.mistakes.items()}
        return Key(self.answer.load(), mistakes, tuple(map(OptionRecord.load, self.options)), self.labels)


KEYS = JsonColumn(list[KeyRecord])


def encode_keys(keys: Iterable[Key]) -> str:
    return KEYS.encode(list(map(KeyRecord.of, keys)))


def decode_keys(text: str) -> tuple[Key, ...]:
    return tuple(map(KeyRecord.load, KEYS.decode(text)))


DRAWN = JsonColumn(dict[str, Any])  # variants.drawn, as `encode_values` gives it
ROSTER_COLUMNS = JsonColumn(tuple[tuple[str, str], ...])  # sheets.roster_columns
CANDIDATE = ""  # the heading there of a candidate number, which no column of a roster has


# exam.settings and revisions.earlier_settings, which store/exams.py puts together.


class ToleranceRecord(Struct):
    places: int = 3
    figures: int | None = None
    absolute: Fraction | None = None
    relative: Fraction | None = None

    @classmethod
    def of(cls, rule: Tolerance) -> Self:
        return cls(rule.places, rule.figures, rule.absolute, rule.relative)

    def load(self) -> Tolerance:
        return Tolerance(self.places, self.figures, self.absolute, self.relative)


class ExtraRecord(Struct):
    formula: str | None = None
    statement: int | None = None
    only_for: str | None = None

    @classmethod
    def of(cls, extra: Extra) -> Self:
        return cls(extra.formula, extra.statement, extra.only_for)

    def load(self) -> Extra:
        return Extra(self.formula, self.statement, self.only_for)


class SectionRecord(Struct):
    title: str
    instructions: str
    first_entry: int


class PaperRecord(Struct):
    title: str
    course: str = ""
    date: str = ""
    time_allowed: str = ""
    instructions: str = ""
    size: Literal["a4", "letter"] = "a4"
    large_print: bool = False
    formula_sheet: bool = False
    practice: bool = False
    # These are left out unless they are used, so that a format-1 exam is stored again as it was.
    sections: tuple[SectionRecord, ...] | UnsetType = UNSET
    candidate_numbers: bool | str | UnsetType = UNSET

    @classmethod
    def of(cls, paper: Paper) -> Self:
        texts = (paper.title, paper.course, paper.date, paper.time_allowed, paper.instructions)
        look = (paper.size, paper.large_print, paper.formula_sheet, paper.practice)
        sections = tuple(SectionRecord(x.title, x.instructions, x.first_entry) for x in paper.sections)
        return cls(*texts, *look, sections or UNSET, paper.candidate_numbers or UNSET)

    def load(self) -> Paper:
        texts = (self.title, self.course, self.date, self.time_allowed, self.instructions)
        look = (self.size, self.large_print, self.formula_sheet, self.practice)
        stored = () if self.sections is UNSET else self.sections
        sections = tuple(Section(x.title, x.instructions, x.first_entry) for x in stored)
        return Paper(*texts, *look, sections, self.candidate_numbers is not UNSET and self.candidate_numbers)


class RubricRecord(Struct):
    name: str
    text: str
    place: str
    credit: Fraction

    @classmethod
    def of(cls, item: RubricItem) -> Self:
        return cls(item.name, item.text.source, item.text.place, item.credit)

    def load(self) -> RubricItem:
        return RubricItem(self.name, Text(self.text, self.place), self.credit)


class PartRecord(Struct, omit_defaults=True):
    marks: Fraction
    tolerance: ToleranceRecord
    follow_through: Fraction
    stated: tuple[str, ...]  # which of "tolerance" and "follow_through" the part sets itself
    is_credited: bool = False
    extras: tuple[ExtraRecord, ...] = ()
    rules: int = 1
    rubric: tuple[RubricRecord, ...] = ()  # as it now stands, which markers may have changed


class QuestionRecord(Struct, omit_defaults=True):
    source: str  # its digest
    parts: tuple[PartRecord, ...]  # those that are asked
    omitted: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    space: int | None = None
    data_files: dict[str, str] = {}  # the digest of each, by its name


class EntryRecord(Struct):
    questions: tuple[QuestionRecord, ...]
    count: int
    pinned: dict[str, Any]


class ExamRecord(Struct):
    paper: PaperRecord
    entries: tuple[EntryRecord, ...]
    tolerance: ToleranceRecord
    shuffle: bool
    decimal_mark: Literal[".", ","] | None
    boundaries: dict[str, Fraction]
    templates: dict[str, str]
    fonts: tuple[str, ...]


SETTINGS = JsonColumn(ExamRecord)


# revisions.amendment


class ItemRecord(Struct):
    entry: int
    question: str
    part: str


class NewToleranceRecord(Struct):
    places: int | None = None
    figures: int | None = None
    absolute: Fraction | None = None
    relative: Fraction | None = None


class SourceRecord(Struct):
    id: str
    file: str
    text: str
    images: dict[str, bytes]


class AmendmentRecord(Struct):
    action: Literal["tolerance", "correction", "accept", "drop", "credit", "grades", "remark", "rubric"]
    items: tuple[ItemRecord, ...] = ()
    tolerance: NewToleranceRecord | None = None
    source: SourceRecord | None = None
    extra: ExtraRecord | None = None
    boundaries: tuple[tuple[str, Fraction], ...] = ()
    rubric: tuple[RubricRecord, ...] = ()
    removed: tuple[str, ...] = ()

    @classmethod
    def of(cls, amendment: Amendment) -> Self:
        rule, source, extra = amendment.tolerance, amendment.source, amendment.extra
        return cls(
            amendment.action,
            tuple(ItemRecord(item.entry, item.question, item.part) for item in amendment.items),
            NewToleranceRecord(rule.places, rule.figures, rule.absolute, rule.relative) if rule else None,
            SourceRecord(source.id, source.file, source.text, dict(source.images)) if source else None,
            ExtraRecord.of(extra) if extra else None,
            amendment.boundaries,
            tuple(map(RubricRecord.of, amendment.rubric)),
            amendment.removed,
        )

    def load(self) -> Amendment:
        rule, source, extra = self.tolerance, self.source, self.extra
        return Amendment(
            self.action,
            tuple(Item(item.entry, item.question, item.part) for item in self.items),
            NewTolerance(rule.places, rule.figures, rule.absolute, rule.relative) if rule else None,
            Source(source.id, source.file, source.text, source.images) if source else None,
            extra.load() if extra else None,
            self.boundaries,
            tuple(map(RubricRecord.load, self.rubric)),
            self.removed,
        )


AMENDMENT = JsonColumn(AmendmentRecord)


# paper_layouts.pages


class ShapeRecord(Struct):
    kind: Literal["number", "choice", "multiple", "written"]
    size: int = 0
    undefined: bool = False
    scale: float = 1.0


class FieldRecord(Struct):
    label: str
    x: float
    y: float
    shape: ShapeRecord


PAGES = JsonColumn(list[list[FieldRecord]])


# paper_scripts.places


class PlaceRecord(Struct, array_like=True):
    kind: Literal["box", "choice", "multiple", "part", "question", "working", "name"]
    page: int
    box: tuple[float, float, float, float]  # x, y, width and height
    question: int
    label: str
    symbol: str


PLACES = JsonColumn(list[PlaceRecord])


# submissions.responses and paper_scans.responses


class ResponseRecord(Struct, omit_defaults=True, gc=False):
    label: str
    text: str
    doubt: str = ""
    decimal_mark: Literal[".", ","] | None = None
    picture: bytes | None = None
    scan: str = ""

    @classmethod
    def of(cls, response: Response) -> Self:
        return cls(
            response.label,
            response.text,
            response.doubt,
            response.decimal_mark,
            response.picture,
            response.scan,
        )

    def load(self) -> Response:
        return Response(self.label, self.text, self.doubt, self.decimal_mark, self.picture, self.scan)


RESPONSES = JsonColumn(list[ResponseRecord])


def encode_responses(responses: Iterable[Response]) -> str:
    return RESPONSES.encode(list(map(ResponseRecord.of, responses)))


def decode_responses(text: str) -> tuple[Response, ...]:
    return tuple(map(ResponseRecord.load, RESPONSES.decode(text)))


# attempts.attempt, in practice.db


class AttemptRecord(Struct):
    question: str
    seed: str
    answers: dict[str, str] = {}
    first_tries: dict[str, tuple[float, float]] = {}
    revealed: bool = False
    ticks: dict[str, tuple[str, ...]] = {}
    variant: str = ""
    worth: dict[str, float] = {}


ATTEMPT = JsonColumn(AttemptRecord)
