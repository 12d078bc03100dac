"""Endless practice: fresh variants, checked at once, with more of what was missed."""

import hashlib
import io
import os
import random
import sys
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from quizgen.bank.library import Library, QuestionInfo
from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.options import PrintOptions
from quizgen.documents.pictures import data_address, media_type, png_bytes
from quizgen.documents.printer import Printer
from quizgen.figures.figure import Figure, Image
from quizgen.formula.chance import Stream
from quizgen.generation.assemble import Assembler
from quizgen.generation.draw import draw
from quizgen.generation.practice import practice_exam
from quizgen.kinds import KINDS
from quizgen.marking.by_hand import ticked_marks
from quizgen.marking.mark import mark_sheet, sheet_result
from quizgen.model.exam import Exam, Paper
from quizgen.model.question import Part, Question
from quizgen.model.results import SheetResult, with_marks
from quizgen.model.sheet import Sheet, SheetQuestion
from quizgen.model.submission import Response
from quizgen.store import practice as stored
from quizgen.store.practice import PracticeAttempt, open_progress

RECENT = 5  # the attempts from which a topic's score is worked out
WHOLE = "*"  # the one thing to tick in a part that has no rubric
_WEIGHTS = {"missed": 6, "new": 3, "right": 1}


@dataclass(frozen=True, slots=True)
class TopicProgress:
    topic: str
    questions: tuple[tuple[QuestionInfo, str], ...]  # each is "new", or "right" or "missed" when last tried
    attempts: int
    score: float | None  # the share of the marks at the first try, over the recent attempts


def usual_progress_file() -> Path:
    if sys.platform == "win32":
        folder = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    elif sys.platform == "darwin":
        folder = Path.home() / "Library" / "Application Support"
    else:
        folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return folder / "quizgen" / "practice.db"


class Practice:
    """A variant is named by its question and a seed, so it need not be stored. Use it from one thread."""

    def __init__(self, banks: Iterable[Path], look: PrintOptions, progress_file: Path) -> None:
        self._library, self._look, self._file = Library(banks), look, progress_file
        self.questions = {info.id: info for info in self._library.summaries()}
        self.topics = list(dict.fromkeys(info.topic for info in self.questions.values()))
        self.exam = look.applied(Exam(Paper("Practice", practice=True), ()))
        with open_progress(self._file):
            pass  # a file that cannot be used is refused now, not at the first answer

    def sheet(self, question_id: str, seed: str) -> Sheet:
        return _drawn(self._library.question(question_id), seed)

    def attempt(self, browser: str, question_id: str, seed: str) -> PracticeAttempt:
        """Returns the work so far on the numbers that the seed gives today."""
        return self.attempts_at(browser, question_id, seed)[0]

    def attempts_at(
        self, browser: str, question_id: str, seed: str
    ) -> tuple[PracticeAttempt, PracticeAttempt | None]:
        """Returns that work, and any that was done at the same address on what may be other numbers."""
        sheet = self.sheet(question_id, seed)
        with open_progress(self._file) as connection:
            found = stored.one_attempt(connection, browser, question_id, seed)
        if found.variant == (variant := _digest(sheet)):
            return found, None
        worth = {label: float(part.marks) for label, part, _ in sheet.parts()}
        return PracticeAttempt(question_id, seed, variant=variant, worth=worth), found

    def marked(self, attempt: PracticeAttempt) -> SheetResult:
        responses = {label: Response(label, text) for label, text in attempt.answers.items()}
        sheet = self.sheet(attempt.question, attempt.seed)
        marked = mark_sheet(sheet, responses)
        parts = tuple(
            with_marks(result, _earned(part, attempt.ticks[label])) if label in attempt.ticks else result
            for (label, part, _), result in zip(sheet.parts(), marked.parts, strict=True)
        )
        return sheet_result(sheet, parts, not marked.absent)

    def written(self, attempt: PracticeAttempt) -> list[str]:
        """Returns the labels of the written parts that have an answer, which the student marks."""
        parts = self.sheet(attempt.question, attempt.seed).parts()
        return [
            label
            for (label, part, _), result in zip(parts, self.marked(attempt).parts, strict=True)
            if KINDS[part.kind].is_marked_by_hand and result.verdict != "blank"
        ]

    def tick(self, browser: str, before: PracticeAttempt, ticks: Mapping[str, Sequence[str]]) -> None:
        """Takes the student's own marking of their written answers, once they have seen the solution."""
        if not before.revealed:
            return
        parts = {label: part for label, part, _ in self.sheet(before.question, before.seed).parts()}
        known = {
            label: tuple(x for x in _items(parts[label]) if x in ticks.get(label, ()))
            for label in self.written(before)
        }
        tries = {x: (float(_earned(parts[x], known[x])), float(parts[x].marks)) for x in known}
        with open_progress(self._file) as connection:
            stored.save_attempt(
                connection, browser, replace(before, ticks=known, first_tries=before.first_tries | tries)
            )

    def check(
        self, browser: str, before: PracticeAttempt, answers: Mapping[str, str], reveal: bool
    ) -> PracticeAttempt:
        """Marks a practice attempt.

        Only a part's first readable answer counts for progress. Asking for the solution misses
        every part that has no mark yet, whatever is in its box, until the student ticks a written one.
        """
        if before.revealed:
            return before
        attempt = replace(before, answers=dict(answers))
        parts, written = self.marked(attempt).parts, self.written(attempt)
        tries = {
            part.label: (float(part.marks or 0), float(part.out_of))
            for part in parts
            if reveal or (part.marks is not None and part.verdict != "blank")
        }
        is_done = reveal or all(part.verdict == "correct" or part.label in written for part in parts)
        attempt = replace(attempt, first_tries=tries | before.first_tries, revealed=is_done)
        with open_progress(self._file) as connection:
            stored.save_attempt(connection, browser, attempt)
        return attempt

    def progress(self, browser: str) -> list[TopicProgress]:
        with open_progress(self._file) as connection:
            attempts = [x for x in stored.attempts_of(connection, browser) if x.first_tries]
        last = {x.question: standing for x in attempts if (standing := _standing(x))}
        topics = []
        for topic in self.topics:
            questions = {
                x.id: (x, last.get(x.id, "new")) for x in self.questions.values() if x.topic == topic
            }
            own = [attempt for attempt in attempts if attempt.question in questions]
            topics.append(TopicProgress(topic, tuple(questions.values()), len(own), _score(own[-RECENT:])))
        return topics

    def next_question(
        self, browser: str, topic: str | None, only_missed: bool, after: str | None
    ) -> str | None:
        """Favours what was missed, then what is new and easy. None if there is nothing to offer."""
        weights = {
            info.id: _WEIGHTS[standing] / (info.difficulty if standing == "new" else 1)
            for topic_progress in self.progress(browser)
            for info, standing in topic_progress.questions
            if topic in (None, topic_progress.topic) and (standing == "missed" or not only_missed)
        }
        ids = [question_id for question_id in weights if question_id != after] or list(weights)
        return random.choices(ids, [weights[question_id] for question_id in ids])[0] if ids else None

    def forget(self, browser: str) -> None:
        with open_progress(self._file) as connection:
            stored.forget(connection, browser)

    def printed(self, topics: Sequence[str], count: int, format: str, seed: str) -> bytes:
        """Returns a sheet and then its solutions, as "pdf", "md", or a "zip" of Markdown and its figures.

        Each topic gets a question, even if that makes more than `count`. With no topics, all are mixed.
        """
        seed, count = f"printed-{seed}", max(count, len(set(topics)))
        topics = topics or Stream(seed, "mix").shuffle(list(self.topics))
        exam = self._look.applied(practice_exam(self._library, topics, count, seed))
        sheet, suffix = Assembler(exam, seed).sheet(None), "pdf" if format == "pdf" else "md"
        files = (_OneFilePrinter if format == "md" else Printer)(exam).files(sheet, [suffix]).files
        documents = [content for name, content in files.items() if name.endswith(f".{suffix}")]
        if format == "pdf":
            from quizgen.documents.pdf import merge

            return merge(documents)
        text = b"\n---\n\n".join(documents)
        if format == "md":
            return text
        figures = {name.partition("/")[2]: x for name, x in files.items() if not name.endswith(".md")}
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in {"practice.md": text, **figures}.items():
                archive.writestr(name, content)
        return buffer.getvalue()


