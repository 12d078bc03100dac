"""How students are marked who make no mistake but round as they go.

The students' arithmetic is written here afresh, so that it cannot share a fault with the marker's.
Run `python -m benchmarks.honest ID...` for some questions alone.
"""

import ast
import math
import operator
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from benchmarks.measuring import report
from quizgen.bank.library import Library
from quizgen.formula.calls import call
from quizgen.formula.chance import Stream
from quizgen.formula.evaluate import bind
from quizgen.formula.values import UNDEFINED, Budget, FormulaError, is_irrational
from quizgen.generation.draw import draw
from quizgen.kinds import KINDS
from quizgen.marking.mark import mark_sheet
from quizgen.model.question import Part, Question
from quizgen.model.sheet import Sheet, SheetQuestion, Variant
from quizgen.model.submission import Response

VARIANTS = 30
HABITS = (1.0, 1.0, 0.7, 0.4)  # each student's chance of rounding a step
_STRAY = Fraction(2, 100)
_WORST = 5
_SIGNS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: Fraction(a) / b,
    ast.Pow: lambda a, b: Fraction(a) ** b,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_KEYS: dict[str, Callable[[Any], float]] = {
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
    "sqrt": math.sqrt,
}

Tally = dict[str, Counter[str]]  # verdicts, by part


def _written(value: Any, part: Part, spare: int) -> Any:
    """Rounds as the sheet asks of this part, with some spare places."""
    if type(value) is tuple:
        return tuple(_written(item, part, spare) for item in value)
    if type(value) not in (Fraction, float):
        return value
    number = Decimal(Fraction(value).numerator) / Fraction(value).denominator
    places, figures = part.tolerance.places, part.tolerance.figures
    if figures or abs(number) < Decimal(10) ** -places:
        places = (figures or max(places, 2)) - 1 - number.adjusted()
    rounded = Fraction(number.quantize(Decimal(10) ** -(places + spare), ROUND_HALF_UP))
    return rounded.numerator if rounded.denominator == 1 else rounded


def _plain(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return Fraction(float(value)) if type(value) is float or is_irrational(value) else value


class Student:
    """Takes any of the question's routes, rounds steps by habit, and builds on the answers already found."""

    def __init__(self, variant: Variant, spare: int, habit: float, rng: random.Random) -> None:
        self.question, self.exact = variant.question, variant.question.scope(variant.values)
        self.spare, self.habit, self.rng = spare, habit, rng
        self.found: dict[str, Any] = {}
        self.rounds: dict[ast.expr, bool] = {}
        self.part = self.question.parts[0]

    def answer(self, part: Part) -> Any:
        assert part.answer is not None
        self.part = part
        value = self.work(self.rng.choice([part.answer, *part.routes]).tree, {}, is_last=True)
        self.found[part.name] = _written(value, part, self.spare)
        return _written(value, part, 0)

    def work(self, node: ast.expr, local: dict[str, Any], is_last: bool = False) -> Any:
        value = self._unrounded(node, local)
        if is_last or not isinstance(node, ast.BinOp | ast.Call):
            return value
        is_rounded = self.rounds.setdefault(node, self.rng.random() < self.habit)
        return _written(value, self.part, self.spare) if is_rounded else value

    def _unrounded(self, node: ast.expr, local: dict[str, Any]) -> Any:
        match node:
            case ast.Name(id=name) if name not in local and name in self.found:
                return self.found[name]
            case ast.Name(id=name) if name not in local and name not in self.question.draws:
                if formula := self.question.graph.formulas.get(name):
                    return self.work(formula.tree, {})
            case ast.BinOp():
                return _plain(
                    _SIGNS[type(node.op)](self.work(node.left, local), self.work(node.right, local))
                )
            case ast.UnaryOp(op=ast.USub()):
                return -self.work(node.operand, local)
            case ast.IfExp():
                return self.work(node.body if self.exact.value_of(node.test, local) else node.orelse, local)
            case ast.List() | ast.Tuple():
                return tuple(self.work(item, local) for item in node.elts)
            case ast.ListComp() | ast.GeneratorExp():
                return tuple(self.work(node.elt, names) for names in self._loops(node.generators, local))
            case ast.Subscript() if not isinstance(node.slice, ast.Slice):
                return self.work(node.value, local)[self.exact.value_of(node.slice, local)]
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, [self.work(argument, local) for argument in node.args])
        return _plain(self.exact.value_of(node, local))

    def _call(self, name: str, arguments: list[Any]) -> Any:
        if name in _KEYS:
            return Fraction(_KEYS[name](*arguments))
        if name == "prod" and self.rng.random() < self.habit / 2:  # writes down the running product
            product = 1
            for factor in arguments[0]:
                product = _written(product, self.part, self.spare) * factor
            return product
        return _plain(call(name, arguments, Budget(), None))

    def _loops(self, loops: list[ast.comprehension], local: dict[str, Any]) -> Iterator[dict[str, Any]]:
        if not loops:
            yield local
            return
        for item in self.work(loops[0].iter, local):
            names = local | bind(loops[0].target, item)
            if self.exact.passes_filters(loops[0], names):
                yield from self._loops(loops[1:], names)


