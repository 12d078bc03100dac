"""A small invented class, and ways to put files in front of it."""

import openpyxl

from quizgen.classfiles.class_file import read_class_file
from quizgen.classfiles.matching import Directory
from quizgen.model.exam import Student

ZOE, SAM, ANN = "K7M3PXD", "H4T9WRC", "R6N4YFA"
LABELS = ("Q1a", "Q1b", "Q2a")
SHEETS = [
    (ZOE, Student("00123", "Zoë Müller", "zoe@example.edu"), LABELS),
    (SAM, Student("00124", "O'Neil, Sam", "sam@example.edu"), LABELS),
    (ANN, Student("10126", "Ann Lee", "ann@example.edu"), LABELS),
]


def save(folder, content, name="class.csv"):
    """Writes text or bytes as they are, and rows as an xlsx workbook."""
    path = folder / name
    if isinstance(content, list):
        book = openpyxl.Workbook()
        for row in content:
            book.active.append(row)
        book.save(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, sheets=SHEETS):
    return read_class_file(save(folder, content), Directory(sheets))


def answers(intake):
    return [(s.sheet, {r.label: r.text for r in s.responses}) for s in intake.submissions]


def told(problems):
    return "\n".join(map(str, problems))