class _OneFileComposer(Composer):
    def add_picture(self, name: str, picture: Figure | Image) -> str:
        """Puts the picture inside the Markdown, where viewers refuse SVG."""
        if isinstance(picture, Image) and media_type(picture) != "image/svg+xml":
            return data_address(picture.data, picture.media_type)
        return data_address(png_bytes(picture, self._layouts), "image/png")


class _OneFilePrinter(Printer):
    def composer(self, form: str) -> Composer:
        return _OneFileComposer(self.exam, FORMATS[form], self.layouts, self.wording)


@lru_cache(maxsize=256)
def _drawn(question: Question, seed: str) -> Sheet:
    variant = draw(question, {}, Stream(seed, "practice", question.id)).variant
    return Sheet("", None, (SheetQuestion(1, 0, variant),))


def _items(part: Part) -> list[str]:
    return [item.name for item in part.rubric] or [WHOLE]


def _earned(part: Part, ticked: Sequence[str]) -> Fraction:
    marks = part.marks if WHOLE in ticked else ticked_marks(part, ticked, None)
    return max(Fraction(0), min(part.marks, marks or Fraction(0)))


def _digest(sheet: Sheet) -> str:
    keys = [(part.name, key.answer.exact, [x.text for x in key.options]) for _, part, key in sheet.parts()]
    content = repr((sorted(sheet.questions[0].variant.values.items()), keys))
    return hashlib.blake2b(content.encode(), digest_size=8).hexdigest()


def _untried(attempt: PracticeAttempt) -> list[float]:
    """Returns what each part without a try is worth. One whose marks were not stored counts as 1."""
    worth = attempt.worth or dict.fromkeys(attempt.answers, 1.0)
    return [marks for label, marks in worth.items() if marks and label not in attempt.first_tries]


def _standing(attempt: PracticeAttempt) -> str | None:
    """Returns "missed" or "right", or None if it is right so far but unfinished, which settles nothing."""
    if any(marks < out_of for marks, out_of in attempt.first_tries.values()):
        return "missed"
    return None if _untried(attempt) else "right"


def _score(attempts: Sequence[PracticeAttempt]) -> float | None:
    tries = [first_try for attempt in attempts for first_try in attempt.first_tries.values()]
    if not tries:
        return None
    out_of = sum(out_of for _, out_of in tries) + sum(sum(_untried(attempt)) for attempt in attempts)
    return sum(marks for marks, _ in tries) / out_of if out_of else 1
