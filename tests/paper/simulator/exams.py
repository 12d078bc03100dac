"""Real exams with their answer sheets exported, and the pages of them."""

import json
from dataclasses import dataclass
from pathlib import Path

import quizgen
from quizgen.paper.geometry import Page
from quizgen.paper.storage import load_printed
from quizgen.store.database import open_store
from quizgen.store.sheets import sheet_codes
from tests.paper.simulator.students import print_page

_BANK = Path(__file__).parent / "bank"


@dataclass(frozen=True)
class PrintedPage:
    pdf: Path
    position: int  # in the PDF, from 1
    code: str
    number: int  # in its sheet, from 1
    fields: Page

    def on_paper(self):
        return print_page(self.pdf, self.position)


def issue(folder, questions, copies, seed, shuffle=False):
    """Generates an exam in `folder`, and returns the pages of its answer sheets."""
    entries = "".join(f'[[questions]]\nid = "{name}"\n' for name in questions)
    exam_file = folder.with_suffix(".toml")
    exam_file.write_text(f'title = "Midterm"\nshuffle = {json.dumps(shuffle)}\n{entries}', encoding="utf-8")
    quizgen.generate(exam_file, folder, copies=copies, seed=seed, formats=(), banks=[_BANK])
    return export_pages(folder, folder.with_suffix(".pdf"))


def export_pages(folder, pdf, **options):
    quizgen.export(folder, "answer-sheets", pdf, **options)
    with open_store(folder) as store:
        layouts, codes = load_printed(store).layouts, sheet_codes(store)
    pages = [
        (code, number, fields)
        for code in codes
        for number, fields in enumerate(next(iter(layouts[code].values())), 1)
    ]
    return [PrintedPage(pdf, position, *page) for position, page in enumerate(pages, 1)]
