"""Formats the values of formulas as text that a student could type, as LaTeX and as JSON."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizgen.formula.arithmetic import approximate
from quizgen.formula.values import RATIONAL, UNDEFINED, FormulaError, Value, describe, is_irrational
from quizgen.support.numbers import decimal_places, fixed, rounded_text

_GREEK = {
    *("alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "kappa"),
    *("mu", "nu", "pi", "rho", "sigma", "tau", "phi", "omega"),
}
_FUNCTION_NAMES = {"log": "ln", "Abs": "abs", "Max": "max", "Min": "min", "ceiling": "ceil"}


def rounded_latex(value: Fraction, places: int) -> str:
    """Formats as `rounded_text` does, in LaTeX."""
    return re.sub(r"e(-\d+)", r" \\times 10^{\1}", rounded_text(value, places))


def plain(value: Value) -> str:
    """Formats a value for running text. It never rounds, so that keys follow from what is printed."""
    if type(value) is str:
        return value
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) in RATIONAL:
        places = decimal_places(value)
        return fixed(value, places) if places else str(value)
    if type(value) is tuple:
        return ", ".join(f"({plain(item)})" if type(item) is tuple else plain(item) for item in value)
    if value is UNDEFINED:
        return "undefined"
    cure = "Use fixed(x, 3) or tex(x)." if is_irrational(value) else "Name one of its keys."
    raise FormulaError(
        f"{'an irrational number' if is_irrational(value) else 'a table'} cannot be printed. {cure}"
    )


def exact_text(value: Value) -> str:
    """Formats a value exactly, as a fraction or an expression that a student could type."""
    if type(value) is tuple:
        return ", ".join(
            f"({exact_text(item)})" if type(item) is tuple else exact_text(item) for item in value
        )
    if type(value) in RATIONAL:
        return str(int(value) if type(value) is bool else value)
    return _expression(value, False) if is_irrational(value) else plain(value)


def latex(value: Value) -> str:
    """Formats a value exactly: as a decimal where one is short, otherwise a fraction or an expression."""
    if type(value) is tuple:
        items = ", ".join(map(latex, value))
        return f"\\left({items}\\right)" if "\\frac" in items else f"({items})"
    if type(value) is int or type(value) is Fraction:
        return plain(value) if _reads_best_as_decimal(value) else fraction_latex(value)
    if type(value) is dict:
        raise FormulaError(f"{describe(value)} cannot be printed. Name one of its keys.")
    return _expression(value, True) if is_irrational(value) else f"\\text{{{plain(value)}}}"


def _reads_best_as_decimal(value: int | Fraction) -> bool:
    """Returns true for 0.00125, and false for 0.796875, which hides that it is 51/64."""
    places = decimal_places(value)
    if places is None or places > 6:
        return False
    above, below = abs(value.numerator), value.denominator
    return places <= 4 or len(f"{above}{below}") >= len(str(above * 10**places // below))


def fraction_latex(value: int | Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return f"{'-' if value < 0 else ''}\\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"


@lru_cache(maxsize=1024)
def name_latex(name: str) -> str:
    """Returns how a name looks unless the question's [symbols] say otherwise."""
    match = re.fullmatch(r"([A-Za-z]+?)(?:_?(\d+)|_([A-Za-z]))?", name)
    if match and (len(match[1]) == 1 or match[1] in _GREEK):
        index = match[2] or match[3]
        return (match[1] if len(match[1]) == 1 else f"\\{match[1]}") + (f"_{{{index}}}" if index else "")
    return f"\\text{{{name.replace('_', ' ')}}}"


def json_value(value: Value) -> Any:
    """Converts a value for JSON. An undefined number, or one too large for a float, becomes None."""
    if type(value) in (int, bool, str):
        return value
    if type(value) is tuple:
        return [json_value(item) for item in value]
    if type(value) is dict:
        return {name: json_value(item) for name, item in value.items()}
    if value is UNDEFINED or abs(approximate(value)) > 10**308:
        return None
    return float(approximate(value))


