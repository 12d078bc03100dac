"""What every shape does with its rows: find the sheet, keep the answers, and report what is wrong."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from quizgen.classfiles.matching import Directory
from quizgen.classfiles.tables.table import Mangled, Number, Table, excerpt
from quizgen.classfiles.timestamps import possible_times
from quizgen.model.submission import Response, Route, Submission
from quizgen.support.errors import Problem, QuizgenError

NOT_ON_SHEET = "(not on this sheet)"  # what quizgen writes under a label that a sheet lacks
_NO_ANSWER = ("", "-", "n/a", NOT_ON_SHEET)
_ABSENT = {"absent", "abs", "did not sit", "did not attend", "no show", "no-show"}
_DECIMAL_POINT = re.compile(r"\.\d")
_DECIMAL_COMMA = re.compile(r"\s*[-−+]?(?:0,\d+|\d+,(?:\d{1,2}|\d{4,})) ?%?\s*+")


@dataclass(frozen=True, slots=True)
class MoodleAttempt:
    """A row of Moodle's responses report. Unlike a submission, it answers no one sheet."""

    file: str
    place: str
    clues: tuple[str, ...]  # see Identity.clues
    columns: tuple[tuple[str, str], ...]  # see Student.columns
    submitted: str | None
    replies: tuple[tuple[str, str], ...]  # each variant's code, and Moodle's summary of the reply to it


@dataclass(frozen=True, slots=True)
class Intake:
    submissions: tuple[Submission, ...] = ()  # the earliest first
    problems: tuple[Problem, ...] = ()  # input that was refused
    notices: tuple[Problem, ...] = ()  # what was assumed
    attempts: tuple[MoodleAttempt, ...] = ()
    is_form: bool = False  # one student's text form
    may_be_marks: bool = False  # it is a teacher's grid, and no heading says that its cells are answers


def response(label: str, cell: str) -> Response:
    if isinstance(cell, Mangled):
        return Response(label, str(cell), doubt=cell.doubt)
    if isinstance(cell, Number):
        return Response(label, str(cell), decimal_mark=".")
    return Response(label, cell)


def one_response(label: str, cells: Iterable[str]) -> Response:
    """Returns the answer to a part that has several places for one. A person must choose if they differ."""
    filled = list({cell.strip(): cell for cell in cells if cell.strip()}.values())
    if len(filled) > 1:
        return Response(label, " | ".join(filled), doubt=f"The file gives {label} more than one answer.")
    return response(label, filled[0] if filled else "")


class Collector:
    """Gathers the submissions of one table."""

    def __init__(self, table: Table, directory: Directory, route: Route = "file") -> None:
        self._table, self._directory, self._route = table, directory, route
        self._submissions: list[Submission] = []
        self._times: list[str] = []
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []

    def refuse(self, place: str, message: str) -> None:
        self.problems.append(Problem(message, self._table.file, place))

    def notice(self, place: str, message: str) -> None:
        self.notices.append(Problem(message, self._table.file, place))

    def sheet(self, place: str, clues: Sequence[str]) -> str | None:
        """Returns the code of the sheet for `Identity.clues`. If there is none, the reason is recorded."""
        code, student, email, name, *further = clues
        try:
            match = self._directory.find(code=code, student=student, email=email, name=name, further=further)
        except QuizgenError as error:
            self.refuse(place, error.problem.message)
            return None
        if match.notice:
            self.notice(place, match.notice)
        return match.code

    def refuse_stray(self, place: str, code: str, label: str, text: str) -> None:
        """Reports any answer that was given under a label which the sheet lacks."""
        if text.strip().lower() not in _NO_ANSWER:
            self.refuse(
                place,
                f"{excerpt(text)} is given for {label}, but {self._directory.describe(code)} has "
                f"no such part. That sheet's parts are {', '.join(self._directory.labels(code))}.",
            )

    def add(self, place: str, code: str, responses: Iterable[Response], time: str = "") -> None:
        answers = tuple(responses)
        said = {answer.text.strip().casefold() for answer in answers} - {""}
        if said and said <= _ABSENT:
            self.notice(place, f"{self._directory.describe(code)} is down as absent, so has no answers here.")
            answers = tuple(Response(answer.label, "") for answer in answers)
        self._submissions.append(
            Submission(code, self._route, self._table.file, place, answers, is_whole=bool(time))
        )
        self._times.append(time)

    def finish(self, *, one_typist: bool) -> Intake:
        """Returns what was collected.

        `one_typist` is false for a form, where each student's habits say nothing of the next one's.
        """
        if not self._submissions and not self.problems:
            self.notice(self._table.worksheet, "There are no rows under the header.")
        submissions = self._in_time_order() if any(self._times) else self._submissions
        if one_typist and _uses_decimal_commas(submissions, self._table.separator):
            submissions = [_with_decimal_comma(submission) for submission in submissions]
        return Intake(tuple(submissions), tuple(self.problems), tuple(self.notices))

    def _in_time_order(self) -> list[Submission]:
        readings = possible_times(self._times)
        counts = Counter(submission.sheet for submission in self._submissions)
        rows_of: dict[str, list[int]] = {}
        for index, submission in enumerate(self._submissions):
            if counts[submission.sheet] > 1:
                rows_of.setdefault(submission.sheet, []).append(index)
        certain = readings[0] if len(readings) == 1 else {}
        dated = [
            replace(submission, submitted=certain[time].isoformat()) if time in certain else submission
            for submission, time in zip(self._submissions, self._times, strict=True)
        ]
        ordered = list(dated)
        for code, rows in rows_of.items():
            orders = {
                tuple(sorted(rows, key=lambda row: reading[self._times[row]]))
                for reading in readings
                if all(self._times[row] in reading for row in rows)
            }
            if len(orders) == 1:
                for slot, row in zip(rows, orders.pop(), strict=True):
                    ordered[slot] = dated[row]
            else:
                for row in rows:
                    ordered[row] = self._submissions[row]
                self.notice(
                    dated[rows[-1]].place,
                    f"The times do not show which submission of {self._directory.describe(code)} is the "
                    "latest, so the lowest row was taken. Write times as 2026-03-04 13:05 to settle it.",
                )
        return ordered


def _uses_decimal_commas(submissions: Iterable[Submission], separator: str) -> bool:
    """Returns whether the answers use decimal commas.

    Only a comma is ever settled: among decimal points, `1,040` may still be one student's habit.
    """
    commas = 0
    for submission in submissions:
        for answer in submission.responses:
            if not answer.decimal_mark and _DECIMAL_POINT.search(answer.text):
                return False
            commas += bool(_DECIMAL_COMMA.fullmatch(answer.text))
    return commas >= (1 if separator == ";" else 3)


def _with_decimal_comma(submission: Submission) -> Submission:
    responses = (
        Response(answer.label, answer.text, answer.doubt, ",") if "," in answer.text else answer
        for answer in submission.responses
    )
    return replace(submission, responses=tuple(responses))


def resolve(label: str, labels: Sequence[str]) -> str | None:
    """Returns the label itself if it exists. `Q2` stands for `Q2a` where question 2 has no other part."""
    if label in labels:
        return label
    return f"{label}a" if f"{label}a" in labels and f"{label}b" not in labels else None


def no_such_part(text: str, labels: Sequence[str]) -> str:
    return (
        f"{excerpt(text)} is not a part of this exam, so it was not read. The parts are {', '.join(labels)}."
    )
