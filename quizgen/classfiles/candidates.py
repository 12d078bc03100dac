"""Gives students the candidate numbers that stand on their papers in place of their names."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from quizgen.classfiles.headings import simplify
from quizgen.classfiles.matching import SheetRow, fold
from quizgen.classfiles.tables.output import csv_bytes
from quizgen.formula.chance import Stream
from quizgen.model.exam import Student, name_of
from quizgen.support.errors import QuizgenError, suggest

CANDIDATES_FILE = "candidates.csv"

_HEADING = re.compile("(?:candidate|exam(?:ination)?)(?:number|num|no|nr|id)")
# No multiple of 11 is one wrong digit, or one swap of neighbours, away from another.
_MULTIPLES = range(1_000_010, 10_000_000, 11)


def numbered(
    students: Sequence[Student | None], setting: bool | str, seed: str, issued: Iterable[Student | None] = ()
) -> Sequence[Student | None]:
    """Returns the students with their numbers: from the roster's column, if it has one, or else drawn.

    `setting` is the exam's `candidate_numbers`. `issued` are those who have a sheet already.
    """
    if not setting:
        return students
    given = [x and replace(x, candidate=_from_roster(x, setting)) for x in students]
    everyone = [x for x in (*issued, *given) if x]
    owners: dict[str, list[Student]] = {}
    for student in everyone:
        for clue in {student.id, student.candidate, *(cell for _, cell in student.columns)}:
            owners.setdefault(_key(clue), []).append(student)
    for student in (x for x in everyone if x.candidate):
        for other in (x for x in owners[_key(student.candidate)] if x is not student):
            raise QuizgenError(
                f"the candidate number {student.candidate} of {name_of(student, '')} also stands for "
                f"{name_of(other, '')}, so their answers could be mixed up. Change one in the roster."
            )
    taken = set(owners)
    return [
        x and replace(x, candidate=x.candidate or _claim(Stream(seed, "candidate", x.id), taken))
        for x in given
    ]


def candidates_csv(rows: Iterable[SheetRow]) -> bytes:
    """Returns the list that says who has which number."""
    people = ([x.candidate, x.id, x.name, x.email, code] for code, x, _ in rows if x)
    return csv_bytes([["candidate number", "student", "name", "email", "sheet"], *people])


def _key(clue: str) -> str:
    return fold(clue).lstrip("#0")  # spreadsheets drop leading zeros


def _from_roster(student: Student, setting: bool | str) -> str:
    for heading, cell in student.columns:
        simple = simplify(heading)
        if simple == simplify(setting) if isinstance(setting, str) else _HEADING.fullmatch(simple):
            if not cell:
                raise QuizgenError(f"{name_of(student, '')} has no '{heading}' in the roster. Fill it in.")
            return cell
    if isinstance(setting, str) and student.columns:
        raise QuizgenError(
            f"the roster has no column '{setting}' with a different entry, of three or more characters, for "
            f"each student. {suggest(setting, [heading for heading, _ in student.columns])}",
            place="candidate_numbers",
        )
    return ""


def _claim(stream: Stream, taken: set[str]) -> str:
    while (number := str(_MULTIPLES[stream.below(len(_MULTIPLES))])) in taken:
        pass
    taken.add(number)
    return number
