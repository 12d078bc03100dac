"""Functions that only a question's text can call. Each docstring is its entry in the authors' reference."""

from collections.abc import Callable
from fractions import Fraction

from quizgen.formula import printing
from quizgen.formula.arithmetic import approximate
from quizgen.formula.values import (
    UNDEFINED,
    FormulaError,
    Value,
    is_irrational,
    is_number,
    need_list,
    need_text,
    need_whole,
)
from quizgen.support import numbers
from quizgen.support.numbers import leading_place, round_half_away


def need_places(places: Value) -> int:
    if not 0 <= need_whole(places) <= 25:
        raise FormulaError("the number of places must be from 0 to 25.")
    return int(places)


def fixed(x: Value, places: Value = 3) -> Value:
    """A number, or each in a list, rounded to some decimal places, with trailing zeros kept."""
    if type(x) is tuple:
        return tuple(fixed(item, places) for item in x)
    return "undefined" if x is UNDEFINED else numbers.fixed(approximate(x), need_places(places))


def percent(x: Value, places: Value = None) -> str:
    """A share as a percentage, for use outside maths: in full, or rounded if places are given."""
    if x is UNDEFINED:
        return "undefined"
    hundredfold = approximate(x) * 100
    return (printing.plain(hundredfold) if places is None else fixed(hundredfold, places)) + "%"


def thousands(n: Value) -> str:
    """A whole number with commas between its thousands, for use outside maths."""
    return f"{need_whole(n):,}"


def tex(x: Value) -> str:
    """The exact value as LaTeX: a short decimal, a fraction or an expression. A list is in brackets."""
    return printing.latex(x)


def fraction(x: Value) -> str:
    """A rational number as a LaTeX fraction in its lowest terms."""
    return printing.fraction_latex(x) if type(x) is Fraction else printing.latex(x)


def bracketed(x: Value) -> str:
    """As `tex`, but in brackets if it is negative: for a factor, or a term after a sign."""
    return f"({tex(x)})" if tex(x).startswith("-") else tex(x)


def equals(x: Value, places: Value = 3) -> str:
    """LaTeX for "= 0.75" if that is exact, and otherwise for "≈ 0.667"."""
    if x is UNDEFINED:
        return "= \\text{undefined}"
    number = approximate(x)
    if not is_irrational(x) and round_half_away(number, need_places(places)) == number:
        return f"= {printing.plain(x)}"
    if not round_half_away(number, need_places(places)):
        places = leading_place(number) + 2
    return f"\\approx {printing.rounded_latex(number, places)}"


def matrix(rows: Value) -> str:
    """A list of rows as a LaTeX matrix. A plain list is a column."""
    cells = (row if type(row) is tuple else (row,) for row in need_list(rows))
    lines = (" & ".join(x if type(x) is str else tex(x) for x in row) for row in cells)
    return "\\begin{pmatrix} " + " \\\\ ".join(lines) + " \\end{pmatrix}"


def plural(n: Value, one: Value, many: Value = None) -> str:
    """A count with its noun: "1 pair", "3 pairs"."""
    noun = need_text(one) if n == 1 else need_text(one) + "s" if many is None else need_text(many)
    return f"{printing.plain(n)} {noun}"


def capitalize(words: Value) -> str:
    """The text with its first letter made a capital, and the rest left alone."""
    return need_text(words)[:1].upper() + str(words[1:])


def _cell(value: Value) -> str:
    text = printing.plain(value).replace("\n", " ").replace("|", "\\|")
    is_negative = text.startswith("-") and (is_number(value) or text[1:2].isdigit())
    return "−" + text[1:] if is_negative else text


def table(header: Value, rows: Value, row_names: Value = None) -> str:
    """A table. With `row_names`, each row begins with its name in bold, under the first header cell."""
    body = [list(map(_cell, need_list(row))) for row in need_list(rows)]
    if row_names is not None:
        if len(need_list(row_names)) != len(body):
            raise FormulaError(f"there are {len(body)} rows but {len(row_names)} names.")
        body = [[f"**{_cell(name)}**", *row] for name, row in zip(row_names, body, strict=True)]
    titles = list(map(_cell, need_list(header)))
    if any(len(row) != len(titles) for row in body):
        raise FormulaError(f"every row needs {len(titles)} cells like the header, counting its name.")
    rules = [":--" if row_names is not None and not column else ":-:" for column in range(len(titles))]
    return "\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in (titles, rules, *body)) + "\n\n"


def matrix_table(counts: Value, classes: Value, transposed: Value = False) -> str:
    """A confusion matrix with labelled axes. `counts` has a row per true class, however it is printed."""
    across, down = ("Actually", "Predicted") if transposed else ("Predicted", "Actually")
    rows = tuple(zip(*map(need_list, need_list(counts)), strict=True)) if transposed else counts
    names = [printing.plain(name) for name in need_list(classes)]
    return table(
        ("", *(f"{across} {name}" for name in names)), rows, tuple(f"{down} {name}" for name in names)
    )


def confusion_table(
    tp: Value,
    fn: Value,
    fp: Value,
    tn: Value,
    positive: Value = "positive",
    negative: Value = "negative",
    transposed: Value = False,
) -> str:
    """A two-class confusion matrix with labelled axes. Rows are the true classes unless transposed."""
    return matrix_table(((tp, fn), (fp, tn)), (positive, negative), transposed)


HELPERS: dict[str, Callable[..., Value]] = {
    helper.__name__: helper
    for helper in (
        *(fixed, percent, thousands, tex, fraction, bracketed, equals, matrix),
        *(plural, capitalize, table, matrix_table, confusion_table),
    )
}
