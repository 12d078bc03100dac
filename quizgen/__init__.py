"""An exam question generator and auto-grader for machine learning courses.

The names in `__all__` are the public API. Every module below this one is internal, and may change.
"""

import importlib
from typing import TYPE_CHECKING

from quizgen.support.errors import Problem, QuizgenError

if TYPE_CHECKING:
    from quizgen.api.authoring import init
    from quizgen.api.copying import copying
    from quizgen.api.demo import Demo, demo
    from quizgen.api.export import export
    from quizgen.api.feedback import Feedback, feedback
    from quizgen.api.generate import Generated, generate
    from quizgen.api.grade import grade
    from quizgen.api.imports import imports, undo_import
    from quizgen.api.questions import Solved, SolvedPart, list_questions, solve
    from quizgen.api.report import Reported, report
    from quizgen.api.scan import Scanned, scan
    from quizgen.bank.library import QuestionInfo
    from quizgen.documents.options import Exported
    from quizgen.model.exam import Student
    from quizgen.model.imports import Import, Imported
    from quizgen.model.results import PartResult, SheetResult
    from quizgen.reviewing.copying import Resemblance
    from quizgen.store.marks import Graded

__version__ = "0.2.0"
__all__ = [
    "Demo",
    "Exported",
    "Feedback",
    "Generated",
    "Graded",
    "Import",
    "Imported",
    "PartResult",
    "Problem",
    "QuestionInfo",
    "QuizgenError",
    "Reported",
    "Resemblance",
    "Scanned",
    "SheetResult",
    "Solved",
    "SolvedPart",
    "Student",
    "copying",
    "demo",
    "export",
    "feedback",
    "generate",
    "grade",
    "imports",
    "init",
    "list_questions",
    "report",
    "scan",
    "solve",
    "undo_import",
]

# Imported on first use, so that `quizgen --help` does not wait for sympy.
_MODULES = {
    "api.authoring": ("init",),
    "api.copying": ("copying",),
    "reviewing.copying": ("Resemblance",),
    "api.demo": ("Demo", "demo"),
    "api.export": ("export",),
    "api.feedback": ("Feedback", "feedback"),
    "api.generate": ("Generated", "generate"),
    "api.grade": ("grade",),
    "api.imports": ("imports", "undo_import"),
    "model.imports": ("Import", "Imported"),
    "store.marks": ("Graded",),
    "api.questions": ("Solved", "SolvedPart", "list_questions", "solve"),
    "api.report": ("Reported", "report"),
    "api.scan": ("Scanned", "scan"),
    "bank.library": ("QuestionInfo",),
    "documents.options": ("Exported",),
    "model.exam": ("Student",),
    "model.results": ("PartResult", "SheetResult"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"quizgen.{module}"), name)
        raise AttributeError(f"module 'quizgen' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
