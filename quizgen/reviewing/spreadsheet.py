"""Review in a spreadsheet: a CSV file with a column for the teacher's decisions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from quizgen.classfiles.marks import RESULTS_FOLDER
from quizgen.classfiles.matching import fold
from quizgen.classfiles.tables.files import read_tables
from quizgen.classfiles.tables.output import Cell, csv_bytes
from quizgen.classfiles.tables.table import excerpt
from quizgen.documents.explanations import plain_key, plain_question
from quizgen.model.results import Verdict
from quizgen.reviewing.queue import BLANK, FULL, Case, Decision, Group, Pending
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors, write_file
from quizgen.support.numbers import rounded_decimal

DECISIONS = "right, wrong, blank, 'read' and what was meant (read 0.75), or 'mark' and a mark (mark 0.5)"
_HEADINGS = (
    *("part", "students", "typed", "decision", "reason", "key", "out_of", "suggestions", "doubt"),
    *("picture", "earlier", "question", "answers"),
)
# A word comes first, so that a reading is never taken for a mark, nor made into a date by a spreadsheet.
_DECISION = re.compile(r"(?:(?P<read>read)(?:\s+as\b)?|marks?)(?:\s*[:=]\s*|\s+)(?P<text>.+)", re.I | re.S)
_ANSWERS_A_ROW = 500  # keeps a row's cells well within what a spreadsheet holds
_LONGEST_TYPED = 1_000


@refusing_os_errors
def save_picture(folder: AnyPath, group: Group) -> Path | None:
    if group.picture is None:
        return None
    first = group.answers[0]
    write_file(
        path := Path(folder, RESULTS_FOLDER, "review", f"{first.sheet}-{first.label}.png"), group.picture
    )
    return path


@refusing_os_errors
def write_review_file(folder: AnyPath, groups: Iterable[Group], out: AnyPath) -> None:
    if Path(out).exists():
        raise QuizgenError("exists, and may have decisions in it. Give another name.", out)
    if Path(out).suffix.lower() != ".csv":
        raise QuizgenError("the file to fill in is CSV. End its name with .csv.", out)
    write_file(Path(out), csv_bytes([_HEADINGS, *(row for x in groups for row in _rows(folder, x))]))


def _rows(folder: AnyPath, group: Group) -> Iterator[list[Cell]]:
    """Yields a group's rows. Where keys differ, one for reading them all precedes one for each key."""
    picture = save_picture(folder, group)
    shared: dict[str, Cell] = {
        "part": group.name,
        "typed": group.typed[:_LONGEST_TYPED],
        "doubt": group.reason,
        "picture": str(picture or ""),
    }
    blocks = [(_about(case), case.answers) for case in group.cases]
    if len(blocks) > 1:
        readings = "; ".join(f"read {option.text}" for option in group.cases[0].suggestions)
        blocks.insert(0, ({"key": "differs: see the rows below", "suggestions": readings}, group.answers))
    for about, answers in blocks:
        for start in range(0, len(answers), _ANSWERS_A_ROW):
            cells = shared | about | _whose(answers[start : start + _ANSWERS_A_ROW])
            yield [cells.get(heading) for heading in _HEADINGS]


def _about(case: Case) -> dict[str, Cell]:
    return {
        "key": plain_key(case.key, case.part),
        "out_of": rounded_decimal(case.part.marks),
        "suggestions": "; ".join(f"read {option.text} ({option.verdict})" for option in case.suggestions),
        "earlier": "; ".join(f"{part.label}: {part.typed[:60]} ({part.verdict})" for part in case.earlier),
        "question": plain_question(case.question, case.part),
    }


def _whose(answers: Sequence[Pending]) -> dict[str, Cell]:
    return {
        "students": ", ".join(f"{x.student.id if x.student else x.sheet} {x.label}" for x in answers),
        "answers": " ".join(x.token for x in answers),
    }


def read_decisions(file: Path) -> tuple[list[Decision], list[Problem]]:
    """Returns the file's decisions and its refused rows. A row without a decision is left for later."""
    decisions, problems = [], []
    # The row for one key wins over the row for all, which has no `out_of`, however the rows were sorted.
    for place, cells in sorted(_filled_rows(file), key=lambda row: not row[1].get("out_of")):
        try:
            decisions.append(replace(_decision(cells), file=file.name, place=place))
        except QuizgenError as error:
            problems.append(Problem(error.problem.message, file.name, place))
    taken: set[str] = set()
    narrowed = []
    for decision in decisions:
        narrowed.append(replace(decision, tokens=[x for x in decision.tokens if x not in taken]))
        taken.update(decision.tokens)
    return narrowed, problems


def _filled_rows(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    for table in read_tables(path):
        for header in table.head():
            if {"decision", "answers"} <= set(headings := list(map(fold, header.cells))):
                for row in table.below(header):
                    cells = {name: row.cell(at).strip() for at, name in enumerate(headings)}
                    if cells["decision"] or row.fault:
                        yield table.place(row), cells | {"fault": row.fault}
                return
    raise QuizgenError(
        "this has no columns 'decision' and 'answers'. Fill in the file that `quizgen review -o` writes.",
        path,
    )


def _decision(cells: dict[str, str]) -> Decision:
    if cells["fault"] or not cells["answers"]:
        raise QuizgenError(cells["fault"] or "the cell under 'answers' is empty. Leave it as it was written.")
    return read_decision(cells["answers"].split(), cells["decision"], cells.get("reason", ""))


def read_decision(tokens: Sequence[str], words: str, reason: str) -> Decision:
    """Reads one of DECISIONS."""
    decision, word = Decision(tokens, reason=reason), fold(words)
    if word in ("right", "correct", "wrong"):
        return replace(decision, marks="0" if word == "wrong" else FULL)
    if word == "blank":
        return replace(decision, read_as=BLANK)
    if not (written := _DECISION.fullmatch(words)):
        raise QuizgenError(f"{excerpt(words)} is not a decision. Write {DECISIONS}.")
    # A suggestion may have been copied along with its verdict.
    text = re.sub(rf" \(({'|'.join(get_args(Verdict))})\)$", "", written["text"])
    return replace(decision, read_as=text) if written["read"] else replace(decision, marks=text)
