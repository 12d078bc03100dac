"""Changes how the whole class is marked: `regrade` takes keywords, and `run_regrade` a request."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from quizgen.api.python_values import answer_text
from quizgen.classfiles.marks import write_marks_file
from quizgen.reviewing.proposals import Request, propose
from quizgen.reviewing.regrade import Regraded, compare_marks, exam_after
from quizgen.store.database import open_store
from quizgen.store.revisions import add_revision, all_revisions
from quizgen.support.arguments import in_range, listed
from quizgen.support.errors import QuizgenError
from quizgen.support.files import AnyPath, refusing_os_errors
from quizgen.support.progress import Progress
from quizgen.support.text import valid_text


def regrade(
    folder: AnyPath,
    parts: Iterable[str] = (),
    *,
    tolerance: Fraction | float | str | None = None,
    relative_tolerance: Fraction | float | str | None = None,
    places: int | None = None,
    significant_figures: int | None = None,
    corrected: AnyPath | None = None,
    accept: object = None,
    drop: bool = False,
    credit: bool = False,
    grades: Mapping[str, float] | str | None = None,
    remark: bool = False,
    undo: int | None = None,
    reason: str = "",
    apply: bool = False,
    progress: Progress | None = None,
) -> Regraded:
    """Works out one change to how the whole class is marked. It is stored only with `apply=True`.

    `parts` are labels (Q2c, or Q2) or names (f1-score.f1, or f1-score).
    """
    if isinstance(grades, Mapping):
        grades = ",".join(f"{grade}={least}" for grade, least in grades.items())
    if significant_figures is not None:
        significant_figures = in_range(significant_figures, "significant_figures", 1, 12)
    request = Request(
        parts=tuple(listed(parts)),
        tolerance=tolerance,
        relative_tolerance=relative_tolerance,
        places=None if places is None else in_range(places, "places", 0, 12),
        significant_figures=significant_figures,
        corrected=corrected,
        accept=None if accept is None else answer_text(accept, "accept"),
        drop=drop,
        credit=credit,
        grades=grades,
        undo=None if undo is None else in_range(undo, "undo", 1, 1_000_000),
        reason=reason,
        remark=remark,
    )
    if misuse := request.misuse():
        raise QuizgenError(re.sub(r"--([\w-]+)", lambda flag: flag[1].replace("-", "_") + "=", misuse))
    return run_regrade(folder, request, apply=apply, progress=progress)


@refusing_os_errors
def run_regrade(
    folder: AnyPath,
    request: Request,
    *,
    apply: bool = False,
    previewed: Regraded | None = None,
    progress: Progress | None = None,
) -> Regraded:
    """Works out a regrade, and stores it if `apply`. It is refused if it no longer does as `previewed`."""
    with open_store(Path(folder)) as store:
        if apply and request.undo and any(x.undoes == request.undo for x in all_revisions(store)):
            write_marks_file(store)  # this will be refused, but a killed run may have left marks.csv behind
        with store.transaction(write=apply):
            proposal = propose(store, request)
            exam = exam_after(store, proposal)
            regraded, keys = compare_marks(store, exam, proposal, progress)
            if previewed and previewed.changes != regraded.changes:
                raise QuizgenError("marks have changed since this regrade was shown. Run it again.", folder)
            if apply and not regraded.is_redundant:
                add_revision(
                    store, proposal.change, proposal.summary, valid_text(request.reason).strip(), exam, keys
                )
                regraded = replace(regraded, number=len(all_revisions(store)))
        # Even when there was nothing to store: a run that was killed may have left marks.csv behind.
        return replace(regraded, problems=write_marks_file(store)) if apply else regraded
