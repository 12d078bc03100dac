"""Students who fill in a printed answer sheet untidily, and what they meant to say."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
import pypdfium2

from quizgen.paper.geometry import FRAME, UNDEFINED
from tests.paper.simulator.pens import PER_MM, Hand

STYLES = {"fill": 0.7, "partial": 0.16, "tick": 0.07, "cross": 0.07}
# The chance that an answer has each slip. These are assumptions: no real class was counted.
SLIPS = {
    "erased": 0.02,  # in pencil only: one mark rubbed out and another made
    "withdrawn": 0.002,  # in pencil only: the whole answer rubbed out
    "corrected": 0.008,  # in pen only: crossed out, with the answer in the dashed box as the sheet asks
    "crossed out": 0.001,  # in pen only: without using the dashed box
    "stray": 0.005,
    "faint": 0.001,
    "double": 0.001,
    "ringed": 0.001,
    "ruled out": 0.001,  # a cross on an unwanted option, by someone who marks the wanted ones in another way
    "no bubbles": 0.001,
    "missed column": 0.001,
}
_PENCIL_ONLY, _PEN_ONLY = ("erased", "withdrawn"), ("corrected", "crossed out")


@dataclass(frozen=True)
class Meant:
    text: str
    slip: str = ""


def print_page(pdf, number):
    """Page `number` of a PDF on paper, and where its frame starts."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        picture = document[number - 1].render(PER_MM * 25.4 / 72, grayscale=True).to_pil()
        paper = np.asarray(picture, dtype=np.float32) / 255
    height, width = np.array(paper.shape) / PER_MM
    return paper, ((width - FRAME.width) / 2, (height - FRAME.height) / 2)


def some_hand(paper, origin, random, darkness=None):
    pencil = darkness is not None or random.random() < 0.5
    return Hand(
        paper,
        origin,
        random,
        pencil,
        darkness=darkness or (random.uniform(0.4, 0.8) if pencil else random.uniform(0.65, 0.92)),
        width=random.uniform(0.45, 0.75) if pencil else random.uniform(0.33, 0.6),
        style=random.choice(list(STYLES), p=list(STYLES.values())),
        aim=random.uniform(0.08, 0.3),
    )


def fill_page(hand, page, untidiness=1.0):
    """Gives random answers, with slips `untidiness` times as often as usual."""
    slips = [slip for slip in SLIPS if slip not in (_PEN_ONLY if hand.pencil else _PENCIL_ONLY)]
    chances = [SLIPS[slip] * untidiness for slip in slips]
    writes = hand.random.random() < 0.85
    meant = {}
    for field in page:
        text = _some_answer(field.shape, hand.random)
        slip = hand.random.choice([*slips, ""], p=[*chances, 1 - sum(chances)])
        meant[field.label] = fill_field(hand, field, text, str(slip), writes)
    return meant


def fill_field(hand, field, text, slip="", writes=True):
    """Gives an answer, with a slip if it is one that this answer can have."""
    shape, random = field.shape, hand.random
    if not text:
        return Meant("")
    if shape.kind == "written":
        _write_freely(hand, field, text)
        return Meant(text, "written")
    chosen = _bubbles_for(shape, text, random)
    if slip in ("no bubbles", "missed column") and (not shape.is_grid or text == UNDEFINED):
        slip = ""
    if (slip == "double" and shape.kind == "multiple") or (slip == "ruled out" and hand.style == "cross"):
        slip = ""
    one = chosen[random.integers(len(chosen))]
    others = [bubble for bubble in shape.bubbles if bubble not in chosen]
    rivals = [bubble for bubble in others if bubble.column == one.column] or others or [one]
    rival = rivals[random.integers(len(rivals))]

    def place(bubble):
        return field.x + bubble.x, field.y + bubble.y, shape.radius

    if shape.is_grid and text != UNDEFINED and (writes or slip in ("no bubbles", "missed column")):
        for bubble in chosen:
            box = shape.digit_boxes[bubble.column]
            left = (random.uniform(0.03, 0.3), 0.3) if slip == "withdrawn" else ()
            hand.write(bubble.symbol, field.x + bubble.x, field.y + box.y + box.height / 2, *left)
    for bubble in chosen:
        if slip == "withdrawn":
            hand.rub_out(*place(bubble))
        elif slip == "ringed" and bubble is one:
            hand.ring(*place(bubble))
        elif slip == "faint" and bubble is one:
            hand.mark(*place(bubble), strength=random.uniform(0.3, 0.6))
        elif slip != "no bubbles" and not (slip == "missed column" and bubble is one):
            hand.mark(*place(bubble))
    if slip == "ruled out":
        replace(hand, style="cross").mark(*place(rival))
    if slip == "erased":
        hand.rub_out(*place(rival))
    if slip in ("double", "corrected", "crossed out"):
        hand.mark(*place(rival))
    if slip in ("corrected", "crossed out"):
        hand.cross_out(*place(rival))
    if slip == "corrected":
        _write_freely(hand, field, text)
    if slip == "stray":
        hand.stray(field.x + random.uniform(0, shape.width), field.y + random.uniform(0, shape.height))
    return Meant("" if slip == "withdrawn" else text, slip)


def _write_freely(hand, field, text):
    box = field.shape.free_box
    start = field.x + box.x + hand.random.uniform(2.5, 7)
    for position, character in enumerate(text[:9]):
        hand.write(character, start + 3 * position, field.y + box.y + box.height / 2)


def _bubbles_for(shape, text, random):
    if not shape.is_grid or text == UNDEFINED:
        return [bubble for bubble in shape.bubbles if bubble.symbol in text.split(",")]
    digits = text.removeprefix("-")
    spare = shape.size - len(digits)
    start = 1 + random.choice([0, spare, random.integers(spare + 1)], p=[0.75, 0.15, 0.1])
    wanted = {*enumerate(digits, start), *([(0, "-")] if text.startswith("-") else [])}
    return [bubble for bubble in shape.bubbles if (bubble.column, bubble.symbol) in wanted]


def _some_answer(shape, random):
    if random.random() < 0.06:
        return ""
    if shape.kind in ("choice", "multiple"):
        count = 1 if shape.kind == "choice" else random.integers(1, shape.size + 1)
        return ",".join(sorted(random.choice([b.symbol for b in shape.bubbles], count, replace=False)))
    if shape.undefined and random.random() < 0.04:
        return UNDEFINED
    if random.random() < 0.2:
        return str(random.integers(10 ** random.integers(1, 4)))
    text = f"{random.random() * 10 ** random.choice([0, 0, 0, 1, 2]):.{random.choice([1, 2, 3, 3, 3])}f}"
    return ("-" if random.random() < 0.15 else "") + (
        text.removeprefix("0") if random.random() < 0.1 else text
    )
