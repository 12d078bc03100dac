"""Stores Moodle attempts. Each becomes a sheet, made of the variants that Moodle drew for it.

A student's latest attempt is their sheet from then on, so marking, review and feedback need know nothing of
Moodle. The sheet that was issued to them and their earlier attempts are set aside, and kept.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from quizgen.classfiles.cells import LONGEST_CELL
from quizgen.classfiles.matching import Directory, fold
from quizgen.classfiles.shapes.collector import MoodleAttempt
from quizgen.formula.chance import Stream
from quizgen.generation.codes import claim_code
from quizgen.lms.moodle.codes import variant_code
from quizgen.lms.moodle.replies import read_reply
from quizgen.marking.counting import standing
from quizgen.model.exam import Student
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.submission import Response, Submission
from quizgen.store import moodle
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.marks import stored_answers, stored_overrides
from quizgen.store.sheets import one_sheet, sheet_rows
from quizgen.store.submissions import add_submissions, submissions_of
from quizgen.support.errors import Problem, QuizgenError


def import_attempts(
    store: Store, number: int, attempts: Sequence[MoodleAttempt]
) -> tuple[list[Problem], list[Problem], dict[str, str]]:
    """Returns what was refused, notices, and the sheet that each attempt now in force took the place of.

    The caller holds the transaction.
    """
    importer = _Importer(store, number, {code for attempt in attempts for code, _ in attempt.replies})
    by_student: dict[Student, list[MoodleAttempt]] = {}
    problems = []
    for attempt in attempts:
        try:
            importer.check_variants(attempt)
            by_student.setdefault(importer.student(attempt), []).append(attempt)
        except QuizgenError as error:
            problems.append(Problem(error.problem.message, attempt.file, attempt.place))
    for student in importer.in_roster_order(list(by_student)):
        importer.store_attempts(student, by_student[student])
    return problems, importer.notices, importer.earlier_sheets


def restore_sheets(store: Store, codes: Iterable[str]) -> dict[str, str]:
    """Gives these attempts' students their latest attempt left after an undo, or else the sheet issued.

    Returns the sheet that takes the place of each.
    """
    owners, successors = moodle.attempt_students(store), {}
    for student in dict.fromkeys(owners[code] for code in codes if code in owners):
        attempts, before = moodle.attempts_of(store, student), moodle.sheet_of(store, student)
        code = attempts[-1].sheet if attempts else moodle.issued_sheet(store, student)
        if code != before:
            moodle.put_in_force(store, student, code)
        if code and before:
            successors[before] = code
    return successors


class _Importer:
    def __init__(self, store: Store, number: int, wanted: set[str]) -> None:
        self.notices: list[Problem] = []
        self.earlier_sheets: dict[str, str] = {}
        self._store, self._number = store, number
        rows = list(sheet_rows(store))
        self._directory = Directory(rows)
        self._students = {code: student for code, student, _ in rows if student}
        self._sheets = {student.id: code for code, student in self._students.items()}
        # Copies were issued to nobody, so there Moodle says who is in the class.
        self._is_open = len(self._students) < len(rows)
        self._known = {fold(x): who for who in self._students.values() for x in (who.email, who.id) if x}
        self._attempt_sheets = moodle.attempt_students(store)
        issued = moodle.issued_codes(store)
        self._taken = {*issued, *self._attempt_sheets}
        self._variants = {
            code: placed
            for sheet in issued
            for placed in one_sheet(store, sheet).questions
            if (code := variant_code(store.seed, placed)) in wanted
        }
        self._is_shape_noted = False

    def check_variants(self, attempt: MoodleAttempt) -> None:
        if unknown := [code for code, _ in attempt.replies if code not in self._variants]:
            raise QuizgenError(
                f"This exam has no variant {unknown[0]}. Give the folder that it was exported from."
            )

    def student(self, attempt: MoodleAttempt) -> Student:
        _, id, email, name, *further = (" ".join(clue.split()) for clue in attempt.clues)
        if self._is_open:
            student = self._any_student(Student(id or email or name, name, email, attempt.columns))
        else:
            try:
                match = self._directory.find(student=id, email=email, name=name, further=further)
            except QuizgenError as error:
                message = error.problem.message.replace("give the sheet code instead", "run `quizgen add`")
                raise QuizgenError(message) from None
            self.notices += [Problem(match.notice, attempt.file, attempt.place)] if match.notice else []
            student = self._students[match.code]
        own = self._sheets.get(student.id)
        if own and own not in self._attempt_sheets and self._is_answered(own):
            raise QuizgenError(
                f"{self._directory.describe(own)} already has answers or marks on sheet {own}, so this "
                "attempt was not read. Delete the row, or take those back first."
            )
        return student

    def _any_student(self, described: Student) -> Student:
        if not described.id or max(map(len, (described.id, described.name, described.email))) > LONGEST_CELL:
            raise QuizgenError("Nothing says whose attempt this is. Download the report again.")
        clues = [fold(clue) for clue in (described.id, described.email) if clue]
        student = next((self._known[clue] for clue in clues if clue in self._known), described)
        if student.email and described.email and fold(student.email) != fold(described.email):
            raise QuizgenError(
                f"The id {student.id} belongs to {student.email}, not {described.email}. Correct one of them."
            )
        self._known |= dict.fromkeys(clues, student)
        return student

    def _is_answered(self, code: str) -> bool:
        answers = stored_answers(self._store, code).values()
        decisions = stored_overrides(self._store, code) or stored_hand_marks(self._store, code)
        return any(x.text.strip() or x.doubt for x in answers) or bool(decisions)

    def in_roster_order(self, students: list[Student]) -> list[Student]:
        places = {id: place for place, id in enumerate(self._sheets)}
        return sorted(students, key=lambda student: places.get(student.id, len(places)))

    def store_attempts(self, student: Student, attempts: Sequence[MoodleAttempt]) -> None:
        rows = [self._submission(student, attempt) for attempt in attempts]
        add_submissions(self._store, [row for row in rows if self._is_new(row, rows)], self._number)
        *earlier, latest = moodle.attempts_of(self._store, student.id)
        code, before = latest.sheet, self._sheets.get(student.id)
        if code != before:
            moodle.put_in_force(self._store, student.id, code)
            self.earlier_sheets[code] = before or code
        if earlier and (len(rows) > 1 or before != rows[-1].sheet or before != code):
            which = "the latest" if latest.submitted else "the last to be read, as its time could not be"
            message = f"{student.id} has several attempts. This one counts, being {which}; the rest are kept."
            self.notices.append(Problem(message, latest.file, latest.place))

    def _is_new(self, row: Submission, rows: Sequence[Submission]) -> bool:
        """Returns whether no stored attempt has these variants, this time and these answers."""

        def alike(submissions: Iterable[Submission]) -> list[tuple[Response, ...]]:
            return [x.responses for x in submissions if (x.sheet, x.submitted) == (row.sheet, row.submitted)]

        given = alike(rows)
        return alike(standing(submissions_of(self._store, row.sheet)))[-len(given) :] != given

    def _submission(self, student: Student, attempt: MoodleAttempt) -> Submission:
        variants = [code for code, _ in attempt.replies]
        questions = [replace(self._variants[code], number=at) for at, code in enumerate(variants, 1)]
        self._check_shape(attempt, questions)
        known = moodle.attempt_sheet(self._store, student.id, variants)
        code = known or self._new_sheet(student, questions, variants)
        replies = zip(attempt.replies, questions, strict=True)
        responses = tuple(x for (_, reply), placed in replies for x in read_reply(reply, placed))
        return Submission(code, "moodle", attempt.file, attempt.place, responses, attempt.submitted)

    def _new_sheet(
        self, student: Student, questions: Sequence[SheetQuestion], variants: Sequence[str]
    ) -> str:
        code = claim_code(Stream(self._store.seed, "moodle", student.id, *variants), self._taken)
        moodle.add_attempt_sheet(self._store, Sheet(code, student, tuple(questions)), variants)
        return code

    def _check_shape(self, attempt: MoodleAttempt, questions: Sequence[SheetQuestion]) -> None:
        had = Counter(placed.entry for placed in questions)
        entries = enumerate(self._store.exam.entries)
        odd = [f"{had[at]} of {x.questions[0].id} for {x.count}" for at, x in entries if had[at] != x.count]
        if odd and not self._is_shape_noted:
            self._is_shape_noted = True
            message = (
                f"The quiz is not the exam as it was set: it has {', '.join(odd)}. "
                "Each attempt is marked out of the questions that it had."
            )
            self.notices.append(Problem(message, attempt.file, attempt.place))
