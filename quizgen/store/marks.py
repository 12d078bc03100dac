"""Reads the marks that stand, of one sheet or of the class."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from operator import ne
from typing import Any

from quizgen.marking.amendments import Amendment, NewTolerance, amended
from quizgen.marking.counting import on_same_scan
from quizgen.marking.mark import mark_sheet
from quizgen.model.exam import Exam
from quizgen.model.imports import Imported
from quizgen.model.results import Item, Place, Score, SheetResult, Verdict, total_row
from quizgen.model.sheet import Sheet, part_labels
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.mark_records import MARKS, decode_score
from quizgen.store.moodle import attempt_codes
from quizgen.store.recording import marked_sheets, outdated_codes
from quizgen.store.recording import stored_answers as stored_answers
from quizgen.store.recording import stored_overrides as stored_overrides
from quizgen.store.sheets import Outline, all_sheets, one_sheet, sheet_outlines
from quizgen.store.submissions import submitted_codes
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.html_table import html_table
from quizgen.support.progress import Progress, tracked
from quizgen.support.text import count


@dataclass(frozen=True, slots=True)
class Graded:
    students: tuple[SheetResult, ...]  # all for whom anything came in, if only an empty row
    absent: tuple[SheetResult, ...]  # all who gave no answer; their total is None
    problems: tuple[Problem, ...]  # input that was refused
    notices: tuple[Problem, ...]
    own: SheetResult | None = None  # if one student's text form was marked, or the exam has one sheet
    imports: tuple[Imported, ...] = ()  # what each file did
    scores: tuple[Score, ...] = field(default=(), compare=False, repr=False)  # everyone's, in order

    def rows(self) -> list[dict[str, Any]]:
        """Returns a row for each part of each student who sat, as `pandas.DataFrame` takes them."""
        if not self.students and not all(score.absent for score in self.scores):
            raise QuizgenError("these marks have no parts. Grade again without with_parts=False.")
        return [row for result in self.students for row in result.rows()]

    def totals(self) -> list[dict[str, Any]]:
        """Returns a row for each sheet. An absent student's total is None."""
        return list(map(total_row, self.scores))

    def _repr_html_(self) -> str:
        absent = sum(score.absent for score in self.scores)
        caption = f"{len(self.scores) - absent:,} marked, {absent:,} absent."
        return html_table(" ".join([caption, *map(str, self.problems + self.notices)]), self.totals())


def mark_stored(store: Store, sheet: Sheet) -> SheetResult:
    """Returns a sheet's marks, including any that the open transaction has changed."""
    return next(marked_sheets(store, [sheet])).result


def mark_class(store: Store) -> Iterator[SheetResult]:
    """Yields every sheet's marks, in the order of the roster, absent students included."""
    with store.transaction(write=False):
        store.check_all()
        yield from _results(store, class_scores(store))


def class_scores(store: Store) -> list[Score]:
    """Returns the class's marks in the order of the roster, reading no answer that has its mark recorded.

    Copies that nobody answered are left out once Moodle has used their variants.
    """
    with store.transaction(write=False):
        outdated = set(outdated_codes(store))
        rows = store.connection.execute("SELECT sheet, places, score FROM marks")
        recorded = {code: (places, score) for code, places, score in rows}
        scores, absences = [], cache(_absence)
        for code, student, questions in sheet_outlines(store):
            if code in outdated:
                scores.append(Score.of(mark_stored(store, one_sheet(store, code))))
            elif code in recorded:
                scores.append(decode_score(code, student, *recorded[code]))
            else:
                scores.append(replace(absences(questions), sheet=code, student=student))
        has_attempts = bool(attempt_codes(store))
    return [x for x in scores if x.student or not (has_attempts and x.absent)]


def _absence(questions: Outline) -> Score:
    places = tuple(
        Place(label, Item(entry, question.id, part.name), part.marks)
        for number, entry, question in questions
        for label, part in zip(part_labels(number, question), question.parts, strict=True)
    )
    out_of, size = sum((place.out_of for place in places), Fraction(0)), len(places)
    blank: tuple[Verdict] = ("blank",)
    return Score("", None, places, (Fraction(0),) * size, blank * size, None, out_of, 0)


