"""One student's stored answers, and what a teacher's decision on one of them would do."""

import hashlib
from dataclasses import dataclass, replace
from fractions import Fraction

import msgspec

from quizgen.kinds import KINDS
from quizgen.marking.amendments import Amendment
from quizgen.marking.counting import on_same_scan
from quizgen.marking.judge import read_response
from quizgen.marking.recorded import Mark, mark_with_record
from quizgen.model.exam import DecimalMark
from quizgen.model.question import Part
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import Key, Sheet, SheetQuestion
from quizgen.model.submission import HandMark, Override, Response
from quizgen.reading import Blank, Context, Number, Unsure, read_number
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.recording import record_of, stored_answers, stored_overrides
from quizgen.store.revisions import amendments_in_force
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import marks_number, round_half_away


@dataclass(frozen=True, slots=True)
class AnsweredSheet:
    """A sheet with the answers and overrides that are in force, by label."""

    sheet: Sheet
    responses: dict[str, Response]
    overrides: dict[str, Override]
    decimal_mark: DecimalMark | None
    regrades: dict[int, Amendment]  # in force, by number
    record: dict[str, Mark]
    hand_marks: dict[str, HandMark]

    @classmethod
    def load(cls, store: Store, sheet: Sheet) -> "AnsweredSheet":
        answers, overrides = stored_answers(store, sheet.code), stored_overrides(store, sheet.code)
        regrades, record = amendments_in_force(store), record_of(store, sheet.code)
        by_hand = stored_hand_marks(store, sheet.code)
        overrides = on_same_scan(overrides, answers)
        return cls(sheet, answers, overrides, store.exam.decimal_mark, regrades, record, by_hand)

    def marked(self) -> SheetResult:
        return mark_with_record(
            self.sheet,
            self.responses,
            self.overrides,
            self.decimal_mark,
            self.regrades,
            self.record,
            self.hand_marks,
        ).result

    def describe(self, label: str) -> str:
        return f"{label} of {self.sheet.student.id if self.sheet.student else f'sheet {self.sheet.code}'}"

    def response(self, label: str) -> Response:
        return self.responses.get(label) or Response(label, "")

    def find(self, label: str) -> tuple[SheetQuestion, Part, Key]:
        for question in self.sheet.questions:
            for its_label, part, key in question.parts():
                if its_label == label:
                    return question, part, key
        raise QuizgenError(f"sheet {self.sheet.code} has no part {label}.")

    def seen(self, label: str) -> str:
        """Returns a digest of all that a teacher goes by in giving this answer a mark."""
        response, (_, part, key) = self.response(label), self.find(label)
        facts = (
            response.text,
            response.doubt,
            response.picture or response.scan or None,
            key.answer,
            key.options,
            str(part.marks),
        )
        return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:10]

    def with_values(self, override: Override) -> PartResult:
        question, _, _ = self.find(override.label)
        overrides = self.overrides | {override.label: override}
        trial = replace(self, sheet=replace(self.sheet, questions=(question,)), overrides=overrides)
        return next(part for part in trial.marked().parts if part.label == override.label)

    def is_decided(self, label: str) -> bool:
        if label in self.hand_marks:
            result = next(part for part in self.marked().parts if part.label == label)
            if result.hand_mark and result.hand_mark.gives_marks and result.marks is not None:
                return True
        decision = self.overrides.get(label)
        is_current = decision is not None and decision.typed == self.response(label).text
        return is_current and self.with_values(self.overrides[label]).marks is not None

    def with_reading(self, label: str, text: str, reason: str) -> Override:
        _, part, key = self.find(label)
        reading = read_response(Response(label, text), part, key, self.decimal_mark)
        if isinstance(reading, Unsure):
            raise QuizgenError(f"the reading '{text[:60]}' is itself unclear. {reading.reason}")
        if not isinstance(reading, Blank) and KINDS[part.kind].judge(reading, part, key).verdict == "review":
            raise QuizgenError(f"the reading '{text[:60]}' would come back for review. Give a mark instead.")
        return self._decision(label, reason, None, text)

    def with_mark(self, label: str, marks: Fraction, reason: str) -> Override:
        """Returns the override that gives a mark. An earlier reading is kept, as later parts may use it."""
        _, part, _ = self.find(label)
        if not part.marks:
            raise QuizgenError(f"{label} is worth no marks. If it was dropped, undo that regrade first.")
        if marks == round_half_away(part.marks, 2):  # the sheet prints 5/3 as 1.67
            marks = part.marks
        if not 0 <= marks <= part.marks:
            raise QuizgenError(f"{label} is out of {marks_number(part.marks)}. Give a mark from 0 to that.")
        typed, before = self.response(label).text, self.overrides.get(label)
        read_as = before.read_as if before and before.typed == typed else None
        return self._decision(label, reason, marks, read_as)

    def withdrawal(self, label: str, reason: str) -> Override:
        """Returns the override that takes back a decision. A mark gives way to the reading beneath it."""
        typed, before = self.response(label).text, self.overrides[label]
        read_as = before.read_as if before.marks is not None and before.typed == typed else None
        return self._decision(label, reason, None, read_as)

    def _decision(self, label: str, reason: str, marks: Fraction | None, read_as: str | None) -> Override:
        response = self.response(label)
        return Override(self.sheet.code, label, reason, response.text, marks, read_as, response.scan)


def read_mark(written: Fraction | float | str, out_of: Fraction) -> Fraction:
    """Returns a mark for a part. A percentage is a share of what the part is worth."""
    amount = read_amount(written, "a mark")
    reading = read_number(str(written), Context())
    return amount * out_of if isinstance(reading, Number) and "%" in reading.shown else amount


def read_amount(written: Fraction | float | str, what: str) -> Fraction:
    """Returns a number of at least 0, exactly as written: 0.1 is one tenth."""
    reading = read_number(str(written), Context())
    if not isinstance(reading, Number) or reading.value is None or reading.value < 0:
        raise QuizgenError(f"{what} must be a number of at least 0, such as 0.01, not '{written}'.")
    return reading.value
