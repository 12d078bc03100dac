"""What a student can do with their link: see their sheet, save answers, and hand in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from quizgen.kinds import KINDS
from quizgen.marking.counting import hand_in_blanks, standing
from quizgen.marking.judge import read_response
from quizgen.model.exam import DecimalMark, Exam, Paper
from quizgen.model.question import Part
from quizgen.model.results import SheetResult
from quizgen.model.sheet import OPTION_LETTERS, Key, Sheet
from quizgen.model.slots import MAX_PROSE, as_one
from quizgen.model.submission import Response, Submission
from quizgen.online import storage as online
from quizgen.online import timing
from quizgen.online.links import current_sitting
from quizgen.online.storage import Seat, Sitting, Typed
from quizgen.reading import Blank, Unsure
from quizgen.store.database import Store, now
from quizgen.store.drafts import replace_draft
from quizgen.store.marks import mark_stored, stored_answers
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_submissions, submissions_of
from quizgen.support.errors import QuizgenError

MAX_CHANGES = 20_000  # to one sheet's answers; every change is kept, so a script could fill the disk
_LATEST_STAMP = 2**52  # a browser can still count past this

LONGEST_ANSWER = 1_000  # characters; past the reader's limit, so that the student is told why it is too long


class UnknownLinkError(QuizgenError):
    pass


class RefusedAnswerError(QuizgenError):
    """Sending the same again will not help."""


@dataclass(frozen=True, slots=True)
class Visit:
    """A student's exam as it stands."""

    exam: Exam
    sheet: Sheet
    sitting: Sitting
    seat: Seat
    state: timing.State
    now: float
    deadline: float | None
    answers: Mapping[str, Typed]  # those that count, as the page's boxes hold them
    from_elsewhere: Mapping[str, str] = field(default_factory=dict)  # those that a file or a scan gave

    @property
    def texts(self) -> dict[str, str]:
        return {label: self.answers[label].text if label in self.answers else "" for label in self.labels}

    @property
    def labels(self) -> list[str]:
        return [label for label, _, _ in self.sheet.parts()]

    @property
    def may_see_questions(self) -> bool:
        """Returns whether the sheet may be shown. An absent student may yet sit it, so is not shown it."""
        return self.state in ("open", "handed_in") or (self.state == "closed" and bool(self.answers))

    @property
    def next_stamp(self) -> int:
        """Returns a stamp later than every answer that the student sees, and earlier than any typed from now
        on.
        """
        return max([int(self.now * 1000), *(answer.stamp + 1 for answer in self.answers.values())])


@dataclass(frozen=True, slots=True)
class Receipt:
    paper: Paper
    seat: Seat  # not handed in, if the exam was not open
    answered: int


def visit(store: Store, secret: str) -> Visit:
    with store.transaction(write=False):
        seat, sitting, moment = _seat(store, secret), current_sitting(store), timing.clock()
        current = Visit(
            store.exam,
            one_sheet(store, seat.sheet),
            sitting,
            seat,
            timing.seat_state(sitting, seat, moment),
            moment,
            timing.deadline(sitting, seat),
            online.typed_answers(store, seat.sheet),
        )
        if current.may_see_questions and online.has_other_routes(store, seat.sheet):
            return _with_answers_that_count(current, stored_answers(store, seat.sheet))
        return current


def _with_answers_that_count(current: Visit, counted: Mapping[str, Response]) -> Visit:
    """Puts what a file or a scan gave in place of what was typed. Stamps stay, so typing on still wins."""
    answers, texts, from_elsewhere = dict(current.answers), current.texts, {}
    for label, part, key in current.sheet.parts():
        response = counted.get(label, Response(label, ""))
        if response.text == texts[label]:
            continue
        # A page saves any box that differs from what it was sent, so send only what a box can hold.
        text = response.text.replace("\0", "\ufffd")
        text = with_plain_line_ends(text) if is_prose(part, key) else " ".join(text.split())
        if key.options:
            reading = _described(read_response(response, part, key, current.exam.decimal_mark))
            picked = re.findall(r"\w+", reading.text) if reading.state == "read" else []
            text = ",".join(letter for letter in OPTION_LETTERS if letter in picked)
        answers[label] = Typed(text, answers[label].stamp if label in answers else 0)
        from_elsewhere[label] = response.text
    return replace(current, answers=answers, from_elsewhere=from_elsewhere)


def start(store: Store, secret: str) -> None:
    """Starts the student's own clock, if it is theirs to start. Doing so again changes nothing."""
    with store.transaction():
        seat, moment = _seat(store, secret), timing.clock()
        if timing.seat_state(current_sitting(store), seat, moment) == "ready":
            online.update_seat(store, replace(seat, started=moment))


