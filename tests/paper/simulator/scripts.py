"""Students who write on a printed script, and what they meant."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import quizgen
from quizgen.paper.scripts.places import TICKS, Place
from quizgen.paper.storage import load_printed, scripts_of
from quizgen.store.database import open_store
from quizgen.store.sheets import sheet_codes
from tests.paper.simulator import devices
from tests.paper.simulator.students import print_page, some_hand

BANK = Path(__file__).parent / "bank"
# The chance of each thing that a student does. These are assumptions: no real class was counted.
EMPTY, WORKING, STRAYS, FAINT_PENCIL = 0.3, 0.35, 0.25, 0.15
SLIPS = {"corrected": 0.03, "crossed out": 0.02, "erased": 0.03, "ringed": 0.01, "ruled out": 0.01}


@dataclass(frozen=True)
class ScriptPage:
    pdf: Path
    position: int  # in the PDF, from 1
    code: str
    number: int
    places: list[Place]

    @property
    def labels(self):
        return list(dict.fromkeys(place.label for place in self.places if place.is_answer))

    def of(self, label, *kinds):
        return [place for place in self.places if place.label == label and place.kind in kinds]

    def hand(self, random, darkness=None):
        """A hand over a fresh print of this page, which ticks or crosses."""
        hand = some_hand(print_page(self.pdf, self.position)[0], (0, 0), random, darkness)
        return replace(hand, style=random.choice(["tick", "cross"], p=[0.75, 0.25]))


def issue(folder, questions, copies, seed, settings="", banks=(BANK,), **options):
    """Generates an exam in `folder`, and returns the pages of its scripts."""
    entries = "".join(f"[[questions]]\nid = {json.dumps(name)}\n" for name in questions)
    exam_file = folder.with_suffix(".toml")
    exam_file.write_text(f'title = "Midterm"\n{settings}\n{entries}', encoding="utf-8")
    quizgen.generate(exam_file, folder, copies=copies, seed=seed, formats=(), banks=banks)
    return export_pages(folder, folder.with_suffix(".pdf"), **options)


def export_pages(folder, pdf, **options):
    quizgen.export(folder, "scripts", pdf, **options)
    pages = []
    with open_store(folder) as store:
        layouts = load_printed(store).layouts
        for code in sheet_codes(store):
            name, script = next(iter(scripts_of(store, code).items()))
            pages += [(code, n, script.on_page(n)) for n in range(1, len(layouts[code][name]) + 1)]
    return [ScriptPage(pdf, position, *page) for position, page in enumerate(pages, 1)]


def write(hand, text, x, y):
    for position, character in enumerate(text):
        if character != " ":
            hand.write(character, x + 3 * position, y)


def answer(hand, page, label, text, strays=False):
    """Ticks the letters of "A,C", or writes in a part's boxes. A "|" moves on to the next cell or line."""
    if squares := page.of(label, *TICKS):
        for square in squares:
            if square.symbol in text.split(","):
                hand.mark(*_circle(square))
        return
    for place, words in zip(page.of(label, "box"), text.split("|"), strict=False):
        box, random = place.box, hand.random
        x = box.x + random.uniform(2.5, max(3, box.width - 3 * len(words)))
        y = box.y + box.height / 2
        if strays:  # over a side of the box
            x += random.choice([0, box.x - x - random.uniform(0, 1.5 * len(words))])
            y += random.uniform(-0.45, 0.45) * min(box.height, 9)
        write(hand, words, x, y)


def work(hand, page, question):
    """Writes a few lines in a question's room to work, and returns whether there was room."""
    rooms = [
        x.box for x in page.places if (x.kind, x.question) == ("working", question) and x.box.height > 14
    ]
    for box in rooms:
        for y in np.arange(box.y + 7, box.y + box.height - 5, 7)[: hand.random.integers(1, 6)]:
            write(hand, " ".join(_number(hand.random) for _ in range(hand.random.integers(1, 6))), 28, y)
    return bool(rooms)


def fill_page(hand, page):
    """Answers at random. Returns each label's text and slip, and the questions that have working."""
    random, meant = hand.random, {}
    for label in page.labels:
        if random.random() < EMPTY:
            meant[label] = "", ""
        elif squares := page.of(label, *TICKS):
            meant[label] = _choose(hand, page, label, squares)
        else:
            cells = [_number(random) for _ in range(random.integers(len(page.of(label, "box"))) + 1)]
            answer(hand, page, label, "|".join(cells), strays=random.random() < STRAYS)
            meant[label] = "|".join(cells), "written"
    questions = sorted({place.question for place in page.places if place.is_answer})
    return meant, {x for x in questions if random.random() < WORKING and work(hand, page, x)}


def photograph(hand, how=None, back=None):
    """The bytes of a JPEG of the page. `back` is the paper of its other side, if that is to show through."""
    how = how or devices.Capture()
    if back is None:
        return devices.capture(hand.paper, how, hand.random)
    paper = hand.paper * np.float32(1 - how.show_through * (1 - back[:, ::-1]))
    return devices.capture(paper, replace(how, show_through=0), hand.random)


def _choose(hand, page, label, squares):
    random = hand.random
    count = 1 if squares[0].kind == "choice" else random.integers(1, max(2, len(squares)))
    order = [squares[x] for x in random.permutation(len(squares))]
    text, rival = ",".join(sorted(x.symbol for x in order[:count])), _circle(order[-1])
    slip = str(random.choice([*SLIPS, ""], p=[*SLIPS.values(), 1 - sum(SLIPS.values())]))
    if (slip == "erased" and not hand.pencil) or (slip == "ruled out" and hand.style == "cross"):
        slip = ""
    if slip == "ringed":
        for square in order[:count]:
            hand.ring(*_circle(square))
        return text, slip
    answer(hand, page, label, text)
    if slip in ("corrected", "crossed out"):
        hand.mark(*rival)
        hand.cross_out(*rival)
    if slip == "erased":
        hand.rub_out(*rival)
    if slip == "ruled out":
        replace(hand, style="cross").mark(*rival)
    for place in page.of(label, "box") if slip == "corrected" else ():
        write(hand, text, place.box.x + 3, place.box.y + place.box.height / 2)
    return text, slip


def _circle(place):
    box = place.box
    return box.x + box.width / 2, box.y + box.height / 2, box.width / 2


def _number(random):
    if random.random() < 0.25:
        return str(random.integers(10 ** random.integers(1, 3)))
    return f"{random.random():.{random.integers(1, 4)}f}"
