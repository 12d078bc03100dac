"""The empty files that answers are typed into."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.intake.matching import SheetRow
from quizgen.operations.exports.request import Exported, ExportRequest
from quizgen.output.files import write_file
from quizgen.output.spreadsheets.answers import answer_form, answers_csv, answers_xlsx
from quizgen.store.database import Store
from quizgen.store.sheets import sheet_rows


def answer_files(rows: Sequence[SheetRow], with_forms: bool) -> Iterator[tuple[str, bytes | str]]:
    yield "answers.csv", answers_csv(rows)
    yield "answers.xlsx", answers_xlsx(rows)
    for code, _, labels in rows if with_forms else ():
        yield "answers.txt" if len(rows) == 1 else f"sheets/{code}.txt", answer_form(code, labels)


def export_answer_files(store: Store, request: ExportRequest) -> Exported:
    wanted = set(request.codes)
    rows = [row for row in sheet_rows(store) if row[0] in wanted]
    out = request.out or store.folder
    files: dict[Path, bytes | str] = {
        out / name: x for name, x in answer_files(rows, store.exam.paper.practice)
    }
    for path in files:
        if path.exists():
            raise QuizgenError("exists, and may have answers in it. Give another folder with -o.", path)
    for path, content in files.items():
        write_file(path, content)
    return Exported(tuple(files)[:3])
