"""The kinds of part. Each keeps all its behaviour in one class."""

from typing import Any

from quizgen.kinds.choice import ChoiceKind, MultipleKind
from quizgen.kinds.formula import FormulaKind
from quizgen.kinds.kind import PartKind
from quizgen.kinds.numeric import CountKind, ListKind, NumberKind
from quizgen.kinds.term import TermKind
from quizgen.kinds.written import WrittenKind

DEFAULT_KIND = "number"
KINDS: dict[str, PartKind[Any]] = {
    "number": NumberKind(),
    "count": CountKind(),
    "list": ListKind(),
    "choice": ChoiceKind(),
    "multiple": MultipleKind(),
    "term": TermKind(),
    "formula": FormulaKind(),
    "written": WrittenKind(),
}
