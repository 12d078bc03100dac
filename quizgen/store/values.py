"""Writes and reads drawn values as exact JSON. A number that is not whole is {"=": its exact text}.

This is part of exam.db's format and of every variant code, so it can never change.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import parse_formula
from quizgen.formula.printing import exact_text
from quizgen.formula.values import Value


def encode_values(values: Mapping[str, Value]) -> dict[str, Any]:
    return {name: _encode(value) for name, value in values.items()}


def decode_values(stored: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _decode(value) for name, value in stored.items()}


class StoredValues(Mapping[str, Value]):
    """Decodes each value when it is first asked for. Marking a right answer needs none of them."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._stored = stored
        self._decoded: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._decoded:
            self._decoded[name] = _decode(self._stored[name])
        return self._decoded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def _encode(value: Value) -> Any:
    if type(value) in (bool, str) or (type(value) is int and abs(value) < 2**63):
        return value
    if type(value) is tuple:
        return [_encode(item) for item in value]
    if type(value) is dict:
        return {"table": encode_values(value)}
    return {"=": exact_text(value)}


def _decode(stored: Any) -> Value:
    if type(stored) is list:
        return tuple(map(_decode, stored))
    if type(stored) is not dict:
        return stored
    if "table" in stored:
        return decode_values(stored["table"])
    above, _, below = stored["="].partition("/")
    if below.isdecimal() and above.lstrip("-").isdecimal():
        return Fraction(int(above), int(below))
    return Scope({}, {}).evaluate(parse_formula(stored["="]))
