"""Reads one [parts.NAME] table of a question file."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

import msgspec

from quizgen.bank.settings import Settings
from quizgen.bank.toml import Table, amount, literal, read_table
from quizgen.formula.parse import Formula, parse_formula
from quizgen.kinds import DEFAULT_KIND, KINDS
from quizgen.model.question import LogBase, Mistake, Part, RubricItem, Statement, Text, Tolerance
from quizgen.support.errors import QuizgenError, suggest

MAX_MARKS = 1_000
_DEFAULT_OPTIONS = 4

_ALWAYS = {"kind", "ask", "marks", "needs"}


class _MistakeTable(msgspec.Struct):
    answer: Any
    feedback: str
    credit: Any = 0
    needs: tuple[str, ...] = ()


class _OptionTable(msgspec.Struct):
    text: str
    correct: bool | str
    why: str = ""
    group: str | None = None
    mistake: str | None = None
    needs: tuple[str, ...] = ()


class _RubricTable(msgspec.Struct):
    text: str
    marks: Any = 1


class _PartTable(Settings, kw_only=True):
    ask: str
    kind: str = DEFAULT_KIND
    answer: Any = None
    marks: Any = 1
    range: tuple[Any, Any] | None = None
    allow_undefined: bool = False
    unit: Annotated[str, msgspec.Meta(max_length=20)] = ""
    routes: Annotated[tuple[Any, ...], msgspec.Meta(max_length=5)] = ()
    mistakes: Table = msgspec.field(default_factory=dict)
    options: tuple[Any, ...] = ()
    show: Annotated[int, msgspec.Meta(ge=2, le=8)] | None = None
    shuffle: bool = True
    keep_digits: bool = False
    variables: tuple[str, ...] = ()
    model_answer: str = ""
    needs: tuple[str, ...] = ()
    rubric: Table = msgspec.field(default_factory=dict)


def formula(written: object, place: str) -> Formula:
    if isinstance(written, bool):
        return parse_formula(str(written).lower(), place)
    if not isinstance(written, str | int | Decimal):
        raise QuizgenError('write a formula in quotes, such as "a / b" or "[1, 2]".', place=place)
    return parse_formula(str(written), place)


def read_part(name: str, raw: Table, question: Settings, log_base: LogBase | None, check: bool) -> Part:
    place = f"parts.{name}"
    table = _shared_keys(raw, place, check)
    kind = KINDS[table.kind]
    own = {key: value for key, value in raw.items() if key in kind.own_keys.__struct_fields__}
    low, high = _range(table, f"{place}.range")
    options = enumerate(table.options, 1)
    marks = amount(table.marks, f"{place}.marks", MAX_MARKS) if check else Fraction(table.marks)
    items = {key: _rubric_item(key, item, f"{place}.rubric.{key}") for key, item in table.rubric.items()}
    if items:
        marks = _marks_with_rubric(marks if "marks" in raw else None, [x for _, x in items.values()], place)
    part = Part(
        name=name,
        kind=table.kind,
        ask=Text(table.ask, f"{place}.ask"),
        answer=None if table.answer is None else formula(table.answer, f"{place}.answer"),
        marks=marks,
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
        keep_digits=table.keep_digits,
        needs=frozenset(table.needs),
        variables=table.variables,
        unit=" ".join(table.unit.split()),
        own=read_table(own, kind.own_keys, place),
        routes=tuple(formula(raw, f"{place}.routes[{n}]") for n, raw in enumerate(table.routes, 1)),
        model_answer=Text(table.model_answer, f"{place}.model_answer") if table.model_answer else None,
        rubric=tuple(RubricItem(key, text, worth / marks) for key, (text, worth) in items.items()),
    )
    return table.applied(question.applied(kind.complete(part, raw.keys()), ""), place)


def _shared_keys(raw: Table, place: str, check: bool) -> _PartTable:
    """Reads the keys that kinds share, and refuses any key that this part's kind does not take."""
    if not isinstance(raw, dict):
        raise QuizgenError("this must be a table of keys and values.", place=place)
    takes = {name: {*_ALWAYS, *x.shared_keys, *x.own_keys.__struct_fields__} for name, x in KINDS.items()}
    known = set().union(*takes.values())
    for key in raw.keys() - known if check else ():
        raise QuizgenError(
            f"there is no such key here. {suggest(key, sorted(known))}", place=f"{place}.{key}"
        )
    shared = {key: value for key, value in raw.items() if key in _PartTable.__struct_fields__}
    table = read_table(shared, _PartTable, place)
    if table.kind not in KINDS:
        message = f"{table.kind!r} is not allowed. Choose from: {', '.join(map(repr, KINDS))}."
        raise QuizgenError(message, place=f"{place}.kind")
    for key in raw.keys() - takes[table.kind] if check else ():
        kinds = " or ".join(f'"{name}"' for name, keys in takes.items() if key in keys)
        raise QuizgenError(
            f"this does nothing here. Remove it, or set kind = {kinds}.", place=f"{place}.{key}"
        )
    return table


def _range(table: _PartTable, place: str) -> tuple[Fraction | None, Fraction | None]:
    if table.range is None:
        return None, None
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
        frozenset(table.needs),
    )


def _rubric_item(name: str, raw: object, place: str) -> tuple[Text, Fraction]:
    # Markers type these names with spaces between them, and a spreadsheet must not take one for a number.
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
        raise QuizgenError(
            "use only the letters a to z, digits, - and _, starting with a letter.", place=place
        )
    table = read_table(raw, _RubricTable, place)
    if not table.text.strip():
        raise QuizgenError("say what the marker should look for.", place=f"{place}.text")
    marks = literal(table.marks, f"{place}.marks")
    if type(marks) not in (int, Fraction) or abs(marks) > MAX_MARKS:
        raise QuizgenError(
            f"write a number from -{MAX_MARKS:,} to {MAX_MARKS:,}, without quotes.", place=f"{place}.marks"
        )
    return Text(table.text, f"{place}.text"), Fraction(marks)


def _marks_with_rubric(stated: Fraction | None, items: list[Fraction], place: str) -> Fraction:
    """Returns the part's marks, which unless stated are all that its rubric can give."""
    marks = sum((x for x in items if x > 0), Fraction(0)) if stated is None else stated
    if not 0 < marks <= MAX_MARKS:
        raise QuizgenError(
            f"a part with a rubric needs marks above 0, and at most {MAX_MARKS:,}.", place=f"{place}.marks"
        )
    return marks


def _statement(raw: object, place: str) -> Statement:
    table = read_table(raw, _OptionTable, place)
    return Statement(
        Text(table.text, f"{place}.text"),
        formula(table.correct, f"{place}.correct"),
        Text(table.why, f"{place}.why"),
        table.group,
        table.mistake,
        frozenset(table.needs),
    )
