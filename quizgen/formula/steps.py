"""A worked calculation, made from the formula that makes the key so that the two cannot disagree."""

import ast
from collections.abc import Mapping
from fractions import Fraction

from quizgen.formula.arithmetic import approximate, round_half_away
from quizgen.formula.evaluate import Scope
from quizgen.formula.printing import decimal_places, fraction_latex, latex, name_latex, rounded_latex
from quizgen.formula.typeset import Typesetter
from quizgen.formula.values import Value, is_irrational, is_number

_SHORT = 70  # characters of LaTeX; a longer exact value teaches nothing
_APPROXIMATELY = "\\approx"


def steps(name: str, scope: Scope, symbols: Mapping[str, str], places: int, in_symbols: bool = True) -> str:
    """LaTeX for: symbol = formula = numbers put in = exact value, and that rounded to `places`."""
    value, tree = scope[name], scope.formulas[name].tree
    left = symbols.get(name) or name_latex(name)
    stages = [("=", Typesetter(scope, places, symbols).formula(tree).text)] if in_symbols else []
    numbers = Typesetter(scope, places)
    substituted = numbers.formula(tree).text
    quotient = _as_quotient(tree, scope, places)
    shows_exact = numbers.has_rounded and is_irrational(value) and len(latex(value)) <= _SHORT
    if shows_exact:
        stages.append(("=", latex(value)))
    if not (shows_exact and quotient):
        stages.append((_APPROXIMATELY if numbers.has_rounded else "=", substituted))
    if quotient:
        stages.append(quotient)
    stages += result_stages(value, places, as_fraction=quotient is not None)
    seen = {left}
    different = []
    for relation, text in stages:
        if text not in seen:
            different.append((relation, text))
        seen.add(text)
    return " ".join([left, *(f"{relation} {text}" for relation, text in different or stages[-1:])])


def _as_quotient(tree: ast.expr, scope: Scope, places: int) -> tuple[str, str] | None:
    """The top and bottom of a division, each worked out."""
    if not (isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)):
        return None
    numbers = Typesetter(scope, places)
    above, below = (numbers.value(scope.value_of(side, {})).text for side in (tree.left, tree.right))
    if "\\frac" in above + below:
        return None
    return _APPROXIMATELY if numbers.has_rounded else "=", f"\\frac{{{above}}}{{{below}}}"


def result_stages(value: Value, places: int, as_fraction: bool) -> list[tuple[str, str]]:
    """A value's exact form, if that is short and rational, then its decimal form; each after its relation."""
    if not is_number(value) or (is_irrational(value) and value.free_symbols):
        return [("=", latex(value))]
    number = approximate(value)
    stages = []
    is_exact = not is_irrational(value) and round_half_away(number, places) == number
    if not is_irrational(value) and number.denominator > 1:
        if decimal_places(number) is not None and not as_fraction:
            stages.append(("=", latex(number)))
        elif number.denominator < 10**5:
            stages.append(("=", fraction_latex(number)))
    final = ("=", latex(Fraction(number))) if is_exact else (_APPROXIMATELY, rounded_latex(number, places))
    return stages if final in stages else [*stages, final]
