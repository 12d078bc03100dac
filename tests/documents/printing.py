"""Exams to print, and ways to read them back."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pypdfium2

from quizgen.bank.library import load_question
from quizgen.generation.assemble import Assembler
from quizgen.model.exam import Entry, Exam, Paper, Student

BANK = Path(__file__).parents[1] / "data" / "document-bank"
PAPER = Paper("Midterm", "Learning 101", "4 March", "50 minutes", "No **phones**.")


@cache
def question(name):
    return load_question(BANK / f"{name}.md")


def exam_of(*names, paper=None, **settings):
    entries = tuple(Entry((question(name),)) for name in names)
    return Exam(replace(PAPER, **paper or {}), entries, **settings)


def sheet_of(exam, name="Ada Example"):
    return Assembler(exam, "seed").sheet(Student("s42", name))


def pages(pdf):
    """The text of each page, with single spaces."""
    with pypdfium2.PdfDocument(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]
