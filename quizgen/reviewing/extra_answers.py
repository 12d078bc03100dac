"""Works out what a teacher means by an extra accepted answer."""

import re
from collections.abc import Iterable, Sequence

from quizgen.bank.question_file import names_in
from quizgen.classfiles.matching import fold
from quizgen.formula.evaluate import CONSTANT_NAMES
from quizgen.formula.values import FormulaError
from quizgen.kinds import KINDS
from quizgen.marking.accepting import Extra, extra_answer, extra_formula
from quizgen.marking.amendments import rules_of
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.model.sheet import OPTION_LETTERS, Key, Option, Sheet, SheetQuestion, Variant
from quizgen.support.errors import QuizgenError, suggest

Issued = Sequence[tuple[Part, Key, Variant]]  # one part, as it is on each sheet


def issued_parts(sheets: Iterable[Sheet], items: Sequence[Item]) -> Issued:
    return [
        (part, key, placed.variant)
        for sheet in sheets
        for placed in sheet.questions
        for _, part, key in placed.parts()
        if Item(placed.entry, placed.variant.question.id, part.name) in items
    ]


def read_extra(written: str, issued: Issued) -> Extra:
    """Returns the answer that `--accept` means. `issued` must not be empty."""
    written, (part, key, _) = written.strip(), issued[0]
    for mistake in part.mistakes:
        if mistake.name == written:
            return Extra(mistake.answer.source)
    if part.statements:
        return Extra(statement=_statement(written, issued))
    if key.options and re.fullmatch("[A-H]", written):
        return _formula(_same_option(written, issued).text.replace("−", "-"), issued)
    return _formula(written, issued)


def check_extras(placed: SheetQuestion) -> None:
    """Refuses an accepted answer that cannot be worked out, so that marking never fails on one."""
    for _, part, key in placed.parts():
        for extra in rules_of(part)[1]:
            _check(extra, part, key, placed.variant)


def _check(extra: Extra, part: Part, key: Key, variant: Variant) -> None:
    if extra.formula is None:
        return
    try:
        formula, known = extra_formula(extra.formula), names_in(variant.question)
        for name in sorted(formula.names - known):
            raise FormulaError(
                f"'{name}' is not defined. {suggest(name, known | {x.name for x in part.mistakes})}"
            )
        if formula.is_random:
            raise FormulaError("it must not be random.")
        extra_answer(extra, part, key, variant)
    except FormulaError as error:
        raise QuizgenError(str(error), place=f"the accepted answer '{extra.formula[:60]}'") from None


def _formula(written: str, issued: Issued) -> Extra:
    part, key, variant = issued[0]
    written, only_for = KINDS[part.kind].accepted(written, part, [key for _, key, _ in issued])
    _check(extra := Extra(written, only_for=only_for), part, key, variant)
    is_fixed = extra_formula(written).names <= CONSTANT_NAMES.union(part.variables)
    if is_fixed and not only_for and len({_right(key) for _, key, _ in issued}) > 1:
        named = f", or name a mistake ({', '.join(x.name for x in part.mistakes)})" if part.mistakes else ""
        raise QuizgenError(
            f"the key differs from sheet to sheet, so '{written}' cannot be right on all. Write a formula in "
            f"the question's values ({', '.join(variant.question.draws)}){named}. "
            "For one student, use `quizgen override`."
        )
    return extra


def _right(key: Key) -> object:
    return frozenset(option.text for option in key.options if option.correct) or key.answer


def _statement(written: str, issued: Issued) -> int:
    statements = issued[0][0].statements
    if re.fullmatch("[A-Ha-h]", written):
        return _same_option(written.upper(), issued).statement or 0
    if (number := re.fullmatch(r"option ?([0-9]{1,3})", written, re.I)) and 0 < int(number[1]) <= len(
        statements
    ):
        return int(number[1]) - 1
    texts = {
        (x.statement, fold(x.text)) for _, key, _ in issued for x in key.options if x.statement is not None
    }
    found = (
        {at for at, statement in enumerate(statements) if statement.mistake == written}
        or {at for at, text in texts if fold(written) == text}
        or {at for at, text in texts if fold(written) in text}
    )
    if len(found) != 1:
        how_many = "several options match" if found else "no option matches"
        raise QuizgenError(f"{how_many} '{written[:60]}'. {_naming_options(issued[0][0])}")
    return found.pop()


def _same_option(letter: str, issued: Issued) -> Option:
    at = OPTION_LETTERS.index(letter)
    if any(at >= len(key.options) for _, key, _ in issued):
        raise QuizgenError(f"there is no option {letter}. {_naming_options(issued[0][0])}")
    options = [key.options[at] for _, key, _ in issued]
    if len({x.text if x.statement is None else x.statement for x in options}) > 1:
        raise QuizgenError(f"{letter} is not the same option on every sheet. {_naming_options(issued[0][0])}")
    return options[0]


def _naming_options(part: Part) -> str:
    if not part.statements:
        return "Write a formula in the question's values, or name a mistake."
    lines = (f"\n  option {n}: {x.text.source[:80]}" for n, x in enumerate(part.statements, 1))
    return f"Give some of its words, or its place in the question file, such as 'option 2':{''.join(lines)}"
