"""Turns the text of a question file into a Question."""

import ast
import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from quizgen.bank.counts import counts_of, is_whole
from quizgen.bank.data_files import USAGE, data_rows
from quizgen.bank.part_table import formula, read_part
from quizgen.bank.settings import Settings
from quizgen.bank.toml import Table, in_file, literals, parse_toml, read_table
from quizgen.bank.units import with_units, words_in
from quizgen.formula.evaluate import CONSTANT_NAMES, function_name
from quizgen.formula.parse import Formula, Graph
from quizgen.formula.values import Value
from quizgen.model.question import Example, LogBase, Question, Source, Text
from quizgen.support.errors import QuizgenError, suggest

MAX_PARTS = 26  # a letter each
MAX_QUESTION_BYTES = 100_000

FENCE = re.compile(r"^\+\+\+[ \t]*$", re.MULTILINE)
_SPACE = r"(?:[^\S\n]|[\u200b\ufeff])"  # as pasted from a web page, too
_SOLUTION = re.compile(rf"^##{_SPACE}+Solution{_SPACE}*$", re.MULTILINE | re.IGNORECASE)
# A heading of this kind that went unrecognised would print the solution on every sheet.
_NEARLY_SOLUTION = re.compile(
    rf"^{_SPACE}*+(#++{_SPACE}*+[*_]*+|\*\*|__|(?=.*\n[-=]+$)){_SPACE}*+"
    rf"((worked|model){_SPACE})?(solutions?|answers?)_{{0,2}}\W*$",
    re.MULTILINE | re.IGNORECASE,
)
_RESERVED = {"true", "false", "undefined", "story", "loop", "self"}


class FrontMatter(Settings, kw_only=True):
    title: str
    topic: str
    parts: Table
    difficulty: Annotated[int, msgspec.Meta(ge=1, le=3)] = 1
    log_base: LogBase | None = None
    needs: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()
    require: tuple[str, ...] = ()
    invariants: tuple[str, ...] = ()
    stories: dict[str, Table] = msgspec.field(default_factory=dict)
    data: Table = msgspec.field(default_factory=dict)
    draw: Table = msgspec.field(default_factory=dict)
    let: Table = msgspec.field(default_factory=dict)
    symbols: dict[str, str] = msgspec.field(default_factory=dict)
    examples: tuple[Any, ...] = ()


class _ExampleTable(msgspec.Struct):
    given: Table
    expect: Table


@lru_cache(maxsize=256)
def split_file(text: str, check: bool = True) -> tuple[FrontMatter, Text, Text]:
    """Returns the front matter, the body and the solution."""
    opening = FENCE.search(text)
    closing = opening and FENCE.search(text, opening.end())
    if not opening or not closing or text[: opening.start()].strip():
        raise QuizgenError(
            "a question file begins with TOML between two lines of +++. `quizgen new` writes one."
        )

    def line(position: int) -> int:
        return text.count("\n", 0, position) + 1

    padding = "\n" * (line(opening.end()) - 1)  # so that TOML errors give the file's line numbers
    front = read_table(parse_toml(padding + text[opening.end() : closing.start()], check), FrontMatter, "")
    heading = _SOLUTION.search(text, closing.end())
    end, start = heading.span() if heading else (len(text), len(text))
    if check and (near := _NEARLY_SOLUTION.search(text, closing.end(), end)):
        raise QuizgenError("write this heading as '## Solution'.", place=f"line {line(near.start())}")
    return (
        front,
        Text(text[closing.end() : end], "", line(closing.end())),
        Text(text[start:], "", line(start)),
    )


def parse_question(source: Source, check: bool = True) -> Question:
    """Returns the question. An issued one is read without `check`, so a newer rule cannot lock it out.

    Every rule that building a question does not need must therefore depend on `check`.
    """
    with in_file(source.file):
        front, body, solution = split_file(source.text, check)
        if check and not 1 <= len(front.parts) <= MAX_PARTS:
            raise QuizgenError(f"give from 1 to {MAX_PARTS} parts.", place="parts")
        parts = tuple(read_part(name, raw, front, front.log_base, check) for name, raw in front.parts.items())
        words = words_in(front.title, body.source, front.stories, front.data)
        parts = tuple(with_units(part, words) for part in parts)
        draws = {name: formula(raw, f"draw.{name}") for name, raw in front.draw.items()}
        named = {name: formula(raw, f"let.{name}") for name, raw in front.let.items()}
        if check:
            _check_definitions(front, {name for part in parts for name in part.variables})
        graph = Graph(draws | named | {part.name: part.answer for part in parts if part.answer})
        rows = data_rows(front.data, source.data_files, Path(source.file).parent)
        question = Question(
            source=source,
            title=front.title,
            topic=front.topic,
            difficulty=front.difficulty,
            stories={name: literals(table, f"stories.{name}") for name, table in front.stories.items()},
            data=literals({name: x for name, x in front.data.items() if name not in rows}, "data"),
            data_rows=rows,
            draws=tuple(name for name in graph.order if name in draws),
            graph=graph,
            symbols=front.symbols,
            require=tuple(formula(raw, f"require[{n}]") for n, raw in enumerate(front.require, 1)),
            invariants=tuple(formula(raw, f"invariants[{n}]") for n, raw in enumerate(front.invariants, 1)),
            parts=parts,
            examples=tuple(_example(raw, f"examples[{n}]") for n, raw in enumerate(front.examples, 1)),
            formulas=front.formulas,
            body=body,
            solution=solution,
            needs=frozenset(front.needs),
        )
        if check:
            _check_uses(question)
            _check_order_of_parts(question)
            _check_examples(question)
            _check_data_files(question)
    return question


