"""Single and multiple choice."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

from quizgen.bank.text.page import Page
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import Scope
from quizgen.formula.parse import Formula
from quizgen.formula.values import FormulaError, Value
from quizgen.kinds.kind import ANSWER_KEYS, CORRECT, NO_CREDIT, UNKNOWN, Flaw, Judgement, PartKind
from quizgen.kinds.lookup import Lookup
from quizgen.kinds.numeric import NumberKind
from quizgen.kinds.options import number_options, statement_option, statement_options
from quizgen.model.question import Part
from quizgen.model.sheet import OPTION_LETTERS, Answer, Key, Option
from quizgen.model.slots import Phrase, Slot
from quizgen.reading import Blank, Context, Picks, Unsure, read_picks
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import round_half_away

_NUMBER = NumberKind()
_OPTION_KEYS = frozenset({"options", "show", "shuffle"})


def _letters(positions: Sequence[int]) -> Answer:
    return Answer(",".join(OPTION_LETTERS[position] for position in sorted(positions)))


def _key(options: Sequence[Option]) -> Key:
    right = [position for position, option in enumerate(options) if option.correct]
    mistakes = {x.mistake: _letters([at]) for at, x in enumerate(options) if x.mistake and not x.correct}
    return Key(_letters(right), mistakes, tuple(options))


def shows(option: Option, answer: Answer) -> bool:
    """Returns whether a numeric option is this answer, rounded as the option is."""
    shown = Decimal(option.text.replace("−", "-"))
    places = -int(shown.as_tuple().exponent)
    return [round_half_away(number, places) for number in answer.numbers] == [Fraction(shown)]


class ChoiceKind(PartKind[Picks]):
    shared_keys = ANSWER_KEYS | _OPTION_KEYS | {"range", "places", "significant_figures"}
    slot = Slot("options", "choice")

    def complete(self, part: Part, given: Collection[str]) -> Part:
        place, fewest = f"parts.{part.name}", max(part.show, 2)
        if not part.statements:
            if "answer" not in self.shared_keys:
                raise QuizgenError("'options' is missing. Add it.", place=place)
            return super().complete(part, given)
        if ANSWER_KEYS.intersection(given):
            raise QuizgenError(
                "with 'options', mark what is right with 'correct', not 'answer' or 'mistakes'.", place=place
            )
        if len(part.statements) < fewest:
            raise QuizgenError(f"give at least {fewest} options.", place=f"{place}.options")
        return part

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return (Phrase("hint", "choice"),)

    def answer(self, formula: Formula, part: Part, scope: Scope) -> Answer | None:
        return _NUMBER.answer(formula, part, scope)

    def key(self, part: Part, page: Page, stream: Stream) -> Key:
        if part.answer is None:
            return _key(statement_options(part, page, stream, self.slot.several))
        number = _NUMBER.key(part, page, stream)
        if not number.answer.digits:
            return _key(())
        apart = {
            name: x for name, x in number.mistakes.items() if not _NUMBER.confusable(number.answer, x, part)
        }
        key = _key(number_options(number.answer.numbers[0], apart, part, page, stream))
        # A mistake that leads to the right option is kept, so that `flaws` sees it.
        clashes = dict.fromkeys(number.mistakes.keys() - apart.keys(), key.answer)
        return Key(key.answer, key.mistakes | dict(sorted(clashes.items())), key.options)

    def corrected_key(self, issued: Key, part: Part, page: Page) -> Key:
        options = [self._corrected(option, part, page) for option in issued.options]
        if not any(option.correct for option in options):
            error = FormulaError(
                "none of the options on a sheet is right now. Drop the part, or credit it to all."
            )
            error.place = f"parts.{part.name}"
            raise error
        return _key(options)

    def _corrected(self, option: Option, part: Part, page: Page) -> Option:
        if option.statement is not None and option.statement < len(part.statements):
            now = statement_option(option.statement, part, page)
            return Option(option.text, now.correct, option.statement, now.mistake)
        if option.statement is not None or part.answer is None:
            error = FormulaError("options that were issued are gone. Keep them all, in their order.")
            error.place = f"parts.{part.name}"
            raise error
        number = _NUMBER.key(part, page, Stream())
        mistake = next((name for name, x in number.mistakes.items() if shows(option, x)), None)
        is_right = shows(option, number.answer)
        return Option(option.text, is_right, None, None if is_right else mistake)

    def flaws(self, part: Part, key: Key) -> Iterator[Flaw]:
        if len(key.options) < part.show:
            yield Flaw(f"{part.show} options, right and wrong, cannot be found", kind="wrong")
        elif len({" ".join(option.text.casefold().split()) for option in key.options}) < part.show:
            yield Flaw("two options look alike")
        yield from super().flaws(part, key)

    def read(self, text: str, part: Part, key: Key, context: Context) -> Blank | Unsure | Picks:
        reading = read_picks(text, [option.text for option in key.options])
        if not self.slot.several and isinstance(reading, Picks) and len(reading.positions) > 1:
            letters = tuple(OPTION_LETTERS[position] for position in sorted(reading.positions))
            return Unsure("Several options are given, but only one was asked for.", letters)
        return reading

    def accepts(self, reading: Picks, answer: Answer, part: Part) -> bool:
        return _letters(list(reading.positions)) == answer

    def confusable(self, answer: Answer, other: Answer, part: Part) -> bool:
        return answer == other

    def judge(self, reading: Picks, part: Part, key: Key) -> Judgement:
        picked = [key.options[position] for position in reading.positions]
        wrong = [option for option in picked if not option.correct]
        named = {option.mistake for option in wrong if option.mistake}
        mistake = named.pop() if len(named) == 1 else None
        credit = self._credit(len(picked) - len(wrong), len(wrong), part, key, mistake)
        if credit == 1 and not wrong:
            return CORRECT
        return Judgement("partial" if credit else "wrong", credit, mistake)

    def lookup(self, part: Part, key: Key) -> Lookup:
        count = len(key.options)
        sizes = range(1, count + 1) if self.slot.several else (1,)
        picks = (Picks(frozenset(x), "") for size in sizes for x in combinations(range(count), size))
        return Lookup(
            "text", UNKNOWN, {_letters([*x.positions]).exact: self.judge(x, part, key) for x in picks}
        )

    def _credit(self, hits: int, misses: int, part: Part, key: Key, mistake: str | None) -> Fraction:
        if not misses:
            return CORRECT.credit
        return next((known.credit for known in part.mistakes if known.name == mistake), NO_CREDIT)

    def display(self, answer: Answer, value: Value, part: Part) -> tuple[str, str]:
        letters = answer.exact.replace(",", ", ")
        return letters, letters


class MultipleKind(ChoiceKind):
    shared_keys = _OPTION_KEYS
    slot = Slot("options", "multiple", several=True)

    def hint(self, part: Part, key: Key) -> tuple[Phrase, ...]:
        return (Phrase("hint", "multiple"), *([Phrase("hint", "multiple_marks")] if part.rules > 1 else []))

    def _credit(self, hits: int, misses: int, part: Part, key: Key, mistake: str | None) -> Fraction:
        """Returns the share of right options ticked, less a cost for each wrong one. Ticking all earns 0."""
        if misses and hits + misses == len(key.options):
            return NO_CREDIT
        right = sum(option.correct for option in key.options)
        return max(NO_CREDIT, Fraction(hits, right) - misses * wrong_tick_cost(part, key))


def wrong_tick_cost(part: Part, key: Key) -> Fraction:
    """Returns the share of a multiple choice's marks that one wrong tick takes off."""
    if part.rules > 1:
        return Fraction(1, 2)
    return Fraction(1, max(sum(not option.correct for option in key.options), 1))
