"""Reads the TOML of question files and exam files, with errors that say where and what to do."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from quizgen.errors import QuizgenError, suggest
from quizgen.formula.values import FormulaError, Value, from_literal

MAX_FILE_BYTES = 500_000

Table = dict[str, Any]
S = TypeVar("S", bound=msgspec.Struct)

# What "\frac", "\beta", "\rho", "\times" and "\neq" turn into between double quotes.
_EATEN_BACKSLASH = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|(?<![\n\t])\t(?=[a-z])|\n(?=(?:eq|abla|otin)\b)")
_QUOTES = "Put text that holds a backslash in single quotes: '\\frac{1}{2}'."
_TYPE_NAMES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "decimal.Decimal": "a decimal number",
    "bool": "true or false",
    "array": "a list in [ ]",
    "object": "a table",
}


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise QuizgenError(f"cannot be read ({error.strerror}). Check the path.", path) from None
    if len(data) > MAX_FILE_BYTES:
        raise QuizgenError(f"is larger than {MAX_FILE_BYTES:,} bytes. Split it up.", path)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise QuizgenError("this is not UTF-8. Save the file as UTF-8.", path, f"line {line}") from None
    return re.sub(r"\r\n?", "\n", text)


@contextmanager
def in_file(file: object) -> Iterator[None]:
    """Names the file in any error that does not name one yet."""
    try:
        yield
    except FormulaError as error:
        raise QuizgenError(str(error), file, error.place) from None
    except QuizgenError as error:
        raise QuizgenError(error.problem.message, error.problem.file or file, error.problem.place) from None


def parse_toml(text: str) -> Table:
    try:
        table = tomllib.loads(text, parse_float=Decimal)
        _refuse_control_characters(table, "")
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rstrip(")").rpartition(" (at ")
        has_backslash = "'\\'" in cause or "hex" in cause
        cure = _QUOTES if has_backslash else "Check the quotes (straight ones), brackets and commas there."
        raise QuizgenError(f"not valid TOML ({cause}). {cure}", place=place) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise QuizgenError("a list is nested too deeply, or a number is too long. Simplify it.") from None
    return table


def _refuse_control_characters(value: object, place: str) -> None:
    if isinstance(value, str) and (found := _EATEN_BACKSLASH.search(value)):
        raise QuizgenError(
            f"the text holds the control character {found[0]!r}, as LaTeX does in double quotes. {_QUOTES}",
            place=place,
        )
    if isinstance(value, dict):
        for key, item in value.items():
            _refuse_control_characters(item, inside(place, key))
    if isinstance(value, list):
        for position, item in enumerate(value, 1):
            _refuse_control_characters(item, f"{place}[{position}]")


def inside(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


def read_table(table: object, shape: type[S], place: str) -> S:
    if not isinstance(table, dict):
        raise QuizgenError("this must be a table of keys and values.", place=place)
    for key in table.keys() - set(shape.__struct_fields__):
        cure = suggest(key, shape.__struct_fields__)
        raise QuizgenError(f"there is no such key here. {cure}", place=inside(place, key))
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$.")
        if missing := re.search(r"missing required field `(\w+)`", cause):
            raise QuizgenError(f"'{missing[1]}' is missing. Add it.", place=place) from None
        key = re.split(r"[`\[.]", path)[0]
        raise QuizgenError(_in_plain_words(cause, shape, key), place=inside(place, key)) from None


def _in_plain_words(cause: str, shape: type[msgspec.Struct], key: str) -> str:
    if "enum value" in cause:
        choices = re.findall(
            r"Literal\[(.*?)\]", str({f.name: f.type for f in msgspec.structs.fields(shape)}[key])
        )
        return f"{cause.split('value ')[-1]} is not allowed. Choose from: {', '.join(choices)}."

    def plainly(types: re.Match[str]) -> str:
        return " or ".join(_TYPE_NAMES.get(name, name) for name in types[1].split(" | ") if name != "null")

    return re.sub(r"`(.*?)`", plainly, cause).replace("Expected", "write").replace(", got", ", not") + "."


def literal(value: object, place: str) -> Value:
    try:
        return from_literal(value)
    except FormulaError as error:
        error.place = place
        raise


def amount(value: object, place: str, most: int) -> Fraction:
    """A number from 0 to `most`."""
    number = literal(value, place)
    if type(number) not in (int, Fraction) or not 0 <= number <= most:
        raise QuizgenError(f"write a number from 0 to {most:,}, without quotes.", place=place)
    return Fraction(number)


def literals(table: Mapping[str, object], place: str) -> dict[str, Value]:
    return {name: literal(value, inside(place, name)) for name, value in table.items()}
