"""Reads what a student typed. Every reader is pure, bounded in time, and never told the key."""

from quizgen.reading.characters import is_blank
from quizgen.reading.formulas import read_formula
from quizgen.reading.lists import read_numbers
from quizgen.reading.number import read_number
from quizgen.reading.picks import read_picks
from quizgen.reading.terms import normalise_term, read_term
from quizgen.reading.types import Blank, Context, Expression, Number, Numbers, Picks, Term, Unsure

__all__ = [
    "Blank",
    "Context",
    "Expression",
    "Number",
    "Numbers",
    "Picks",
    "Term",
    "Unsure",
    "is_blank",
    "normalise_term",
    "read_formula",
    "read_number",
    "read_numbers",
    "read_picks",
    "read_term",
]
