"""Makes an exam's sheets, one student after another."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable

from quizgen.formula.chance import Stream
from quizgen.generation.codes import claim_code
from quizgen.generation.draw import DistinctVariants, fingerprint
from quizgen.generation.pools import Pool
from quizgen.model.exam import Exam, Student
from quizgen.model.question import Question
from quizgen.model.sheet import Sheet, SheetQuestion, Variant
from quizgen.support.errors import Problem


class Assembler:
    """Draws the sheets of one exam.

    Each stream is named by the seed, the student, the question and its occurrence, and by nothing else.
    So a sheet depends on the others only in the rare case that it would have repeated an earlier one.
    """

    def __init__(self, exam: Exam, seed: str, issued: Iterable[Sheet] = ()) -> None:
        self._exam = exam
        self._seed = seed
        self._codes: set[str] = set()
        self._warnings: dict[Problem, None] = {}
        self._pools = {at: Pool(entry) for at, entry in enumerate(exam.entries) if len(entry.questions) > 1}
        self._section_starts = [section.first_entry for section in exam.paper.sections]
        self._names = _stream_names(exam)
        self._variants = {
            (at, question.id): DistinctVariants(question, entry.pinned)
            for at, entry in enumerate(exam.entries)
            for question in entry.questions
        }
        for at, pool in self._pools.items():
            if left_out := ", ".join(question.id for question in pool.left_out()):
                message = (
                    f"never picks {left_out}, to keep totals equal. Give the pool `marks` to use them all."
                )
                place = f"pool of {exam.entries[at].questions[0].topic}"
                self._warnings[Problem(message, place=place)] = None
        for sheet in issued:
            self._codes.add(sheet.code)
            for question in sheet.questions:
                variants = self._variants[question.entry, question.variant.question.id]
                variants.used.add(fingerprint(question.variant, variants.pinned))

    @property
    def warnings(self) -> tuple[Problem, ...]:
        return tuple(self._warnings)

    def sheet(self, student: Student | None) -> Sheet:
        """Draws the next sheet. Without a student, it is known by its position."""
        who = ("student", student.id) if student else ("copy", str(len(self._codes) + 1))
        on_sheet: defaultdict[str, set[bytes]] = defaultdict(set)
        variants: list[tuple[int, Variant]] = []
        for at, question in self._questions(who):
            stream = Stream(self._seed, *who, question.id, self._names[at])
            drawn = self._variants[at, question.id].draw(stream, on_sheet[question.id])
            on_sheet[question.id].add(drawn.fingerprint)
            self._warnings |= dict.fromkeys(drawn.warnings)
            variants.append((at, drawn.variant))
        if self._exam.shuffle:
            variants = list(Stream(self._seed, *who, "order").shuffle(variants))
            # The sort is stable, so each section keeps its shuffled order.
            variants.sort(key=lambda x: bisect(self._section_starts, x[0]))
        questions = (SheetQuestion(number, at, variant) for number, (at, variant) in enumerate(variants, 1))
        code = claim_code(Stream(self._seed, *who, "code"), self._codes)
        return Sheet(code, student, tuple(questions))

    def _questions(self, who: tuple[str, str]) -> list[tuple[int, Question]]:
        questions: list[tuple[int, Question]] = []
        picked: set[str] = set()
        for at, entry in enumerate(self._exam.entries):
            chosen = entry.questions
            if at in self._pools:
                chosen = self._pools[at].pick(Stream(self._seed, *who, self._names[at]), picked)
                picked.update(question.id for question in chosen)
            questions += [(at, question) for question in chosen]
        return questions


def _stream_names(exam: Exam) -> list[str]:
    """Names each entry by what it holds, not by where it stands, so that adding one leaves the rest alone."""
    seen: Counter[str] = Counter()
    names = []
    for entry in exam.entries:
        is_pool = len(entry.questions) > 1
        name = (
            "pool " + " ".join(sorted({x.topic for x in entry.questions}))
            if is_pool
            else entry.questions[0].id
        )
        seen[name] += 1
        names.append(f"{name} {seen[name]}")
    return names
