"""Writes a practice site that marks answers with no server."""

import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from quizgen.api.python_values import exam_source
from quizgen.bank.exam_file import load_exam
from quizgen.bank.fitting import fitted
from quizgen.bank.library import Library
from quizgen.bank.toml import Table
from quizgen.documents.options import PrintOptions
from quizgen.formula.chance import new_seed
from quizgen.generation.draw import fingerprint
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.offline.pages import FILES, Listed, Pages
from quizgen.offline.variants import Secrets, draw_variants
from quizgen.store.database import FILE_NAME, open_store
from quizgen.store.sheets import all_sheets
from quizgen.support.arguments import listed, listed_paths
from quizgen.support.errors import Problem, QuizgenError, suggest
from quizgen.support.files import AnyPath, move, optional_path, refusing_os_errors, write_file
from quizgen.support.progress import Progress, tracked
from quizgen.support.text import valid_text

MAX_VARIANTS = 200
_INDEX = "index.html"
_LEFT_OUT = "is left out, as it has too few variants to keep the exam's own secret."


@dataclass(frozen=True, slots=True)
class Site:
    index: Path  # the page to open
    questions: tuple[str, ...]  # their ids
    variants: int  # of all the questions together
    notices: tuple[Problem, ...]


@refusing_os_errors
def site(
    exam_file: AnyPath | Mapping[str, object] | None = None,
    out: AnyPath = "site",
    *,
    topics: Iterable[str] = (),
    without: Iterable[str] = (),
    variants: int = 20,
    seed: str | int | None = None,
    avoid: Iterable[AnyPath] = (),
    banks: Iterable[AnyPath] = (),
    templates: AnyPath | None = None,
    progress: Progress | None = None,
) -> Site:
    """Writes a practice site of an exam file's questions, or the bank's, in place of any earlier one.

    The keys are in its files, so it draws variants of its own. It passes over any that the exam file sets,
    or that the exams in the folders of `avoid` have issued.
    """
    if not 1 <= variants <= MAX_VARIANTS:
        raise QuizgenError(f"ask for 1 to {MAX_VARIANTS} variants.")
    folder, seed = Path(out), new_seed() if seed is None else valid_text(str(seed))
    _refuse_if_taken(folder)
    source = None if exam_file is None else exam_source(exam_file)
    exam = _exam(source, listed(topics), listed(without), listed_paths(banks))
    exam = PrintOptions(optional_path(templates)).applied(exam)
    questions = {x.id: x for entry in reversed(exam.entries) for x in entry.questions}
    wanted = [questions[x] for x in sorted(questions) if not topics or questions[x].topic in listed(topics)]
    issued, written, notices = _issued(listed_paths(avoid)), list[Listed](), []
    stage = folder / f".{FILES}.partial-{secrets.token_hex(4)}"
    try:
        stage.mkdir(parents=True)
        pages = Pages(exam, stage)
        for question in tracked(wanted, len(wanted), "Writing questions", progress):
            pinned = [entry.pinned for entry in exam.entries if question.id in _ids(entry)]
            drawn = draw_variants(question, variants, seed, Secrets(pinned, issued[question.id]))
            # To publish all the variants that there are is to publish the exam's.
            if exam_file and not issued[question.id] and (len(drawn) < variants or not question.draws):
                drawn = []
            if drawn:
                written.append(pages.write_question(question, drawn))
            else:
                notices.append(Problem(_LEFT_OUT, question.id))
        if not written:
            raise QuizgenError(
                "every question has too few variants to keep the exam's own secret. Give no exam file."
            )
        index = pages.index(written)
        shutil.rmtree(folder / FILES, ignore_errors=True)
        move(stage, folder / FILES)
        write_file(folder / _INDEX, index)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
    return Site(
        folder / _INDEX, tuple(x.id for x in written), sum(x.variants for x in written), tuple(notices)
    )


def _exam(
    source: Path | Table | None, topics: Sequence[str], without: Sequence[str], banks: Sequence[Path]
) -> Exam:
    if source is not None:
        exam = load_exam(source, banks, without)
        known = {question.topic for entry in exam.entries for question in entry.questions}
        for topic in sorted(set(topics) - known):
            file = source if isinstance(source, Path) else "exam"
            raise QuizgenError(f"has no question on '{topic}'. {suggest(topic, known)}", file)
        return exam
    library = Library(banks)
    library.check_words(without)
    questions = (fitted(library.question(x.id), without) for x in library.summaries(topics))
    if not (entries := tuple(Entry((question,)) for question in questions if question)):
        raise QuizgenError("every question needs something that --without leaves out. Choose another topic.")
    return Exam(Paper("Practice", practice=True), entries)


def _ids(entry: Entry) -> list[str]:
    return [question.id for question in entry.questions]


def _issued(folders: Sequence[Path]) -> defaultdict[str, set[bytes]]:
    """Returns the fingerprints of the variants on these exams' sheets, by question."""
    found = defaultdict[str, set[bytes]](set)
    for folder in folders:
        with open_store(folder) as store:
            for placed in (x for sheet in all_sheets(store, set_aside_too=True) for x in sheet.questions):
                found[placed.variant.question.id].add(fingerprint(placed.variant, {}))
    return found


def _refuse_if_taken(folder: Path) -> None:
    if folder.is_file():
        raise QuizgenError("is a file. Give a folder with -o.", folder)
    if (folder / FILE_NAME).exists():
        raise QuizgenError(
            "holds an issued exam, which must not be published. Give another folder with -o.", folder
        )
    index = folder / _INDEX
    if index.exists() and f"{FILES}/offline.js".encode() not in index.read_bytes():
        raise QuizgenError(
            "is not a page that quizgen wrote, so it is kept. Give another folder with -o.", index
        )
