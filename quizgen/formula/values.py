"""The values of the formula language."""

from typing import Any, TypeAlias

# A number (int, Fraction, or a sympy expression if it is irrational), UNDEFINED, a bool, a str, a tuple of
# values, or a dict of named values. The language is dynamically typed and checks each use as it runs.
Value: TypeAlias = Any
