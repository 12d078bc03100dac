"""Fills in the report's templates."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from quizgen.documents.layouts import Layouts
from quizgen.model.exam import Exam
from quizgen.model.sheet import Sheet
from quizgen.reporting.charts import histogram, stack
from quizgen.reporting.excerpts import Excerpts
from quizgen.reporting.naming import Heading, name_items
from quizgen.reporting.statistics.advice import LEAST_FOR_ADVICE
from quizgen.reporting.statistics.distribution import LEAST_FOR_SPREAD
from quizgen.reporting.statistics.parts import LEAST_FOR_DISCRIMINATION, PartStatistics
from quizgen.reporting.statistics.reliability import LEAST_FOR_RELIABILITY
from quizgen.reporting.statistics.summary import Summary
from quizgen.reporting.statistics.suspects import LEAST_FOR_KEY_CHECK
from quizgen.reporting.statistics.topics import SECURE, STRUGGLING
from quizgen.support.numbers import round_half_away

_LEAST_STUDENTS = {
    "advice": LEAST_FOR_ADVICE,
    "spread": LEAST_FOR_SPREAD,
    "key_check": LEAST_FOR_KEY_CHECK,
    "discrimination": LEAST_FOR_DISCRIMINATION,
    "reliability": LEAST_FOR_RELIABILITY,
}


def report_page(exam: Exam, summary: Summary, find_sheet: Callable[[str], Sheet]) -> str:
    """`find_sheet` gives a sheet by its code. It is asked only for the few that the report quotes."""
    layouts = Layouts(exam.templates)
    names = name_items(exam)
    questions: dict[Heading, list[PartStatistics]] = defaultdict(list)
    for part in summary.parts:
        questions[names[part.item].heading].append(part)
    return layouts.render(
        "report/report.html",
        paper=exam.paper,
        shuffled=exam.shuffle,
        summary=summary,
        names=names,
        questions=questions,
        doubted={suspect.item for suspect in summary.keys.suspects},
        excerpts=Excerpts(find_sheet, layouts),
        least=_LEAST_STUDENTS,
        secure=SECURE,
        struggling=STRUGGLING,
        histogram=histogram,
        stack=stack,
        percent=_percent,
        figure=_figure,
        fixed=_fixed,
    )


def _percent(share: float) -> str:
    """0% and 100% are kept for none and all, so a share that would round to either gets a decimal."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{_figure(min(max(100 * share, 0.1), 99.9), 1)}%"
    return f"{int(100 * share + 0.5)}%"


def _figure(number: float | Fraction, places: int = 2) -> str:
    return f"{float(round_half_away(Fraction(number), places)):g}"


def _fixed(number: float) -> str:
    return f"{number:z.2f}".replace("-", "−")
