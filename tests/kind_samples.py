"""A sample question for each kind of part, and three throwaway kinds that exist only in tests."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import msgspec

from quizgen.kinds.kind import PartKind
from quizgen.kinds.lists import ListKind
from quizgen.kinds.term import TermKind
from quizgen.model.sheet import Answer
from quizgen.model.slots import Slot
from quizgen.reading import Blank, Term


class TicketKind(PartKind):
    """Made from the base class alone, with a file key of its own."""

    own_keys = msgspec.defstruct("TicketKeys", [("prefix", str)])

    def answer(self, formula, part, scope):
        return Answer(f"{part.own.prefix}{scope.evaluate(formula)}")

    def read(self, text, part, key, context):
        return Term(text.strip().upper(), text) if text.strip() else Blank()

    def accepts(self, reading, answer, part):
        return reading.words == answer.exact

    def confusable(self, answer, other, part):
        return answer == other

    def display(self, answer, value, part):
        return answer.exact, answer.exact


class SpanKind(ListKind):
    """Answered in two labelled boxes."""

    lms_form = PartKind.lms_form

    def slots(self, part, key):
        return Slot("number", label="From <here> #1"), Slot("number", label="Until", column=1)


class RemarkKind(TermKind):
    slot = Slot("prose", lines=3)


# "curve" is the list kind again, so that a plot has a sample of its own.
THROWAWAY = {"curve": ListKind(), "ticket": TicketKind(), "span": SpanKind(), "remark": RemarkKind()}


@dataclass(frozen=True)
class Sample:
    """`right` and `wrong` work from the drawn a and b, not from the key. They name options by their texts."""

    table: str
    right: Callable
    wrong: Callable
    accept: str  # makes the wrong answer right in a regrade; "{wrong}" and "{right}" are filled in
    boxes: Callable = lambda typed, shown: [typed]  # the answer in an LMS's boxes, given the question's text


def _numbers(typed, shown):
    return typed.split(", ")


def _formula_and_value(typed, shown):
    slope, constant = map(int, typed.split("*x + "))
    return [typed, str(float(slope * Fraction(re.search(r"when x = (\d+(\.\d+)?)", shown)[1]) + constant))]


_TERMS = ("recall", "precision", "accuracy")
_TERM = Sample(
    f'answer = "{list(_TERMS)}[a % 3]"\n'
    "synonyms = { recall = [], precision = [], accuracy = [], loss = [] }",
    lambda a, b: _TERMS[a % 3],
    lambda a, b: "loss",
    "{wrong} = {right}",
)
_LIST = Sample('answer = "[a, b]"', lambda a, b: f"{a}, {b}", lambda a, b: f"{b}, {a}", "b, a", _numbers)


def _options(*truths):
    words = ("Alpha", "Beta", "Gamma", "Delta")
    tables = (f'{{ text = "{x}", correct = {truth} }}' for x, truth in zip(words, truths, strict=True))
    return f"options = [{', '.join(tables)}]"


SAMPLES = {
    "number": Sample('answer = "a / b"', lambda a, b: f"{a / b:.3f}", lambda a, b: f"{b / a:.3f}", "b / a"),
    "count": Sample('answer = "a + b"', lambda a, b: str(a + b), lambda a, b: str(b - a), "b - a"),
    "list": _LIST,
    "table": Sample(
        'answer = "[[a, b], [a + b, b - a]]"\nrows = ["Up << a >>", "$y_2$"]\ncolumns = ["Left", "Right"]',
        lambda a, b: f"{a} | {b}; {a + b} | {b - a}",
        lambda a, b: f"{b} | {a}; {b - a} | {a + b}",
        "[[b, a], [b - a, a + b]]",
        lambda typed, shown: re.findall(r"\d+", typed),
    ),
    "curve": Sample(
        'answer = "[[a // 25 * 25, b // 25 * 25]]"\n'
        'plot.x = { label = "Across", range = [0, 1000], steps = 40 }\n'
        'plot.y = { label = "Up", range = [0, 1000], steps = 40 }',
        lambda a, b: f"({a // 25 * 25}, {b // 25 * 25})",
        lambda a, b: f"({b}, {a})",
        "[[b, a]]",
        lambda typed, shown: re.findall(r"\d+", typed),
    ),
    "choice": Sample(
        _options("true", "false", "false", "false"), lambda a, b: ["Alpha"], lambda a, b: ["Beta"], "Beta"
    ),
    "multiple": Sample(
        _options("true", "true", "false", "false"),
        lambda a, b: ["Alpha", "Beta"],
        lambda a, b: ["Gamma"],
        "Gamma",
    ),
    "term": _TERM,
    "formula": Sample(
        'answer = "a * x + b"\nvariables = ["x"]',
        lambda a, b: f"{a}*x + {b}",
        lambda a, b: f"{b}*x + {a}",
        "b * x + a",
        _formula_and_value,
    ),
    "written": Sample(
        'model_answer = "Compare << a >> with << b >>."\nrubric.both = { text = "Names both." }',
        lambda a, b: f"Compare {a} with {b}",
        lambda a, b: "No idea",
        "",
    ),
    "ticket": Sample('answer = "a"\nprefix = "T"', lambda a, b: f"T{a}", lambda a, b: f"T{b}", "b"),
    "span": _LIST,
    "remark": _TERM,
}
