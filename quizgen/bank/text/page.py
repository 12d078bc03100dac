"""Fills in one variant's text, and collects its pictures."""

import hashlib
import re
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import PurePosixPath

from jinja2 import Undefined, UndefinedError

from quizgen.bank.images import IMAGE, MAX_IMAGES, media_type
from quizgen.bank.text.cells import Cells
from quizgen.bank.text.helpers import HELPERS, need_places
from quizgen.bank.text.labels import pruned, relettered
from quizgen.bank.text.sandbox import FIELD, RUN, compile_text, error_at
from quizgen.figures import FIGURES
from quizgen.figures.figure import Figure, Image
from quizgen.formula import calls
from quizgen.formula.arithmetic import approximate, calculate, compare
from quizgen.formula.chance import RANDOM_FUNCTIONS
from quizgen.formula.evaluate import Scope, item_of
from quizgen.formula.printing import plain
from quizgen.formula.steps import Working
from quizgen.formula.values import (
    MAX_TEXT,
    FormulaError,
    Value,
    is_irrational,
    need_list,
    need_text,
    need_whole,
)
from quizgen.model.question import Question, Text
from quizgen.support.errors import suggest

_MAX_NESTED_TEXTS = 3
_MAX_MATHS = 2_000  # each piece costs Typst far more than its few characters suggest
_STEPS_PER_FIGURE = 2_000
_GAP = re.compile(r"\n\n\n+")