def _typed(value: Any) -> str:
    if type(value) is tuple:
        return ", ".join(f"({_typed(x)})" if type(x) is tuple else _typed(x) for x in value)
    return "undefined" if value is UNDEFINED else f"{Decimal(value.numerator) / value.denominator:f}"


def _verdicts(placed: SheetQuestion, typed: dict[str, str]) -> dict[str, str]:
    responses = {label: Response(label, typed.get(part.name, "")) for label, part, _ in placed.parts()}
    return {x.item.part: x.verdict for x in mark_sheet(Sheet("", None, (placed,)), responses).parts}


def _sit(placed: SheetQuestion, student: Student) -> dict[str, str]:
    typed = {}
    for _, part, key in placed.parts():
        typed[part.name] = key.answer.exact
        if KINDS[part.kind].is_rounded and key.answer.digits:
            try:
                typed[part.name] = _typed(student.answer(part))
            except (ArithmeticError, ValueError, FormulaError):  # rounded to 0: works it again with care
                continue
    return typed


def measure(questions: Sequence[Question], variants: int = VARIANTS) -> tuple[Tally, Tally, Tally]:
    """Returns the verdicts for carrying the sheet's places, for one more, and for answers 0.02 out."""
    three, four, stray = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for question in questions:
        rounded = [part.name for part in question.parts if KINDS[part.kind].is_rounded]
        rng, stream = random.Random(question.id), Stream("honest", question.id)
        for _ in range(variants if rounded else 0):
            placed = SheetQuestion(1, 0, draw(question, {}, stream).variant)
            for spare, tally in enumerate((three, four)):
                for habit in HABITS:
                    verdicts = _verdicts(placed, _sit(placed, Student(placed.variant, spare, habit, rng)))
                    for name in rounded:
                        tally[f"{question.id}.{name}"][verdicts[name]] += 1
            right = _sit(placed, Student(placed.variant, 9, 0, rng))
            for _, part, key in placed.parts():
                if part.name in rounded and KINDS[part.kind].is_one_number(part, key) and key.answer.digits:
                    number = key.answer.numbers[0] + rng.choice((_STRAY, -_STRAY))
                    typed = right | {part.name: _typed(_written(number, part, 0))}
                    stray[f"{question.id}.{part.name}"][_verdicts(placed, typed)[part.name]] += 1
    return three, four, stray


def share(counts: Counter[str], *verdicts: str) -> float:
    """Returns the percentage with any of these verdicts."""
    return 100 * sum(counts[verdict] for verdict in verdicts) / max(counts.total(), 1)


def _report(title: str, tally: Tally, *groups: tuple[str, ...]) -> None:
    overall = sum(tally.values(), Counter[str]())
    for verdicts in groups:
        report(
            f"{title}, {overall.total():,} answers: {' or '.join(verdicts)}", share(overall, *verdicts), "%"
        )
        worst = sorted(((share(counts, *verdicts), name) for name, counts in tally.items()), reverse=True)
        for percentage, name in worst[:_WORST]:
            if percentage:
                report(f"  {name}", percentage, "%")


def honest(scratch: Path | None = None, ids: Sequence[str] = (), variants: int = VARIANTS) -> None:
    library = Library([])
    three, four, stray = measure([library.question(name) for name in ids or library.paths], variants)
    _report("Three places", three, ("wrong", "partial"), ("review",))
    _report("Four places", four, ("wrong", "partial"), ("review",))
    _report("0.02 out", stray, ("correct", "follow_through", "review"))


@click.command()
@click.argument("ids", nargs=-1)
@click.option("--variants", default=VARIANTS, help="How many to draw of each question.")
def main(ids: tuple[str, ...], variants: int) -> None:
    """Mark honest students on these questions, or on the whole bank."""
    honest(None, ids, variants)


if __name__ == "__main__":
    main()
