"""The function `regrade`, which takes its change as keywords."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from quizgen.api import review
from quizgen.api.python_values import answer_text
from quizgen.reviewing.proposals import Request
from quizgen.reviewing.regrade import Regraded
from quizgen.support.arguments import in_range, listed
from quizgen.support.errors import QuizgenError
from quizgen.support.files import AnyPath
from quizgen.support.progress import Progress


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
    return review.regrade(folder, request, apply=apply, progress=progress)
