"""The kinds of part. Each keeps all its behaviour in one class."""

from typing import Any

from quizgen.kinds.choice import ChoiceKind, MultipleKind
from quizgen.kinds.formula import FormulaKind
from quizgen.kinds.kind import PartKind
from quizgen.kinds.lists import ListKind
from quizgen.kinds.numeric import CountKind, NumberKind
from quizgen.kinds.table import TableKind
from quizgen.kinds.term import TermKind
from quizgen.kinds.written import WrittenKind
from quizgen.model.question import Question

DEFAULT_KIND = "number"
KINDS: dict[str, PartKind[Any]] = {
    "number": NumberKind(),
    "count": CountKind(),
    "list": ListKind(),
    "table": TableKind(),
    "choice": ChoiceKind(),
    "multiple": MultipleKind(),
    "term": TermKind(),
    "formula": FormulaKind(),
    "written": WrittenKind(),
}


def has_written_part(question: Question) -> bool:
    """Returns whether a person has to mark any of the question."""
    return any(KINDS[part.kind].is_marked_by_hand for part in question.parts)


def is_all_written(question: Question) -> bool:
    """Returns whether a person marks all of the question, so that sheets need not differ in it."""
    return all(KINDS[part.kind].is_marked_by_hand for part in question.parts)
