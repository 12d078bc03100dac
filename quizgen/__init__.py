"""An exam question generator and auto-grader for machine learning courses.

The names in `__all__` are the public API. Every module below this one is internal, and may change.
"""

import importlib
from typing import TYPE_CHECKING

from quizgen.errors import Problem, QuizgenError

if TYPE_CHECKING:
    from quizgen.bank.exam import Student
    from quizgen.bank.library import QuestionInfo
    from quizgen.marking.results import PartResult, SheetResult
    from quizgen.operations.demo import Demo, demo
    from quizgen.operations.export import export
    from quizgen.operations.exports.request import Exported
    from quizgen.operations.feedback import Feedback, feedback
    from quizgen.operations.generate import Generated, generate
    from quizgen.operations.grade import Graded, grade
    from quizgen.operations.questions import list_questions
    from quizgen.operations.report import Reported, report
    from quizgen.operations.scan import Scanned, scan
    from quizgen.operations.solve import Solved, SolvedPart, solve
    from quizgen.operations.starter import init

__version__ = "0.1.0"
__all__ = [
    "Demo",
    "Exported",
    "Feedback",
    "Generated",
    "Graded",
    "PartResult",
    "Problem",
    "QuestionInfo",
    "QuizgenError",
    "Reported",
    "Scanned",
    "SheetResult",
    "Solved",
    "SolvedPart",
    "Student",
    "demo",
    "export",
    "feedback",
    "generate",
    "grade",
    "init",
    "list_questions",
    "report",
    "scan",
    "solve",
]

# Imported on first use, so that `quizgen --help` does not wait for sympy.
_MODULES = {
    "bank.exam": ("Student",),
    "bank.library": ("QuestionInfo",),
    "marking.results": ("PartResult", "SheetResult"),
    "operations.demo": ("Demo", "demo"),
    "operations.export": ("export",),
    "operations.exports.request": ("Exported",),
    "operations.feedback": ("Feedback", "feedback"),
    "operations.generate": ("Generated", "generate"),
    "operations.grade": ("Graded", "grade"),
    "operations.questions": ("list_questions",),
    "operations.report": ("Reported", "report"),
    "operations.scan": ("Scanned", "scan"),
    "operations.solve": ("Solved", "SolvedPart", "solve"),
    "operations.starter": ("init",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"quizgen.{module}"), name)
        raise AttributeError(f"module 'quizgen' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
