"""Checks a label in a file against those that the exam has."""

from collections.abc import Sequence

from quizgen.classfiles.tables.table import excerpt


def resolve(label: str, labels: Sequence[str]) -> str | None:
    """The label itself if it exists. `Q2` stands for `Q2a` where question 2 has no other part."""
    if label in labels:
        return label
    return f"{label}a" if f"{label}a" in labels and f"{label}b" not in labels else None


def no_such_part(text: str, labels: Sequence[str]) -> str:
    return (
        f"{excerpt(text)} is not a part of this exam, so it was not read. The parts are {', '.join(labels)}."
    )