# sympy's own printers take milliseconds, write ln as log, and show the logit 1.5 as 3/2.
@lru_cache(maxsize=4096)
def _expression(node: Any, tex: bool) -> str:
    if node.is_Rational:
        return (latex if tex else exact_text)(Fraction(node.p, node.q))
    if node.is_Symbol:
        return name_latex(node.name) if tex else str(node.name)
    if not node.args:
        return "e" if str(node) == "E" else "\\pi" if tex else "pi"
    if node.is_Add:
        terms = sorted((_expression(term, tex) for term in node.args), key=lambda term: term.startswith("-"))
        return " + ".join(terms).replace("+ -", "- ")
    if node.is_Mul or _is_divisor(node):
        return _product(node.args if node.is_Mul else (node,), tex)
    if node.is_Pow:
        return _raised(node.base, node.exp, tex)
    name = _FUNCTION_NAMES.get(type(node).__name__, type(node).__name__)
    arguments = [_expression(item, tex) for item in node.args]
    argument = ", ".join(arguments)
    if not tex:
        return f"{name}({argument})"
    forms = {
        "exp": f"e^{{{argument}}}",
        "abs": f"\\left|{argument}\\right|",
        "floor": f"\\left\\lfloor {argument}\\right\\rfloor",
        "ceil": f"\\left\\lceil {argument}\\right\\rceil",
        "binomial": f"\\binom{{{arguments[0]}}}{{{arguments[-1]}}}",
        "factorial": f"{_bracket(argument, tex) if node.args[0].args else argument}!",
    }
    return forms.get(name, f"\\{name}{_bracket(argument, tex)}")


def _is_divisor(node: Any) -> bool:
    return bool(node.is_Pow and node.exp.is_Rational and node.exp.p < 0)


def _bracket(text: str, tex: bool) -> str:
    return f"\\left({text}\\right)" if tex and "\\frac" in text else f"({text})"


def _raised(base: Any, exponent: Any, tex: bool) -> str:
    text = _expression(base, tex)
    if exponent.is_Rational and (exponent.p, exponent.q) == (1, 2):
        return f"\\sqrt{{{text}}}" if tex else f"sqrt({text})"
    if base.args or (base.is_Rational and (base.q != 1 or base.p < 0)):
        text = _bracket(text, tex)
    power = _expression(exponent, tex)
    return f"{text}^{{{power}}}" if tex else f"{text}^{power if power.isdigit() else f'({power})'}"


def _product(factors: tuple[Any, ...], tex: bool) -> str:
    sign = ""
    above: list[tuple[str, bool]] = []  # each factor, and whether it is a sum
    below: list[tuple[str, bool]] = []
    for factor in factors:
        if factor.is_Rational and tex and factor.q % 5 == 0 and 1000 % factor.q == 0:
            sign = "-" if factor.p < 0 else ""
            above.append((plain(Fraction(abs(factor.p), factor.q)), False))
        elif factor.is_Rational:
            sign = "-" if factor.p < 0 else ""
            above += [(str(abs(factor.p)), False)] * (abs(factor.p) != 1)
            below += [(str(factor.q), False)] * (factor.q != 1)
        elif not _is_divisor(factor):
            above.append((_expression(factor, tex), factor.is_Add))
        elif factor.exp == -1:
            below.append((_expression(factor.base, tex), factor.base.is_Add))
        else:
            below.append((_raised(factor.base, -factor.exp, tex), False))

    def joined(side: list[tuple[str, bool]]) -> str:
        if tex and below and len(side) == 1:
            return side[0][0]
        texts = [_bracket(text, tex) if is_sum else text for text, is_sum in side]
        if tex and len(texts) > 1 and texts[0][0].isdigit() and texts[1][0].isalpha():
            texts[:2] = [" ".join(texts[:2])]
        return (" \\cdot " if tex else "*").join(texts) or "1"

    if not below:
        return sign + joined(above)
    if tex:
        return f"{sign}\\frac{{{joined(above)}}}{{{joined(below)}}}"
    return f"{sign}{joined(above)}/{f'({joined(below)})' if len(below) > 1 else joined(below)}"
