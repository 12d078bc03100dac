"""Reads one [parts.NAME] table of a question file."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

import msgspec

from quizgen.bank.question import Kind, LogBase, Mistake, Part, Statement, Text, Tolerance
from quizgen.bank.settings import Settings
from quizgen.bank.toml import Table, amount, literal, read_table
from quizgen.errors import QuizgenError
from quizgen.formula.parse import Formula, parse_formula

MAX_MARKS = 1_000
_DEFAULT_OPTIONS = 4

_ALWAYS = {"kind", "ask", "marks"}
_COMPUTED = {"answer", "mistakes"}
_ROUNDED = {"range", "places", "significant_figures", "tolerance", "relative_tolerance"}
_LISTED = {"options", "show", "shuffle"}
_KEYS: dict[Kind, set[str]] = {
    "number": _COMPUTED | _ROUNDED | {"follow_through", "routes", "allow_undefined"},
    "count": _COMPUTED | {"range", "follow_through", "routes", "halves"},
    "list": _COMPUTED | _ROUNDED | {"follow_through", "routes", "ordered"},
    "choice": _COMPUTED | _LISTED | {"range", "places", "significant_figures"},
    "multiple": _LISTED,
    "term": _COMPUTED | {"synonyms"},
    "formula": _COMPUTED | {"variables", "range"},
}


class _MistakeTable(msgspec.Struct):
    answer: Any
    feedback: str
    credit: Any = 0


class _OptionTable(msgspec.Struct):
    text: str
    correct: bool | str
    why: str = ""
    group: str | None = None
    mistake: str | None = None


class _PartTable(Settings, kw_only=True):
    ask: str
    kind: Kind = "number"
    answer: Any = None
    marks: Any = 1
    range: tuple[Any, Any] | None = None
    allow_undefined: bool = False
    halves: bool = False
    routes: Annotated[tuple[Any, ...], msgspec.Meta(max_length=5)] = ()
    mistakes: Table = msgspec.field(default_factory=dict)
    options: tuple[Any, ...] = ()
    show: Annotated[int, msgspec.Meta(ge=2, le=8)] | None = None
    shuffle: bool = True
    synonyms: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    ordered: bool = True
    variables: tuple[str, ...] = ()


def formula(written: object, place: str) -> Formula:
    if isinstance(written, bool):
        return parse_formula(str(written).lower(), place)
    if not isinstance(written, str | int | Decimal):
        raise QuizgenError('write a formula in quotes, such as "a / b" or "[1, 2]".', place=place)
    return parse_formula(str(written), place)


def read_part(name: str, raw: Table, question: Settings, log_base: LogBase | None) -> Part:
    place = f"parts.{name}"
    table = read_table(raw, _PartTable, place)
    _check_keys(table, raw, place)
    low, high = _range(table, f"{place}.range")
    options = enumerate(table.options, 1)
    part = Part(
        name=name,
        kind=table.kind,
        ask=Text(table.ask, f"{place}.ask"),
        answer=None if table.answer is None else formula(table.answer, f"{place}.answer"),
        marks=amount(table.marks, f"{place}.marks", MAX_MARKS),
        tolerance=Tolerance(),
        follow_through=Fraction(1),
        mistakes=tuple(
            _mistake(key, item, f"{place}.mistakes.{key}") for key, item in table.mistakes.items()
        ),
        low=low,
        high=high,
        allow_undefined=table.allow_undefined,
        log_base=log_base,
        statements=tuple(_statement(item, f"{place}.options[{number}]") for number, item in options),
        show=table.show or min(len(table.options) or _DEFAULT_OPTIONS, _DEFAULT_OPTIONS),
        shuffle=table.shuffle,
        synonyms=table.synonyms,
        ordered=table.ordered,
        variables=table.variables,
        halves=table.halves,
        routes=tuple(formula(raw, f"{place}.routes[{n}]") for n, raw in enumerate(table.routes, 1)),
    )
    return table.applied(question.applied(part, ""), place)


def _check_keys(table: _PartTable, raw: Table, place: str) -> None:
    for key in raw.keys() - _ALWAYS - _KEYS[table.kind]:
        kinds = " or ".join(f'"{kind}"' for kind, keys in _KEYS.items() if key in keys)
        raise QuizgenError(
            f"this does nothing here. Remove it, or set kind = {kinds}.", place=f"{place}.{key}"
        )
    if table.options and raw.keys() & _COMPUTED:
        raise QuizgenError(
            "with 'options', mark what is right with 'correct', not 'answer' or 'mistakes'.", place=place
        )
    if not table.options and table.answer is None:
        raise QuizgenError(
            f"'{'options' if table.kind == 'multiple' else 'answer'}' is missing. Add it.", place=place
        )
    if table.options and len(table.options) < (table.show or 2):
        raise QuizgenError(f"give at least {table.show or 2} options.", place=f"{place}.options")
    if table.kind == "formula" and not table.variables:
        raise QuizgenError("""'variables' is missing. List the symbols, as in ["a", "b"].""", place=place)


def _range(table: _PartTable, place: str) -> tuple[Fraction | None, Fraction | None]:
    if table.range is None:
        return (Fraction(0) if table.kind == "count" else None), None
    if any(type(end) not in (int, Decimal) or Decimal(end).is_nan() for end in table.range):
        raise QuizgenError("write two numbers, as in [0, 1] or [0, inf].", place=place)
    low, high = (None if Decimal(end).is_infinite() else Fraction(literal(end, place)) for end in table.range)
    if table.range[0] >= table.range[1]:
        raise QuizgenError("put the lower end first.", place=place)
    return low, high


def _mistake(name: str, raw: object, place: str) -> Mistake:
    table = read_table(raw, _MistakeTable, place)
    return Mistake(
        name,
        formula(table.answer, f"{place}.answer"),
        Text(table.feedback, f"{place}.feedback"),
        amount(table.credit, f"{place}.credit", 1),
    )


def _statement(raw: object, place: str) -> Statement:
    table = read_table(raw, _OptionTable, place)
    return Statement(
        Text(table.text, f"{place}.text"),
        formula(table.correct, f"{place}.correct"),
        Text(table.why, f"{place}.why"),
        table.group,
        table.mistake,
    )