class Page:
    def __init__(self, question: Question, scope: Scope) -> None:
        self.question = question
        self.scope = scope
        self.cells = Cells(question, scope)
        self.pictures: dict[str, Figure | Image] = {}
        self._depth = self._length = self._dollars = self._images_shown = 0

    def render(self, text: Text) -> str:
        filled = self._fill(text)
        if self.question.omitted:
            is_solution = text is self.question.solution
            filled = relettered(self.question, pruned(self.question, filled) if is_solution else filled)
        self._length += len(filled)
        if self._length > MAX_TEXT:
            raise error_at(text, 1, f"the question grows past {MAX_TEXT:,} characters. Shorten its loops.")
        self._dollars += filled.count("$")
        if self._dollars > 2 * _MAX_MATHS:
            raise error_at(text, 1, f"a question can have at most {_MAX_MATHS:,} pieces of maths. Split it.")
        if "![" in filled:
            filled = IMAGE.sub(partial(self._own_image, text), filled)
        return (_GAP.sub("\n\n", filled) if "\n\n\n" in filled else filled).strip()

    def steps(self, name: Value, formula: Value = True, places: Value = None) -> str:
        """Returns the working of a part or a [let] value: its formula, the numbers put in, and the result.

        `formula=false` starts from the numbers, and `places` replaces the part's own rounding.
        """
        known = self.question.graph.formulas.keys() - set(self.question.draws)
        if need_text(name) not in known:
            raise FormulaError(f"'{name}' is not a part or a [let] value. {suggest(name, known)}")
        part = next((part for part in self.question.parts if part.name == name), None)

        def places_for(value: Value) -> int:
            return (
                part.tolerance.places_for(approximate(value))
                if part and places is None
                else need_places(places)
            )

        rounding = places_for if part or places is not None else None
        # A later part is worked from this one's spare digits, so they are shown here first.
        used = self.question.graph.dependencies(x.answer for x in self.question.parts if x.answer)
        lines = self._working.steps(name, rounding, bool(formula), places is None and name in used)
        if places is not None:
            self._working.numbers.note(self.scope[name], places)
        return "".join(f"\n\n$$\n{self.cells.in_maths(line)}\n$$" for line in lines) + "\n\n"

    @cached_property
    def _working(self) -> Working:
        places = max(part.tolerance.figures or part.tolerance.places for part in self.question.parts)
        return Working(self.scope, self.question.symbols, places)

    def _fill(self, text: Text) -> str:
        if not FIELD.search(text.source):
            return text.source
        compiled = compile_text(text)
        values = {name: self.scope[name] for name in compiled.names if name in self.scope}
        pieces, length = [], 0
        try:
            for piece in compiled.template.generate(values, **{RUN: partial(self._run, text)}):
                pieces.append(piece)
                if (length := length + len(piece)) > MAX_TEXT:
                    raise error_at(
                        text, 1, f"the text grows past {MAX_TEXT:,} characters. Shorten its loops."
                    )
        except (UndefinedError, TypeError, ValueError) as error:
            raise error_at(
                text, 1, f"a 'for', 'if' or 'set' below here fails ({error}). Check its names."
            ) from None
        return "".join(pieces)

    def _run(self, text: Text, line: int, operation: str, /, *arguments: Value, **options: Value) -> Value:
        try:
            self.scope.budget.spend(3)
            # Jinja stands its own object in for a missing value, such as an `if` without an `else`.
            for argument in (*arguments, *options.values()):
                if isinstance(argument, Undefined):
                    raise FormulaError("a value is missing. Check the names, and give each 'if' an 'else'.")
            return _OPERATIONS[operation](self, *arguments, **options)
        except FormulaError as error:
            raise error if error.place else error_at(text, line, str(error)) from None

    def _show(self, value: Value) -> str:
        shown = plain(self.cells.as_text(value))
        if "<<" not in shown and "<%" not in shown:
            return shown
        # A story's words may hold fields of their own.
        if self._depth >= _MAX_NESTED_TEXTS:
            raise FormulaError("texts are filled into each other too deeply. Write one of them out.")
        self.scope.budget.spend(5 * len(shown))
        self._depth += 1
        try:
            return self._fill(Text(shown, f"the text '{shown[:30]}...'"))
        finally:
            self._depth -= 1

    def _loop(self, items: Value, size: int) -> Value:
        """Runs a text's loop.

        Jinja runs `if` and `set` by itself, so they are charged for here, by the size of the loop.
        """
        self.scope.budget.spend((3 + size // 20) * len(need_list(items)))
        return items

    def _compare(self, left: Value, *links: Value) -> bool:
        lefts, signs, rights = (left, *links[1::2]), links[::2], links[1::2]
        return all(
            compare(*comparison, self.scope.budget) for comparison in zip(signs, lefts, rights, strict=False)
        )

    def _slice(self, items: Value, *bounds: Value) -> Value:
        start, stop, step = (None if bound is None else need_whole(bound) for bound in bounds)
        return self.scope.budget.charge_for(need_list(items)[start : stop : step or None])

    def _item(self, container: Value, key: Value) -> Value:
        return item_of(container, key)

    def _calculate(self, sign: str, left: Value, right: Value) -> Value:
        return calculate(sign, left, right, self.scope.budget)

    def _list(self, *items: Value) -> Value:
        return self.scope.budget.charge_for(items)

    def _concatenate(self, *items: Value) -> str:
        return "".join(map(plain, self._list(*items)))

    def _table(self, *sides: Value) -> Value:
        return self.scope.budget.charge_for(dict(zip(map(need_text, sides[::2]), sides[1::2], strict=True)))

    def _call(self, name: str, /, *arguments: Value, **options: Value) -> Value:
        if name not in TEXT_FUNCTIONS:
            raise FormulaError(calls.no_such_function(name, TEXT_FUNCTIONS))
        function = self.steps if name == "steps" else HELPERS.get(name) or FIGURES.get(name)
        if function is None:
            if options:
                raise FormulaError(f"give {name}() its values in order, without names.")
            return calls.call(name, list(arguments), self.scope.budget, None)
        self.scope.budget.charge_for((arguments, options))
        try:
            if name in FIGURES:
                self.scope.budget.spend(_STEPS_PER_FIGURE)
                self.scope.budget.check_time()
                figure = FIGURES[name](*_as_rational(arguments), **_as_rational(options))
                return self.cells.trust(self._figure(figure))
            if name != "steps":
                arguments = self.cells.as_text(arguments)
                options = {key: self.cells.as_text(value) for key, value in options.items()}
            result = self.scope.budget.charge_for(function(*arguments, **options))
            if name in ("fixed", "equals"):
                self._note(*arguments, **options)
            return self.cells.trust(result)
        except ValueError as error:
            raise FormulaError(f"in {name}(): {error}") from None
        except TypeError:
            raise FormulaError(
                f"{name}() cannot take these values. Write {calls.usage(name, function)}."
            ) from None

    def _note(self, x: Value, places: Value = 3) -> None:
        """Makes `steps` carry a number on as the text has just rounded it."""
        self._working.numbers.note(x, places)

    def _figure(self, figure: Figure) -> str:
        escaped = re.sub(r"([\\\[\]$*_`<&|])", r"\\\1", " ".join(figure.alt.split()))
        return f"![{escaped}]({self._keep(figure, repr(figure).encode(), '.svg')})"

    def _keep(self, picture: Figure | Image, content: bytes, suffix: str) -> str:
        # An author's file name, such as right-answer.png, must not reach a sheet.
        name = hashlib.sha256(content).hexdigest()[:16] + suffix
        self.pictures[name] = picture
        return name

    def _own_image(self, text: Text, match: re.Match[str]) -> str:
        alt, path = match.groups()
        if path in self.pictures:
            return match[0]
        if (data := self.question.source.images.get(path)) is None:
            raise error_at(text, 1, f"write the picture '{path}' out in full, as ![what it shows]({path}).")
        self._images_shown += 1
        if self._images_shown > MAX_IMAGES:
            raise error_at(text, 1, f"a question can show at most {MAX_IMAGES} pictures. Split it.")
        return (
            f"![{alt}]({self._keep(Image(data, media_type(path)), data, PurePosixPath(path).suffix.lower())})"
        )


def _as_rational(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(_as_rational, value))
    if type(value) is dict:
        return {name: _as_rational(item) for name, item in value.items()}
    return approximate(value) if is_irrational(value) else value


TEXT_FUNCTIONS = (calls.FUNCTION_NAMES - RANDOM_FUNCTIONS.keys()) | {"steps", *HELPERS, *FIGURES}

_OPERATIONS: dict[str, Callable[..., Value]] = {
    "show": Page._show,
    "loop": Page._loop,
    "compare": Page._compare,
    "slice": Page._slice,
    "table": Page._table,
    "call": Page._call,
    "item": Page._item,
    "list": Page._list,
    "concatenate": Page._concatenate,
    "calculate": Page._calculate,
}
