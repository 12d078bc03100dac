"""An exam question generator and auto-grader for machine learning courses.

The names in `__all__` are the public API. Every module below this one is internal, and may change.
"""

import importlib
from typing import TYPE_CHECKING

from quizgen.errors import Problem, QuizgenError

if TYPE_CHECKING:
    from quizgen.operations.export import export
    from quizgen.operations.generate import generate
    from quizgen.operations.grade import grade
    from quizgen.operations.questions import list_questions
    from quizgen.operations.solve import solve

__version__ = "0.1.0"
__all__ = ["Problem", "QuizgenError", "export", "generate", "grade", "list_questions", "solve"]

# Imported on first use, so that `quizgen --help` does not wait for sympy.
_MODULES = {
    "export": "operations.export",
    "generate": "operations.generate",
    "grade": "operations.grade",
    "list_questions": "operations.questions",
    "solve": "operations.solve",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'quizgen' has no attribute '{name}'")
        return getattr(importlib.import_module(f"quizgen.{_MODULES[name]}"), name)
