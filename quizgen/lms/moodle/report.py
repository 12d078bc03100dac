"""Moodle's responses report: a row for each attempt, and the text and the reply of each question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quizgen.classfiles.headings import columns_by_role, simplify
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import Intake, MoodleAttempt
from quizgen.classfiles.shapes.identity import Identity
from quizgen.classfiles.tables.table import Row, Table
from quizgen.classfiles.timestamps import possible_times
from quizgen.lms.moodle.codes import VARIANT_CODE
from quizgen.lms.moodle.replies import FIRST_BOX
from quizgen.support.errors import Problem, QuizgenError

_NUMBERED = re.compile(r"(\D+?)\s*(\d{1,4})")  # "Response 3", in any language
_GRADE = re.compile(r"\D+/\s*\d+(?:[.,]\d+)?")  # "Grade/10.00"
_ENGLISH = ("question", "response", "rightanswer")
_FINISHED = ("finished", "submitted")  # the second is handed in, and awaits Moodle's grading
_UNFINISHED = ("inprogress", "overdue", "neversubmitted")
_NOTHING = ("", "-")
_DOWNLOAD = (
    "In Moodle, open the quiz's Results and choose Responses. Under 'Show the', tick 'question text' and "
    "'response', press 'Show report', and download it again."
)


@dataclass(frozen=True, slots=True)
class _Columns:
    slots: dict[int, list[int]]  # by question number: its text, reply and right answer, as far as present
    grade: int | None
    status: int | None


def read_report(table: Table, directory: Directory) -> Intake | None:
    head = table.head()
    if (header := next((row for row in head if _is_header(row, head)), None)) is None:
        if any("Q. 1 /" in cell for row in head[:1] for cell in row.cells):
            raise QuizgenError(f"This is Moodle's report of grades, not of answers. {_DOWNLOAD}", table.file)
        return None
    columns = _columns(header)
    identity = _identity(table, header, columns, directory)
    _check_headings(table, header, columns)
    rows = list(table.below(header))
    coded = {n for n, ats in columns.slots.items() if any(_code(row.cell(ats[0])) for row in rows)}
    problems = [Problem(row.fault, table.file, table.place(row)) for row in rows if row.fault]
    sat = [row for row in rows if any(row.cell(x[0]).strip() not in _NOTHING for x in columns.slots.values())]
    if sat and not coded:
        raise QuizgenError(
            "No question here has a variant code. Only the questions that `quizgen export --format moodle` "
            f"wrote can be marked, and only with their text. {_DOWNLOAD}",
            table.file,
        )
    if columns.status is not None and not all(row.cell(columns.status).strip() for row in sat):
        message = (
            "An attempt here has no status. Under 'Which tries', choose 'Last try', and download it again."
        )
        raise QuizgenError(message, table.file)
    notices = list(_about_slots(table, sorted(columns.slots.keys() - coded), bool(sat)))
    finished = [row for row in sat if _is_finished(row, columns)]
    for row in (row for row in sat if not _is_finished(row, columns)):
        who = identity.clues(row)[3].strip() or "this student"
        message = f"The attempt of {who} was not submitted, so it was not marked."
        notices.append(Problem(message, table.file, table.place(row)))
    written = [identity.time(row) or _completed(row, columns) for row in finished]
    times = readings[0] if len(readings := possible_times(written)) == 1 else {}
    # An unread time would count as the newest, so all of that student's attempts go by the order of rows.
    unread = {identity.clues(row) for row, time in zip(finished, written, strict=True) if time not in times}
    attempts = []
    for row, time in zip(finished, written, strict=True):
        cells = {number: [row.cell(at) for at in columns.slots[number]] for number in sorted(coded)}
        if uncoded := [number for number, (text, *_) in cells.items() if not _code(text)]:
            message = (
                f"Question {uncoded[0]} has no variant code in this attempt, so the attempt was not marked. "
                "Its category in Moodle must hold only what quizgen exported, with the codes left in."
            )
            problems.append(Problem(message, table.file, table.place(row)))
            continue
        attempts.append(
            MoodleAttempt(
                table.file,
                table.place(row),
                identity.clues(row),
                tuple((header.cells[at].strip(), row.cell(at).strip()) for at in identity.who),
                times[time].isoformat() if identity.clues(row) not in unread else None,
                tuple((_code(text), str(reply)) for text, reply, *_ in cells.values()),
            )
        )
    return Intake((), tuple(problems), tuple(notices), tuple(attempts))


def _completed(row: Row, columns: _Columns) -> str:
    """Returns the cell that says when an attempt was completed.

    Whatever their language, the time of completion and the duration come just before the grade.
    """
    return row.cell(columns.grade - 2).strip() if columns.grade and columns.grade > 2 else ""


def _is_header(row: Row, head: Sequence[Row]) -> bool:
    """Returns whether a row is the header, known by its English headings, or in any language by a variant
    code or a cloze reply below it.
    """
    columns = _columns(row)
    if not columns.slots:
        return False
    if columns.status is not None and {"response1", "rightanswer1"} & set(map(simplify, row.cells)):
        return True
    cells = [
        below.cell(ats[0]) for below in head if below.number > row.number for ats in columns.slots.values()
    ]
    return any(map(_code, cells)) or (columns.grade is not None and any(map(FIRST_BOX.match, cells)))


def _columns(header: Row) -> _Columns:
    """Finds the report's columns.

    English headings may stand in any order. Others are taken to be in Moodle's own.
    """
    headings = [cell.strip()[:80] for cell in header.cells]
    grade = next((at for at, x in enumerate(headings) if _GRADE.fullmatch(x)), None)
    status = next((at for at, x in enumerate(headings) if simplify(x) in ("status", "state")), None)
    numbered = [(at, x) for at, heading in enumerate(headings) if (x := _NUMBERED.fullmatch(heading))]
    english = [column for name in _ENGLISH for column in numbered if simplify(column[1][1]) == name]
    is_english = any(simplify(x[1]) != "question" for _, x in english)  # French has that word too
    slots: dict[int, list[int]] = {}
    for at, heading in english if is_english else (x for x in numbered if x[0] > (grade or status or 0)):
        slots.setdefault(int(heading[2]), []).append(at)
    return _Columns(slots, grade, status)


def _check_headings(table: Table, header: Row, columns: _Columns) -> None:
    """Raises if the headings are not those expected.

    Above all, the right answers must never be taken for the student's.
    """
    simple = [[simplify(header.cells[at]).rstrip("0123456789") for at in x] for x in columns.slots.values()]
    if any(names[0] in ("response", "rightanswer") for names in simple):
        raise QuizgenError(f"This report lacks the question text. {_DOWNLOAD}", table.file)
    if any(names[0] == "question" and names[1:] in ([], ["rightanswer"]) for names in simple):
        raise QuizgenError(f"This report lacks the responses. {_DOWNLOAD}", table.file)
    if any(len(names) < 3 and names[1:] != ["response"] for names in simple):
        raise QuizgenError(
            "In a report that is not in English, these columns cannot be told apart. Download it again with "
            "all three of the question text, the response and the right answer.",
            table.file,
        )


def _code(text: str) -> str:
    found = VARIANT_CODE.search(text)
    return found[0] if found else ""


def _is_finished(row: Row, columns: _Columns) -> bool:
    status = "" if columns.status is None else simplify(row.cell(columns.status))
    if status in (*_FINISHED, *_UNFINISHED):
        return status in _FINISHED
    return columns.grade is None or row.cell(columns.grade).strip() not in _NOTHING


def _identity(table: Table, header: Row, columns: _Columns, directory: Directory) -> Identity:
    replies = [at for ats in columns.slots.values() for at in ats]
    identity = Identity(header, table, directory, [*replies, *filter(None, [columns.grade])])
    roles = columns_by_role(header.cells)
    if not (table.options.name_column or "name" in roles or {"first", "last"} <= roles.keys()):
        identity.names = [[1, 0]]  # in every language, the last name and the first come first
    return identity


def _about_slots(table: Table, foreign: Sequence[int], has_attempts: bool) -> Iterator[Problem]:
    if not has_attempts:
        yield Problem("There are no attempts in this report.", table.file)
    elif foreign:
        numbers = ", ".join(map(str, foreign))
        yield Problem(f"Not from quizgen, and so not in its marks: question {numbers}.", table.file)