def _results(store: Store, scores: Iterable[Score]) -> Iterator[SheetResult]:
    outdated = set(outdated_codes(store))
    for x in scores:
        if x.absent or x.sheet in outdated:
            yield mark_stored(store, one_sheet(store, x.sheet))
        else:
            (text,) = store.connection.execute(
                "SELECT parts FROM marks WHERE sheet = ?", (x.sheet,)
            ).fetchone()
            parts = tuple([record.load(x.sheet) for record in MARKS.decode(text)])
            yield SheetResult(x.sheet, x.student, parts, x.total, x.out_of, x.pending)


def grade_store(
    store: Store, tolerance: Fraction | None = None, progress: Progress | None = None, with_parts: bool = True
) -> Graded:
    """Returns the marks of the whole class. A `tolerance` applies to this marking alone.

    Without `with_parts`, `students` and `absent` are left empty, which is much quicker.
    """
    with store.transaction(write=False):
        scores = class_scores(store)
        if tolerance is None:
            results = (
                list(tracked(_results(store, scores), len(scores), "Marking", progress)) if with_parts else []
            )
            notices = _about_differences(
                x
                for (x,) in store.connection.execute(
                    "SELECT differing FROM marks WHERE sheet NOT IN (SELECT sheet FROM set_aside)"
                )
            )
        else:
            exam = amended(store.exam, [Amendment("tolerance", tolerance=NewTolerance(absolute=tolerance))])
            results = list(_by_todays_rules(store, exam, scores, progress))
            scores = list(map(Score.of, results))
            notices = (
                Problem("That tolerance is for this run only. `quizgen regrade --tolerance` keeps one."),
            )
        submitted = submitted_codes(store)
    students = tuple(result for result in results if result.sheet in submitted or not result.absent)
    return Graded(students, tuple(x for x in results if x.absent), (), notices, scores=tuple(scores))


def compared_afresh(store: Store, graded: Graded, progress: Progress | None) -> Graded:
    """Marks every stored answer again, and says how many marks differ from those that stand."""
    with store.transaction(write=False):
        scores = [score for score in class_scores(store) if not score.absent]
        pairs = zip(scores, _by_todays_rules(store, store.exam, scores, progress), strict=True)
        differing = [sum(map(ne, old.marks, [x.marks for x in new.parts])) for old, new in pairs]
    return replace(graded, notices=_about_differences(differing))


def _by_todays_rules(
    store: Store, exam: Exam, scores: Sequence[Score], progress: Progress | None
) -> Iterator[SheetResult]:
    codes = {score.sheet for score in scores}
    sheets = (sheet for sheet in all_sheets(store, exam) if sheet.code in codes)
    for x in tracked(sheets, len(codes), "Marking", progress):
        answers, overrides = stored_answers(store, x.code), stored_overrides(store, x.code)
        overrides = on_same_scan(overrides, answers)
        yield mark_sheet(x, answers, overrides, exam.decimal_mark, stored_hand_marks(store, x.code))


def _about_differences(differing: Iterable[int]) -> tuple[Problem, ...]:
    if not (sheets := [marks for marks in differing if marks]):
        return ()
    message = (
        f"This release of quizgen would give {count(sum(sheets), 'mark')} differently, on "
        f"{count(len(sheets), 'sheet')}. The recorded marks stand. `quizgen regrade DIR --remark` shows them."
    )
    return (Problem(message),)


def take_upgrade_notices(store: Store) -> tuple[Problem, ...]:
    """Returns, once, what the upgrade from format 1 found in results/marks.csv."""
    if messages := store.connection.execute("SELECT message FROM upgrade_notices").fetchall():
        with store.if_writable():
            store.connection.execute("DELETE FROM upgrade_notices")
    return tuple(Problem(message) for (message,) in messages)
