"""Lists the bank."""

from collections.abc import Iterable

from quizgen.bank.library import Library, QuestionInfo
from quizgen.operations.arguments import listed, listed_paths
from quizgen.operations.paths import AnyPath, refusing_os_errors


@refusing_os_errors
def list_questions(topics: Iterable[str] = (), *, banks: Iterable[AnyPath] = ()) -> list[QuestionInfo]:
    """The questions on the given topics, or all, from the built-in bank and the given folders."""
    return Library(listed_paths(banks)).summaries(listed(topics))
