"""Answers to try on an exported question, and what quizgen's own marking gives each."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, pairwise

from quizgen.kinds.numeric import in_range
from quizgen.lms.moodle.codes import variant_code
from quizgen.reading import Context, read_formula
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets
from tests.questions import mark


def asked_numbers(answer, part):
    """The numbers of a list that an LMS has boxes for. Of a curve, only its ends and corners."""
    if not part.own.plot:
        return list(answer.numbers)
    plot = part.own.plot
    listed = {*zip(answer.numbers[::2], answer.numbers[1::2], strict=True)}
    listed |= {(Fraction(x), Fraction(y)) for x, y in plot.given}
    points = sorted(listed, key=lambda point: (point[0], -point[1] if plot.falls else point[1]))
    kept = points[:1]
    for (x, y), (next_x, next_y) in pairwise(points[1:]):
        if (x - kept[-1][0]) * (next_y - y) != (y - kept[-1][1]) * (next_x - x):
            kept.append((x, y))
    return [number for point in (*kept, points[-1]) for number in point]


def variants_of(folder):
    with open_store(folder) as store:
        return {variant_code(store.seed, x): x for sheet in all_sheets(store) for x in sheet.questions}


def decimal(number, places):
    return f"{Decimal(round(number * Fraction(10) ** places)).scaleb(-places):f}"


def credit(placed, at, typed):
    """For one part, with the others left blank so that nothing follows through."""
    result = mark(placed, *[""] * at, typed)[at]
    if result.note_phrase and result.note_phrase.key == "rounded_working":
        return 0  # a documented difference: an LMS knows only the tolerance
    return (result.marks or 0) / result.out_of


def around(value, part, finest):
    """The value to the places asked for and to one fewer, and answers each side of its tolerance's edges."""
    places = part.tolerance.places_for(value)
    unit = Fraction(10) ** -places
    reach, step = part.tolerance.allowance(value) or unit, Fraction(10) ** -finest
    texts = [decimal(value + n * unit, places) for n in (-2, -1, 0, 1, 2)]
    texts += [decimal(value + n * 10 * unit, places - 1) for n in (-1, 0, 1)]
    texts += [decimal(value + side * reach + n * step, finest) for side in (-1, 1) for n in (-1, 0, 1)]
    # quizgen asks the teacher about a number outside the part's range, as it may be a percentage.
    texts = [text for text in texts if in_range(Fraction(text), part)]
    # Zeros are added so that quizgen cannot take 1.040 for a thousand and forty.
    return [f"{text}0" if "." in text else text for text in dict.fromkeys(["0", *texts])]


def selections(part, key):
    positions = range(len(key.options))
    sizes = range(1, len(positions) + 1) if part.kind == "multiple" else [1]
    return [picks for size in sizes for picks in combinations(positions, size)]


def letters(picks):
    return ",".join(chr(65 + at) for at in picks)


def formula_value(answer, html):
    """A formula's value at the point that the question states, as if a student had typed it."""
    point = re.search(r"Give its value when (.*?)\.(?!\d)", html)[1]
    values = {name: Fraction(value) for name, value in re.findall(r"(\w+) = ([-\d./]+)", point)}
    return read_formula(answer.exact, tuple(values), Context()).at(values)
