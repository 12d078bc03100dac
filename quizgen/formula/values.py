"""The values of the formula language, and the limits on making them."""

import math
import time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, TypeAlias

# A number (int, Fraction, or a sympy expression if it is irrational), UNDEFINED, a bool, a str, a tuple of
# values, or a dict of named values. The language is dynamically typed and checks each use as it runs.
Value: TypeAlias = Any

MAX_STEPS = 200_000
MAX_SECONDS = 3
_SECONDS_BETWEEN_CHECKS = 0.2
MAX_ITEMS = 10_000
MAX_DEPTH = 30
MAX_TEXT = 100_000
MAX_DIGITS = 1_000
MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))
TOO_LARGE = f"a number needs more than {MAX_DIGITS:,} digits. Use smaller values."


class FormulaError(Exception):
    """A formula cannot be read or worked out. `place` is the key of the question file that holds it."""

    place = ""


class Undefined(Enum):
    """The result of 0/0, ln(0) and the like. It spreads through whatever uses it."""

    UNDEFINED = "undefined"

    def __bool__(self) -> bool:
        return False


UNDEFINED = Undefined.UNDEFINED
RATIONAL = (int, Fraction, bool)
_PLAIN = frozenset({*RATIONAL, str, tuple, dict, Undefined})


class Budget:
    """Counts the work that one variant takes, and refuses too much."""

    def __init__(self, is_exact: bool = True) -> None:
        self.is_exact = is_exact  # otherwise an irrational result may be estimated
        self.spent = 0
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        self._deadline: float | None = None

    def spend(self, steps: int) -> None:
        """Counts some steps against MAX_STEPS."""
        self.spent += steps
        if self.spent > MAX_STEPS:
            raise FormulaError(f"this takes more than {MAX_STEPS:,} steps. Use shorter lists or fewer loops.")

    def check_time(self) -> None:
        """Enforces MAX_SECONDS, since steps say little of the time that sympy or a figure takes."""
        self.spend(50)
        if time.monotonic() < self._next_check:  # the processor's clock is slow to read on some systems
            return
        self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        now = time.thread_time()
        if self._deadline is None:
            self._deadline = now + MAX_SECONDS
        elif now > self._deadline:
            raise FormulaError(f"this takes more than {MAX_SECONDS} seconds. Use simpler numbers.")

    def charge_for(self, value: Value) -> Value:
        """Checks the size of a new list, table or text, charges for everything in it, and returns it."""
        items = characters = 0
        level = [value]
        for _ in range(MAX_DEPTH):
            below: list[Value] = []
            for item in level:
                if type(item) is str:
                    characters += len(item)
                elif type(item) in (tuple, dict):
                    items += len(item)
                    if items > MAX_ITEMS:
                        raise FormulaError(f"a list holds more than {MAX_ITEMS:,} items. Make it shorter.")
                    below.extend(item.values() if type(item) is dict else item)
            if characters > MAX_TEXT:
                raise FormulaError(f"a text has more than {MAX_TEXT:,} characters. Make it shorter.")
            if not below:
                self.spend(items + characters // 100)
                return value
            level = below
        raise FormulaError(f"lists are nested more than {MAX_DEPTH} deep. Flatten them.")


def is_irrational(value: Value) -> bool:
    """Returns whether the value is a sympy expression, which may also hold symbols."""
    return type(value) not in _PLAIN


def is_number(value: Value) -> bool:
    return type(value) in RATIONAL or is_irrational(value)


def describe(value: Value) -> str:
    """Names a value's type for an error message."""
    if type(value) is str:
        return f"the text '{value[:30]}'"
    names = {tuple: "a list", dict: "a table", bool: "true or false", Undefined: "undefined"}
    return names.get(type(value), "a number")


def rational(value: int | Fraction) -> int | Fraction:
    """Checks a rational number's size, and returns it as an int if it is whole."""
    above, below = value.as_integer_ratio()
    if above.bit_length() > MAX_BITS or below.bit_length() > MAX_BITS:
        raise FormulaError(TOO_LARGE)
    return above if below == 1 else value


def from_decimal(value: Decimal) -> int | Fraction:
    if not value.is_finite():
        raise FormulaError(f"'{value}' is not a number that can be worked with.")
    if abs(value.adjusted()) > MAX_DIGITS:
        raise FormulaError(TOO_LARGE)
    return rational(Fraction(value))


def from_literal(value: object) -> Value:
    """Converts a value from TOML or from a caller's Python. A float means the decimal that it prints as."""
    match value:
        case bool() | str():
            return value
        case int() | Fraction():
            return rational(value)
        case float() | Decimal():
            return from_decimal(Decimal(str(value)))
        case list() | tuple():
            return tuple(map(from_literal, value))
        case dict():
            return {str(name): from_literal(item) for name, item in value.items()}
    raise FormulaError(f"{value} is not a number, text, list or table. Put it in quotes.")


def need_list(value: Value) -> tuple[Value, ...]:
    if type(value) is not tuple:
        raise FormulaError(f"a list is needed here, not {describe(value)}.")
    return value


def need_whole(value: Value) -> int:
    if type(value) not in (int, bool):
        raise FormulaError(
            f"a whole number is needed here, not {'a fraction' if is_number(value) else describe(value)}."
        )
    return int(value)


def need_text(value: Value) -> str:
    if type(value) is not str:
        raise FormulaError(f"text is needed here, not {describe(value)}.")
    return value
