"""Tells a student how to answer. All of it is plain text, and none of it depends on the key."""

from collections.abc import Collection, Iterable
from fractions import Fraction

from quizgen.documents.wording import Wording
from quizgen.formula.printing import plain
from quizgen.generation.texts import PartText
from quizgen.model.exam import DecimalMark
from quizgen.model.question import Tolerance
from quizgen.model.slots import Phrase
from quizgen.support.numbers import marks_number


def tolerance_sentence(
    tolerance: Tolerance,
    wording: Wording,
    decimal_mark: DecimalMark | None = None,
    in_parts: Collection[Tolerance] = (),
) -> str:
    """Returns the rounding rule for the instructions. It gives way to the other rules `in_parts`."""
    words = wording["rounding"]
    key, fields = _rule(tolerance, wording, decimal_mark)
    sentences = [words[key].format(**fields), _tiny(tolerance, words["tiny"], decimal_mark)]
    if in_parts and tolerance not in in_parts:
        sentences = []
    elif any(other != tolerance for other in in_parts):
        sentences.append(words["own_rule"])
    if key != "exact":
        sentences.append(words["round_last"])
    if decimal_mark:
        sentences.append(words["comma" if decimal_mark == "," else "point"])
    return " ".join(filter(None, sentences))


def part_hint(
    part: PartText, stated: Tolerance | None, wording: Wording, decimal_mark: DecimalMark | None = None
) -> str:
    """Returns the hint for a part's box, without its rounding rule if that is already `stated`."""
    sentences = [say(part.hint, wording, decimal_mark)]
    if part.tolerance and part.tolerance != stated:
        sentences.append(rounding_hint(part.tolerance, wording, decimal_mark))
    return " ".join(filter(None, sentences))


def rounding_hint(tolerance: Tolerance, wording: Wording, decimal_mark: DecimalMark | None = None) -> str:
    """Returns the rounding rule in its short form."""
    words = wording["rounding"]
    key, fields = _rule(tolerance, wording, decimal_mark)
    sentences = words[f"part_{key}"].format(**fields), _tiny(tolerance, words["part_tiny"], decimal_mark)
    return " ".join(filter(None, sentences))


def say(phrases: Iterable[Phrase | None], wording: Wording, decimal_mark: DecimalMark | None = None) -> str:
    """Returns the phrases in the exam's wording."""
    chosen = (x.with_comma if x.with_comma and decimal_mark == "," else x for x in phrases if x)
    return " ".join(filter(None, (x.text(wording) for x in chosen)))


def _rule(tolerance: Tolerance, wording: Wording, mark: DecimalMark | None) -> tuple[str, dict[str, object]]:
    """Returns the key of the rule's wording, and what to fill in."""
    if tolerance.allowance(Fraction(1)) == 0:
        return "exact", {}
    margins = {}
    if tolerance.absolute is not None:
        margins["absolute"] = _decimal(tolerance.absolute, mark)
    if tolerance.relative is not None:
        margins["relative"] = f"{_decimal(tolerance.relative * 100, mark)}%"
    if len(margins) == 2:
        return "within", {"margin": wording["rounding"]["either"].format(**margins)}
    if margins:
        return "within", {"margin": "".join(margins.values())}
    if tolerance.figures is not None:
        return "figures", {"figures": tolerance.figures}
    return {0: "no_places", 1: "one_place"}.get(tolerance.places, "places"), {"places": tolerance.places}


def _tiny(tolerance: Tolerance, sentence: str, mark: DecimalMark | None) -> str:
    if (tolerance.absolute, tolerance.relative, tolerance.figures) != (None, None, None):
        return ""
    unit = _decimal(Fraction(1, 10**tolerance.places), mark)
    return sentence.format(unit=unit, figures=max(tolerance.places, 2))


def _decimal(number: Fraction, mark: DecimalMark | None) -> str:
    return str(plain(number)).replace(".", mark or ".")


def signed_marks(marks: Fraction) -> str:
    return f"{'−' if marks < 0 else '+'}{marks_number(abs(marks))}"


def marks_phrase(marks: Fraction, wording: Wording) -> str:
    return wording["paper"]["one_mark" if marks == 1 else "marks"].format(count=marks_number(marks))
