"""Picks the options that a choice part shows, so that position and size say nothing about which is right."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain

from quizgen.bank.text.page import Page
from quizgen.formula.arithmetic import approximate
from quizgen.formula.chance import Stream
from quizgen.formula.values import FormulaError, is_number
from quizgen.kinds.numeric import in_range
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Option
from quizgen.support.numbers import round_half_away, rounded_text

_OTHER_DRAWS = 30


def statement_option(position: int, part: Part, page: Page) -> Option:
    statement = part.statements[position]
    return Option(
        page.render(statement.text), page.scope.holds(statement.correct), position, statement.mistake
    )


def statement_options(part: Part, page: Page, stream: Stream, several: bool) -> tuple[Option, ...]:
    """Draws as many statements as the part shows, or fewer if the pool cannot supply them."""
    # An omitted part is never shown, and must not fail a draw for lack of options.
    without = () if part.name in page.question.omitted_names else page.question.without
    truth = {
        position: page.scope.holds(statement.correct)
        for position, statement in enumerate(part.statements)
        if statement.needs.isdisjoint(without)
    }
    right = sum(truth.values())
    wrong = len(truth) - right
    # Some option is always wrong, so that ticking everything is never right.
    counts = range(max(1, part.show - wrong), min(right, part.show - 1 if several else 1) + 1)
    if not counts:
        return ()
    # With one wrong option, a single wrong tick can be a tick of everything, which costs all the marks.
    if part.rules > 1 and part.show > 3:
        counts = range(counts.start, min(counts.stop, part.show - 1)) or counts
    wanted_right = counts[stream.below(len(counts))]
    wanted = {True: wanted_right, False: part.show - wanted_right}
    picked, groups = [], set()
    for position in stream.shuffle(list(truth)):
        group = part.statements[position].group or position
        if wanted[truth[position]] and group not in groups:
            wanted[truth[position]] -= 1
            groups.add(group)
            picked.append(position)
    # Shuffled again because the one right option tends to be met early or late in the walk above.
    order = stream.shuffle(picked) if part.shuffle else sorted(picked)
    return tuple(statement_option(position, part, page) for position in order)


def number_options(
    key: Fraction, mistakes: Mapping[str, Answer], part: Part, page: Page, stream: Stream
) -> tuple[Option, ...]:
    """Draws the key's rank, then fills what places it can on each side with named mistakes."""
    named = [(answer.numbers[0], name) for name, answer in stream.shuffle(list(mistakes.items()))]
    is_whole = all(value.denominator == 1 for value in (key, *(value for value, _ in named)))
    places = 0 if is_whole else max(part.tolerance.places_for(key), 0)
    gap = Fraction(1 if is_whole else 3, 10**places)
    below = stream.below(part.show)
    room = {True: below, False: part.show - 1 - below}
    shown: dict[Fraction, str | None] = {round_half_away(key, places): None}
    fillers = ((value, None) for value in _fillers(key, gap, part, page, stream))
    for value, name in chain(named, fillers):
        value = round_half_away(value, places)
        if room[value < key] and in_range(value, part) and all(abs(value - other) >= gap for other in shown):
            room[value < key] -= 1
            shown[value] = name
        if len(shown) == part.show:
            break
    order = stream.shuffle(list(shown)) if part.shuffle else sorted(shown)
    right = round_half_away(key, places)
    return tuple(Option(rounded_text(x, places).replace("-", "−"), x == right, None, shown[x]) for x in order)


def _fillers(key: Fraction, gap: Fraction, part: Part, page: Page, stream: Stream) -> Iterator[Fraction]:
    # The keys of other variants look just like this one's: as round, and of the same size.
    assert part.answer is not None
    question = page.question
    for _ in range(_OTHER_DRAWS):
        try:
            value = question.scope(question.any_story(stream), stream).evaluate(part.answer)
        except FormulaError:  # a draw that the question's own rules would have thrown out
            continue
        if is_number(value):
            yield approximate(value)
    for spread in (abs(key) / 20, gap):
        for multiple in stream.shuffle(range(-15, 16)):
            yield key + multiple * spread
