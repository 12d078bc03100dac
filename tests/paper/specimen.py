"""A printed page with one field of every shape, to fill in and scan."""

import io
from functools import cache

import numpy as np
from PIL import Image

from quizgen.model.exam import Exam, Paper
from quizgen.paper.geometry import Field, Shape, layout_id
from quizgen.paper.printer import AnswerSheetPrinter
from quizgen.paper.scan.reader import read_page
from quizgen.paper.scan.types import PrintedLayouts
from tests.paper.simulator.devices import Capture, capture
from tests.paper.simulator.pens import Hand
from tests.paper.simulator.students import fill_field, print_page

CODE = "K7M3PXD"
PAGE = (
    Field("Q1a", 0, 50, Shape("number", 7, undefined=True)),
    Field("Q1b", 38.7, 50, Shape("number", 7, undefined=True)),
    Field("Q1c", 77.4, 50, Shape("number", 7, undefined=True)),
    Field("Q2a", 154.8, 50, Shape("number", 7)),
    Field("Q3a", 0, 230, Shape("choice", 4)),
    Field("Q3b", 38.7, 230, Shape("multiple", 5)),
    Field("Q4a", 116.1, 230, Shape("written")),
)
FIELDS = {field.label: field for field in PAGE}
PRINTED = PrintedLayouts("E1", {CODE: {layout_id((PAGE,)): (PAGE,)}})
ANSWERS = {
    "Q1a": "0.964",
    "Q1b": "-12.5",
    "Q1c": "undefined",
    "Q2a": "27",
    "Q3a": "B",
    "Q3b": "A,D",
    "Q4a": "",
}


@cache
def _blank():
    return print_page(AnswerSheetPrinter(Exam(Paper("Specimen"), ()), "E1").pdf(CODE, None, (PAGE,)).pdf, 1)


def filled(answers=ANSWERS, slips=None, **manner):
    """The hand that has filled in the page, which is its `paper`."""
    paper, origin = _blank()
    hand = Hand(paper.copy(), origin, np.random.default_rng(1), **manner)
    for label, text in answers.items():
        fill_field(hand, FIELDS[label], text, (slips or {}).get(label, ""))
    return hand


def picture(hand, **how):
    content = capture(hand.paper, Capture(**{"dpi": 150, "turn": 1} | how), np.random.default_rng(2))
    return Image.open(io.BytesIO(content)).convert("L")


def scanned(hand, **how):
    return {response.label: response for response in read_page(picture(hand, **how), PRINTED).responses}


def bubble(label, symbol, column):
    """The x, y and radius of a bubble."""
    field = FIELDS[label]
    [found] = [drawn for drawn in field.shape.bubbles if (drawn.symbol, drawn.column) == (symbol, column)]
    return field.x + found.x, field.y + found.y, field.shape.radius
