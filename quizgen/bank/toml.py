"""Reads the TOML of question files and exam files, with errors that say where and what to do."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from quizgen.formula.values import FormulaError, Value, from_literal
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.text import decode_text

MAX_FILE_BYTES = 500_000
MAX_NESTING = 30

Table = dict[str, Any]
S = TypeVar("S", bound=msgspec.Struct)

# What "\frac", "\beta", "\rho", "\times" and "\neq" turn into between double quotes.
_EATEN_BACKSLASH = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]|(?<![\n\t])\t(?=[a-z])|\n(?=(?:eq|abla|otin)\b)")
# tomllib takes time and memory that grow with the square of a key's length.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200d\u202f\u3000\ufeff]")
_TOO_DEEP = "a list or a table is nested too deeply, or a number is too long. Simplify it."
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


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    """Returns the text of a question, exam or template file, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise QuizgenError(f"cannot be read ({error.strerror}). Check the path.", path) from None
    if len(data) > most_bytes:
        raise QuizgenError(f"is larger than {most_bytes:,} bytes. Split it up.", path)
    decoded = decode_text(data, path)
    if not decoded.is_unicode:  # a wrong guess would change a sign in a question, and nobody would be asked
        line = data.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        raise QuizgenError("this is not UTF-8. Save the file as UTF-8.", path, f"line {line}")
    return re.sub(r"\r\n?", "\n", decoded.text)


@contextmanager
def in_file(file: object) -> Iterator[None]:
    """Names the file in any error that does not name one yet."""
    try:
        yield
    except FormulaError as error:
        raise QuizgenError(str(error), file, error.place) from None
    except QuizgenError as error:
        raise QuizgenError(error.problem.message, error.problem.file or file, error.problem.place) from None


def parse_toml(text: str, check: bool = True) -> Table:
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise QuizgenError(_TOO_DEEP, place=f"line {line}")
    try:
        table = tomllib.loads(text, parse_float=Decimal)
        if check:
            check_values(table, "")
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rstrip(")").rpartition(" (at ")
        raise QuizgenError(f"not valid TOML ({cause}). {_cure(text, cause, place)}", place=place) from None
    except (RecursionError, ValueError, ArithmeticError):
        raise QuizgenError(_TOO_DEEP) from None
    return table


def write_toml(table: Mapping[str, object]) -> str:
    """Returns TOML with a line for each key."""
    keys = (key if re.fullmatch(r"[A-Za-z_]+", key) else inline(key) for key in table)
    return "".join(f"{key} = {inline(x)}\n" for key, x in zip(keys, table.values(), strict=True))


def inline(value: object) -> str:
    """Returns a value as TOML on one line."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{inline(key)} = {inline(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)  # JSON's escapes are also TOML's
    return str(value).replace("Infinity", "inf").replace("NaN", "nan")


def _cure(text: str, cause: str, place: str) -> str:
    if "'\\'" in cause or "hex" in cause:
        return _QUOTES
    if at := re.fullmatch(r"line (\d+), column (\d+)", place):
        rest = text.split("\n")[int(at[1]) - 1][int(at[2]) - 1 :]
        if odd := _ODD_SPACE.match(rest):
            return f"There is a special space there (U+{ord(odd[0]):04X}). Delete it, and type a plain one."
        if rest.startswith("```"):
            return "Remove the lines of backticks."
    return "Check the quotes (straight ones), brackets and commas there."


def check_values(value: object, place: str, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise QuizgenError(_TOO_DEEP, place=place)
    if isinstance(value, str) and (found := _EATEN_BACKSLASH.search(value)):
        raise QuizgenError(
            f"the text holds the control character {found[0]!r}, as LaTeX does in double quotes. {_QUOTES}",
            place=place,
        )
    if isinstance(value, dict):
        for key, item in value.items():
            check_values(item, inside(place, key), depth + 1)
    if isinstance(value, list):
        for position, item in enumerate(value, 1):
            check_values(item, f"{place}[{position}]", depth + 1)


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
        raise QuizgenError(_type_error_message(cause, shape, key), place=inside(place, key)) from None


def _type_error_message(cause: str, shape: type[msgspec.Struct], key: str) -> str:
    if "enum value" in cause:
        choices = re.findall(
            r"Literal\[(.*?)\]", str({f.name: f.type for f in msgspec.structs.fields(shape)}[key])
        )
        return f"{cause.split('value ')[-1]} is not allowed. Choose from: {', '.join(choices)}."

    def type_names(types: re.Match[str]) -> str:
        return " or ".join(_TYPE_NAMES.get(name, name) for name in types[1].split(" | ") if name != "null")

    return re.sub(r"`(.*?)`", type_names, cause).replace("Expected", "write").replace(", got", ", not") + "."


def literal(value: object, place: str) -> Value:
    try:
        return from_literal(value)
    except FormulaError as error:
        error.place = place
        raise


def amount(value: object, place: str, most: int) -> Fraction:
    """Returns the value, which must be a number from 0 to `most`."""
    number = literal(value, place)
    if type(number) not in (int, Fraction) or not 0 <= number <= most:
        raise QuizgenError(f"write a number from 0 to {most:,}, without quotes.", place=place)
    return Fraction(number)


def literals(table: Mapping[str, object], place: str) -> dict[str, Value]:
    return {name: literal(value, inside(place, name)) for name, value in table.items()}