def names_in(question: Question) -> frozenset[str]:
    """Returns every name that the question's formulas and text may use."""
    variables = [name for part in question.parts for name in part.variables]
    story = ["story"] if question.stories else []
    return CONSTANT_NAMES.union(
        question.graph.formulas, question.data, variables, story, ["without", "omitted"]
    )


def check_pins(question: Question, pinned: dict[str, Value], place: str) -> None:
    """Raises unless a teacher may set these values."""
    _check_pin_names(question, pinned, place)
    broken = {name for name, value in pinned.items() if not is_whole(value)}
    for name in sorted(broken and broken & counts_of(question)):
        raise QuizgenError(
            f"'{name}' is a count in {question.id}. Use only whole numbers for it.", place=place
        )


def _check_pin_names(question: Question, pinned: dict[str, Value], place: str) -> None:
    pinnable = [*question.draws, *(["story"] if question.stories else [])]
    for name, value in pinned.items():
        if name not in pinnable:
            raise QuizgenError(f"{question.id} draws no '{name}'. {suggest(name, pinnable)}", place=place)
        if name == "story" and str(value) not in question.stories:
            cure = suggest(str(value), question.stories)
            raise QuizgenError(f"{question.id} has no story '{value}'. {cure}", place=place)


def _example(raw: object, place: str) -> Example:
    table = read_table(raw, _ExampleTable, place)
    expect = {name: formula(value, f"{place}.expect.{name}") for name, value in table.expect.items()}
    return Example(literals(table.given, f"{place}.given"), expect)


def _check_definitions(front: FrontMatter, variables: set[str]) -> None:
    tables = {"data": front.data, "draw": front.draw, "let": front.let, "parts": front.parts}
    defined: dict[str, str] = {}
    for table, names in {**tables, "variables": sorted(variables)}.items():
        for name in names:
            place = f"{table}.{name}"
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
                raise QuizgenError(
                    "use only the letters a to z, digits and _, starting with a letter.", place=place
                )
            if keyword.iskeyword(name) or name in _RESERVED:
                raise QuizgenError(f"'{name}' is a reserved word. Choose another name.", place=place)
            if defined.setdefault(name, table) != table:
                raise QuizgenError(
                    f"'{name}' is already defined under [{defined[name]}]. Rename one.", place=place
                )
    story_keys = {key for story in front.stories.values() for key in story}
    for name, story in front.stories.items():
        if missing := sorted(story_keys - story.keys()):
            raise QuizgenError(
                f"'{missing[0]}' is missing. Give every story the same keys.", place=f"stories.{name}"
            )


def _all_formulas(question: Question) -> Iterator[Formula]:
    yield from (*question.graph.formulas.values(), *question.require, *question.invariants)
    for part in question.parts:
        yield from (*part.formulas, *part.routes, *(mistake.answer for mistake in part.mistakes))
    for example in question.examples:
        yield from example.expect.values()


def _check_uses(question: Question) -> None:
    known = names_in(question)
    for located_formula in _all_formulas(question):
        for name in sorted(located_formula.names - known - question.data_rows.keys()):
            raise QuizgenError(
                f"'{name}' is not defined. {suggest(name, known)}", place=located_formula.place
            )
        if located_formula.is_random and not located_formula.place.startswith("draw."):
            raise QuizgenError(
                "only [draw] may be random. Draw the value there and name it here.",
                place=located_formula.place,
            )
    for name in question.symbols.keys() - known:
        raise QuizgenError(f"'{name}' is not defined. {suggest(name, known)}", place=f"symbols.{name}")


def _check_data_files(question: Question) -> None:
    """Reads each file through, and allows no use of it but to draw rows."""
    for rows in question.data_rows.values():
        len(rows)
    for located_formula in _all_formulas(question):
        nodes = list(ast.walk(located_formula.tree))
        calls = (x for x in nodes if isinstance(x, ast.Call) and function_name(x) in ("sample", "choice"))
        pools = [call.args[0] for call in calls if call.args]
        for node in (x for x in nodes if isinstance(x, ast.Name) and x.id in located_formula.names):
            value = question.data.get(node.id)
            if node in pools and type(value) in (str, dict) and re.search(r"(?i)\.[ct]sv", str(value)):
                raise QuizgenError(f"name the file and its columns, as in {USAGE}.", place=f"data.{node.id}")
            if node not in pools and node.id in question.data_rows:
                raise QuizgenError(only_drawn(node.id), place=located_formula.place)


def only_drawn(name: str) -> str:
    """Returns what to say of any other use of a data file."""
    return f"'{name}' is a whole file. Take some rows under [draw], as in sample({name}, 10), and use those."


def _check_order_of_parts(question: Question) -> None:
    for position, part in enumerate(question.parts):
        later = {other.name for other in question.parts[position + 1 :]}
        if part.name in question.graph.dependencies(part.routes):
            raise QuizgenError("a route cannot use the part itself.", place=f"parts.{part.name}.routes")
        for name in sorted(question.graph.dependencies((*part.formulas, *part.routes)) & later):
            raise QuizgenError(
                f"this uses the later part '{name}'. Put that part first.", place=f"parts.{part.name}"
            )


def _check_examples(question: Question) -> None:
    for number, example in enumerate(question.examples, 1):
        _check_pin_names(question, dict(example.given), f"examples[{number}].given")
        for name in example.expect.keys() - question.graph.formulas.keys():
            cure = suggest(name, question.graph.formulas)
            raise QuizgenError(f"'{name}' has no formula. {cure}", place=f"examples[{number}].expect")
