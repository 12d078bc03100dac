"""The kinds of part. Each keeps all its behaviour in one class."""

from typing import Any

from quizgen.marking.kinds.choice import ChoiceKind, MultipleKind
from quizgen.marking.kinds.formula import FormulaKind
from quizgen.marking.kinds.kind import PartKind
from quizgen.marking.kinds.numeric import CountKind, ListKind, NumberKind
from quizgen.marking.kinds.term import TermKind

DEFAULT_KIND = "number"
KINDS: dict[str, PartKind[Any]] = {
    "number": NumberKind(),
    "count": CountKind(),
    "list": ListKind(),
    "choice": ChoiceKind(),
    "multiple": MultipleKind(),
    "term": TermKind(),
    "formula": FormulaKind(),
}
