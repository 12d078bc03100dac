"""Answers to try on the page, and how what it shows must stand to the marks that `grade` gives."""

import re
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from quizgen.documents.markup import HTML
from quizgen.generation.render import write_solution
from quizgen.kinds import KINDS
from quizgen.kinds.curves import corners
from quizgen.kinds.kind import WRONG
from quizgen.marking.follow_through import Earlier, attempts, numeric_kind, parents
from quizgen.marking.mark import mark_sheet
from quizgen.model.sheet import OPTION_LETTERS, Sheet, SheetQuestion
from quizgen.model.slots import join_cells
from quizgen.model.submission import Response
from quizgen.offline.variants import Secrets, draw_variants
from quizgen.support.numbers import decimal_places, fixed, marks_number, place_unit, round_half_away

STUDENT = (Path(__file__).parent / "student.js").read_text(encoding="utf-8")
SEED = "trials"


def first_variant(question):
    return draw_variants(question, 1, SEED, Secrets())[0]


def written(numbers, part, key):
    """Types numbers in the shape of the key."""
    texts = [str(x) if decimal_places(x) is None and x.denominator < 10**12 else _decimal(x) for x in numbers]
    width = key.answer.width
    rows = [texts[at : at + width] for at in range(0, len(texts), width)]
    if KINDS[part.kind].slots(part, key)[0].headings:
        return join_cells(rows)
    return ", ".join(f"({', '.join(row)})" if width > 1 else row[0] for row in rows)


def _decimal(number):
    return fixed(number, 13 if decimal_places(number) is None else decimal_places(number))


def edges(number, part):
    """Returns decimals on each side of each end of the tolerance, found without the page's own ranges."""
    if not KINDS[part.kind].is_rounded:
        return [number - 1, number + 1]
    places = part.tolerance.places_for(number)
    reach = part.tolerance.allowance(number)
    reach, step = place_unit(places) if reach is None else reach, place_unit(places + 2)
    ends = [(number + side * reach) // step * step for side in (-1, 1)]
    coarse = number // place_unit(places - 1) * place_unit(places - 1)
    near = [ends[0] - step, ends[0], ends[0] + step, ends[1], ends[1] + step]
    return [*near, coarse, coarse + place_unit(places - 1)]


def answers_to(part, key):
    """Returns texts, each with whether the page must give it a verdict even if it is wrong."""
    if key.options:
        letters = OPTION_LETTERS[: len(key.options)]
        several = [",".join(letters), key.answer.exact, "A,B"] if KINDS[part.kind].slot.several else []
        return [(text, True) for text in (*letters, *several)]
    if not (numeric_kind(part) and key.answer.digits):
        return [(x.exact, True) for x in (key.answer, *key.mistakes.values()) if x.exact]
    right = key.answer.numbers
    at = len(right) // 2
    if (plot := KINDS[part.kind].slots(part, key)[0].plot) and plot.joined:  # only its corners have edges
        points = list(zip(right[::2], right[1::2], strict=True))
        at = 2 * points.index(corners(plot.in_order(points))[1])
    moved = [(*right[:at], x, *right[at + 1 :]) for x in edges(right[at], part)]
    return [
        *((written(x.numbers, part, key), True) for x in (key.answer, *key.mistakes.values())),
        *((written(numbers, part, key), False) for numbers in moved),
    ]


def carried(variant, change):
    """Changes the first answer that a later one builds on, and works all later ones from it."""
    earlier, texts, uses = {}, [], parents(variant.question)
    for part, key in zip(variant.question.parts, variant.keys, strict=True):
        numbers = key.answer.numbers
        if not (numeric_kind(part) and numbers):
            texts.append("")
            continue
        tried = attempts(part, variant, [earlier[x] for x in uses[part.name] if x in earlier])
        numbers = tried[0].answer.numbers if tried else numbers if uses[part.name] else change(numbers, part)
        numbers = tuple(round_half_away(x, part.tolerance.places_for(x)) for x in numbers)
        earlier[part.name] = Earlier("", part, key, WRONG, (numbers,))
        texts.append(written(numbers, part, key))
    return [(text, False) for text in texts]


def _rounded(numbers, part):
    return [round_half_away(x, part.tolerance.places_for(x) - 1) for x in numbers]


def _slipped(numbers, part):
    return [numbers[0] * Fraction(4, 5) if KINDS[part.kind].is_rounded else numbers[0] + 1, *numbers[1:]]


def trials_of(variant):
    """Returns whole sets of answers. Parts that do not build on each other are tried together."""
    parts, uses = variant.question.parts, parents(variant.question)
    depth = {}
    for part in parts:
        depth[part.name] = 1 + max((depth.get(x, 0) for x in uses[part.name]), default=0)
    trials = []
    for level in sorted(set(depth.values())):
        pairs = zip(parts, variant.keys, strict=True)
        columns = [answers_to(part, key) if depth[part.name] == level else [] for part, key in pairs]
        trials += zip_longest(*columns, fillvalue=("", True))
    if any(uses.values()):
        trials += [carried(variant, _rounded), carried(variant, _slipped)]
    keys = zip(parts, variant.keys, strict=True)
    shown = (
        written(key.answer.numbers, x, key)
        if len(key.answer.digits) > 1 and numeric_kind(x)
        else key.answer.exact
        for x, key in keys
    )
    return [*trials, [(text, True) for text in shown]]


def jobs_of(trials):
    return [
        {"address": f"#/{variant.question.id}/1", "trials": [[text for text, _ in x] for x in own]}
        for variant, own in trials
    ]


def disagreements(trials, shown):
    """Yields each answer on which the page is untrue to `grade`, or declines one that it should know."""
    shown = iter(shown)
    for variant, own in trials:
        sheet = Sheet("", None, (SheetQuestion(1, 0, variant),))
        labels, keys = [label for label, _, _ in sheet.parts()], write_solution(sheet.questions[0]).keys
        for trial in own:
            responses = {x: Response(x, text) for x, (text, _) in zip(labels, trial, strict=True)}
            results = mark_sheet(sheet, responses).parts
            for result, seen, (_, is_known), key in zip(results, next(shown), trial, keys, strict=True):
                if not _agrees(result, seen, is_known, key):
                    typed = [text for text, _ in trial if text]
                    yield result.item.name, typed, result.verdict, result.mistake, result.note, seen["text"]


def _agrees(result, seen, is_known, key):
    if seen["verdict"] == "review":
        is_within_tolerance = result.verdict == "correct" and not result.note
        return result.verdict == "review" or not (is_known or is_within_tolerance)
    if result.verdict == "review":  # for a person, who may be told that it is a known mistake
        return seen["verdict"] != "correct" and "What went wrong" in seen["text"]
    if seen["verdict"] != result.verdict:
        return False
    if result.verdict != "blank" and seen["marks"].split()[0] != str(
        float(marks_number(result.marks))
    ).removesuffix(".0"):
        return False
    feedback = next((x.feedback for x in key.mistakes if x.name == result.mistake), "")
    words = re.findall(
        r"[A-Za-z]{4,}", re.sub(r"<math.*?</math>|<.*?>|&\w+;", " ", HTML.write_inline(feedback, str))
    )
    return not is_known or (
        bool(feedback) == ("What went wrong" in seen["text"]) and all(x in seen["text"] for x in words)
    )
