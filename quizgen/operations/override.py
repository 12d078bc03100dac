"""Sets a mark by hand, or withdraws what was set."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from quizgen.errors import Problem, QuizgenError
from quizgen.marking.results import SheetResult
from quizgen.marking.submission import Override
from quizgen.operations.deciding import Script
from quizgen.operations.finding import find_sheets
from quizgen.operations.grade import grade_store, read_amount
from quizgen.operations.naming import label_on
from quizgen.operations.paths import AnyPath, refusing_os_errors
from quizgen.store.database import open_store
from quizgen.store.sheets import one_sheet
from quizgen.store.submissions import add_override


@dataclass(frozen=True, slots=True)
class Overridden:
    label: str
    before: SheetResult
    after: SheetResult
    problems: tuple[Problem, ...]  # the mark was stored, but marks.csv could not be written


@refusing_os_errors
def override(
    folder: AnyPath, student: str, part: str, marks: Fraction | float | str | None, reason: str
) -> Overridden:
    """`student` is an id, an email or a sheet code. `marks=None` withdraws a mark or a reading."""
    if not (reason := reason.strip()):
        raise QuizgenError("give a reason. It is kept with the mark.")
    with open_store(Path(folder)) as store:
        with store.transaction():
            (code,) = find_sheets(store, [student])
            script = Script.load(store, one_sheet(store, code))
            label = label_on(script.sheet, part)
            if marks is not None:
                decision = script.with_mark(label, read_amount(marks, "a mark"), reason)
            elif label in script.overrides:
                decision = Override(code, label, reason, script.response(label).text)
            else:
                raise QuizgenError(
                    f"nothing was set by hand for {label} of {student}, so nothing is withdrawn."
                )
            if script.overrides.get(label) != decision:
                add_override(store, decision)
            after = Script.load(store, script.sheet).marked()
        return Overridden(label, script.marked(), after, grade_store(store).problems)