def save(store: Store, secret: str, typed: Mapping[str, Typed]) -> Visit:
    """Stores each answer that was typed later than the one held, if the exam is open to this student.

    The order of arrival plays no part. The caller sees what was taken from the answers that come back.
    """
    with store.transaction():
        before = visit(store, secret)
        if before.state != "open":
            return before
        held, texts = before.answers, before.texts
        newer = {label: x for label, x in typed.items() if label not in held or x.stamp > held[label].stamp}
        _check(before, newer)
        changed = [
            Response(label, x.text)
            for label, x in newer.items()
            if x.text != texts[label] or label in before.from_elsewhere
        ]
        seat = before.seat
        if newer:
            online.put_answers(store, seat.sheet, newer)
        if len(changed) == 1 and replace_draft(store, seat.sheet, changed[0]):
            online.update_seat(store, seat := replace(seat, last_saved=before.now))
        elif changed:
            seat = replace(seat, last_saved=before.now, changes=seat.changes + len(changed))
            _submit(store, seat, "saved while typing", changed)
        return replace(before, seat=seat, answers={**held, **newer})


def hand_in(store: Store, secret: str) -> Receipt:
    """Ends the student's exam. Their answers count from when they were saved, with or without this.

    A whole class does this at once, so it does not load the sheet.
    """
    with store.transaction():
        seat, moment = _seat(store, secret), timing.clock()
        if timing.seat_state(current_sitting(store), seat, moment) == "open":
            seat = replace(seat, handed_in=moment)
            _submit(store, seat, "handed in", [] if seat.changes else _blanks(store, seat.sheet))
        return Receipt(store.exam.paper, seat, online.answered_count(store, seat.sheet))


def _blanks(store: Store, code: str) -> list[Response]:
    labels = (label for label, _, _ in one_sheet(store, code).parts())
    return hand_in_blanks(standing(submissions_of(store, code)), labels)


def released_result(store: Store, secret: str) -> SheetResult | None:
    """Returns the student's marks, once feedback is released and if they sat the exam."""
    with store.transaction(write=False):
        current = visit(store, secret)
        result = mark_stored(store, current.sheet) if current.state == "released" else None
    return None if result is None or result.absent else result


def _seat(store: Store, secret: str) -> Seat:
    if (seat := online.seat_by_secret(store, secret)) is None:
        raise UnknownLinkError(
            "This link is not for any sheet here. Check that you copied all of it, "
            "or ask your teacher whether it has been replaced."
        )
    return seat


def _check(current: Visit, typed: Mapping[str, Typed]) -> None:
    labels = set(current.labels)
    for label, answer in typed.items():
        if label not in labels or not 0 <= answer.stamp <= _LATEST_STAMP:
            raise RefusedAnswerError("These answers do not fit this sheet. Reload the page.")
    check_lengths(current.sheet, {label: answer.text for label, answer in typed.items()})
    if typed and current.seat.changes >= MAX_CHANGES:
        raise RefusedAnswerError(f"This sheet has been changed {MAX_CHANGES:,} times. Tell your teacher.")


def check_lengths(sheet: Sheet, texts: Mapping[str, str]) -> None:
    """Refuses an answer that is too long for its box, since cutting it would lose the end unseen."""
    for label, part, key in sheet.parts():
        if label in texts and len(texts[label]) > (longest := longest_answer(part, key)):
            raise RefusedAnswerError(f"{label} is longer than {longest:,} characters. Shorten it.")


def longest_answer(part: Part, key: Key) -> int:
    return MAX_PROSE if is_prose(part, key) else LONGEST_ANSWER


def is_prose(part: Part, key: Key) -> bool:
    return as_one(KINDS[part.kind].slots(part, key)).type == "prose"


def with_plain_line_ends(text: str) -> str:
    """Returns the text as a script reads it from a box. A form sends each line end as CR LF."""
    return re.sub(r"\r\n?", "\n", text)


def _submit(store: Store, seat: Seat, place: str, responses: list[Response]) -> None:
    online.update_seat(store, seat)
    add_submissions(store, [Submission(seat.sheet, "web", "", place, tuple(responses), now())])


@dataclass(frozen=True, slots=True)
class Reading:
    state: Literal["blank", "read", "unsure"]
    text: str = ""  # what was read, or why nothing could be
    suggestions: tuple[str, ...] = ()


def read_answers(
    sheet: Sheet, answers: Mapping[str, str], decimal_mark: DecimalMark | None = None
) -> dict[str, Reading]:
    """Returns how each answer is read, by label. It uses no sympy, so any thread may call it."""
    return {
        label: _described(read_response(Response(label, answers[label]), part, key, decimal_mark))
        for label, part, key in sheet.parts()
        if label in answers
    }


def _described(reading: object) -> Reading:
    if isinstance(reading, Blank):
        return Reading("blank")
    if isinstance(reading, Unsure):
        return Reading("unsure", reading.reason, reading.suggestions)
    return Reading("read", getattr(reading, "shown", ""))  # prose has nothing to show
