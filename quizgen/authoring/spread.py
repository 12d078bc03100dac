"""Checks that a question's variants differ enough, and its mistakes can be told apart."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from quizgen.authoring.samples import Finding
from quizgen.generation.draw import fingerprint
from quizgen.kinds import KINDS
from quizgen.kinds.tolerance import accepts, roundings
from quizgen.marking.follow_through import numeric_kind
from quizgen.model.question import Part, Question
from quizgen.model.sheet import Key, Variant

TOO_FEW_VARIANTS = 30
FEW_VARIANTS = 1_000  # for a question with something to calculate
_CHOICE_MARGINS = (0.12, 0.3)  # over pure chance


def variety_findings(question: Question, variants: Sequence[Variant]) -> Iterator[Finding]:
    counts = Counter(fingerprint(variant, {}) for variant in variants)
    twins = sum(math.comb(count, 2) for count in counts.values())
    # Among n equally likely variants, one pair of draws in n are twins. This errs towards too many.
    at_most = math.comb(len(variants), 2) / max(twins - 3 * math.sqrt(twins), 1e-9)
    enough = FEW_VARIANTS if any(map(numeric_kind, question.parts)) else TOO_FEW_VARIANTS
    if twins and max(at_most, len(counts)) < enough:
        message = f"only {len(counts):,} different variants came up in {len(variants):,} draws."
        yield Finding("draw", f"{message} Widen the ranges.", max(at_most, len(counts)) < TOO_FEW_VARIANTS)


def guessing_findings(part: Part, keys: Sequence[Key]) -> Iterator[Finding]:
    if (limits := KINDS[part.kind].guess_limits) is None:
        return
    if keys[0].options:
        chance = 1 / part.show
        limits = (chance + _CHOICE_MARGINS[0], chance + _CHOICE_MARGINS[1])
        cure = "Shuffle the options, or draw so that each is right as often."
    else:
        cure = "Draw so that the key varies more."
    guess, hits = _best_guess(part, keys)
    # The share, less two standard errors and a little for having picked the best of many guesses.
    surely = (hits - 2 * math.sqrt(hits * (1 - hits / len(keys))) - 2) / len(keys)
    if surely > limits[0]:
        message = f"always answering {guess} scores on {hits / len(keys):.0%} of sheets. {cure}"
        yield Finding(f"parts.{part.name}", message, surely > limits[1])


def _best_guess(part: Part, keys: Sequence[Key]) -> tuple[str, int]:
    kind = KINDS[part.kind]
    if not (kind.is_rounded and kind.is_one_number(part, keys[0])):
        return Counter(key.answer.exact for key in keys).most_common(1)[0]
    numbers = Counter(number for key in keys for number in key.answer.numbers)
    guesses: Counter[Fraction] = Counter()
    for number, count in numbers.items():
        guesses.update(dict.fromkeys(roundings(part.tolerance, number), count))
    scores = [(sum(not key.answer.digits for key in keys), "undefined")]
    for guess, _ in guesses.most_common(8):
        hits = sum(count for number, count in numbers.items() if accepts(part.tolerance, number, guess))
        scores.append((hits, f"{float(guess):g}"))
    return max(scores)[::-1]


def mistake_findings(part: Part, keys: Sequence[Key]) -> Iterator[Finding]:
    place = f"parts.{part.name}.mistakes"
    names = [mistake.name for mistake in part.mistakes]
    for name in names:
        if len(keys) >= 100 and not any(name in key.mistakes for key in keys):
            yield Finding(f"{place}.{name}", "this applied to no variant. Check its formula.", is_fault=False)
    for first, second in itertools.combinations(names, 2):
        both = [key.mistakes for key in keys if first in key.mistakes and second in key.mistakes]
        alike = sum(KINDS[part.kind].confusable(x[first], x[second], part) for x in both)
        if alike >= 5 and alike > len(keys) / 2:
            message = (
                f"'{first}' and '{second}' give the same answer on {alike / len(keys):.0%} of sheets, where "
                "feedback cannot say which was made. Merge them, or add a 'require' rule that parts them."
            )
            yield Finding(place, message, alike > 0.9 * len(keys))
