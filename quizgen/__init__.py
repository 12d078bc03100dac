"""An exam question generator and auto-grader for machine learning courses.

The names in `__all__` are the public API. Every module below this one is internal, and may change.
"""

import importlib
from typing import TYPE_CHECKING

from quizgen.support.errors import Problem, QuizgenError

if TYPE_CHECKING:
    from quizgen.api.add import Added, add
    from quizgen.api.authoring import check, init, new, preview
    from quizgen.api.copying import copying
    from quizgen.api.demo import Demo, demo
    from quizgen.api.draw import DrawnQuestion, Marked, Solution, draw
    from quizgen.api.export import export
    from quizgen.api.feedback import Feedback, feedback
    from quizgen.api.generate import Generated, generate
    from quizgen.api.grade import grade
    from quizgen.api.imports import imports, undo_import
    from quizgen.api.mark import HandMarked, mark
    from quizgen.api.questions import Solved, SolvedPart, list_questions, solve
    from quizgen.api.regrade import regrade
    from quizgen.api.report import Reported, report
    from quizgen.api.review import Overridden, PendingAnswer, Reviewed, history, override, review
    from quizgen.api.scan import Scanned, scan
    from quizgen.api.site import Site, site
    from quizgen.authoring.check import Checked
    from quizgen.bank.library import QuestionInfo
    from quizgen.documents.options import Exported
    from quizgen.model.exam import Student
    from quizgen.model.imports import Import, Imported
    from quizgen.model.results import PartResult, SheetResult
    from quizgen.reviewing.copying import Resemblance
    from quizgen.reviewing.history import Event, History
    from quizgen.reviewing.regrade import Change, Regraded
    from quizgen.store.marks import Graded
    from quizgen.store.revisions import Revision
    from quizgen.web.background import Server, serve

__version__ = "0.2.0"
__all__ = [
    "Added",
    "Change",
    "Checked",
    "Demo",
    "DrawnQuestion",
    "Event",
    "Exported",
    "Feedback",
    "Generated",
    "Graded",
    "HandMarked",
    "History",
    "Import",
    "Imported",
    "Marked",
    "Overridden",
    "PartResult",
    "PendingAnswer",
    "Problem",
    "QuestionInfo",
    "QuizgenError",
    "Regraded",
    "Reported",
    "Resemblance",
    "Reviewed",
    "Revision",
    "Scanned",
    "Server",
    "SheetResult",
    "Site",
    "Solution",
    "Solved",
    "SolvedPart",
    "Student",
    "add",
    "check",
    "copying",
    "demo",
    "draw",
    "export",
    "feedback",
    "generate",
    "grade",
    "history",
    "imports",
    "init",
    "list_questions",
    "mark",
    "new",
    "override",
    "preview",
    "regrade",
    "report",
    "review",
    "scan",
    "serve",
    "site",
    "solve",
    "undo_import",
]

# Imported on first use, so that `quizgen --help` does not wait for sympy.
_MODULES = {
    "api.authoring": ("check", "init", "new", "preview"),
    "api.add": ("Added", "add"),
    "api.draw": ("DrawnQuestion", "Marked", "Solution", "draw"),
    "api.mark": ("HandMarked", "mark"),
    "api.regrade": ("regrade",),
    "api.review": ("Overridden", "PendingAnswer", "Reviewed", "history", "override", "review"),
    "authoring.check": ("Checked",),
    "reviewing.history": ("Event", "History"),
    "reviewing.regrade": ("Change", "Regraded"),
    "store.revisions": ("Revision",),
    "web.background": ("Server", "serve"),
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
    "api.site": ("Site", "site"),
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
