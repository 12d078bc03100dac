"""Finds parts by what a teacher calls them: Q2c, Q2, f1-score.f1, f1-score, or 2:f1-score.f1."""

import re
from collections.abc import Iterable, Iterator, Mapping

from quizgen.classfiles.headings import label_order
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.model.sheet import Sheet
from quizgen.support.errors import QuizgenError, suggest

_LABEL = re.compile(r"q? ?0*([0-9]{1,4}) ?\(?([a-z]?)\)?", re.IGNORECASE)

Labels = Mapping[Item, Iterable[str]]  # the labels that each part has on the sheets


def items_on(sheet: Sheet) -> Iterator[tuple[str, Item]]:
    for placed in sheet.questions:
        for label, part, _ in placed.parts():
            yield label, Item(placed.entry, placed.variant.question.id, part.name)


def label_on(sheet: Sheet, name: str) -> str:
    """Returns the label of one part of one sheet."""
    items = dict(items_on(sheet))
    found = [label for label, item in items.items() if _is_label(name, label) or _is_name(name, item)]
    if not found:
        known = [*items, *(item.name for item in items.values())]
        raise QuizgenError(f"sheet {sheet.code} has no part '{name[:60]}'. {suggest(name, known)}")
    if len(found) > 1:
        raise QuizgenError(
            f"'{name}' is several parts of sheet {sheet.code}. Give one of {', '.join(found)}."
        )
    return found[0]


def find_items(exam: Exam, labels: Labels, name: str) -> tuple[Item, ...]:
    """Returns the parts that a name stands for. A label must mean the same on every sheet."""
    items = exam_parts(exam)
    if named := tuple(item for item in items if _is_name(name, item)):
        return named
    found = tuple(item for item in items if any(_is_label(name, x) for x in labels.get(item, ())))
    if not found:
        known = {*(x for group in labels.values() for x in group), *(item.name for item in items)}
        known |= {item.question for item in items}
        raise QuizgenError(f"this exam has no part or question '{name[:60]}'. {suggest(name, known)}")
    is_moved = any(len(set(labels[item])) > 1 for item in found)
    if is_moved or len({(item.entry, item.question) for item in found}) > 1:
        names = [full_name(item, items) for item in found]
        if not name.rstrip(") ")[-1].isalpha():
            names = list(dict.fromkeys(whole.rpartition(".")[0] for whole in names))
        raise QuizgenError(
            f"{name} is not the same on every sheet, because questions are shuffled or picked from a pool. "
            f"Give its name instead: {' or '.join(names[:12])}{', ...' if len(names) > 12 else '.'}"
        )
    return found


def exam_parts(exam: Exam) -> dict[Item, Part]:
    return {
        Item(at, question.id, part.name): part
        for at, entry in enumerate(exam.entries)
        for question in entry.questions
        for part in question.parts
    }


def full_name(item: Item, items: Iterable[Item]) -> str:
    """Returns a part's name, with its place in the exam if the question is set more than once."""
    is_repeated = any(other.question == item.question and other.entry != item.entry for other in items)
    return f"{item.entry + 1}:{item.name}" if is_repeated else item.name


def describe_items(chosen: Iterable[Item], exam: Exam, labels: Labels) -> str:
    """Names parts, as in "Q1b (f1-score.recall)". Labels are given only if each means one thing."""
    items, chosen, names = exam_parts(exam), set(chosen), []
    fixed = {item: set(group) for item, group in labels.items()}
    is_fixed = sum(map(len, fixed.values())) == len(fixed) == len(set().union(*fixed.values()))
    for place in dict.fromkeys((item.entry, item.question) for item in items if item in chosen):
        parts = [item for item in items if (item.entry, item.question) == place]
        is_whole = len(parts) > 1 and chosen.issuperset(parts)
        for item in parts[:1] if is_whole else (item for item in parts if item in chosen):
            label = min(fixed[item], key=label_order) if is_fixed and item in fixed else ""
            name = item.name if label else full_name(item, items)
            label, name = (label[:-1], name.rpartition(".")[0]) if is_whole else (label, name)
            names.append(f"{label} ({name})" if label else name)
    return ", ".join(names)


def _is_label(name: str, label: str) -> bool:
    written = _LABEL.fullmatch(name.strip())
    return bool(written and f"Q{written[1]}{written[2].lower()}" in (label, label[:-1]))


def _is_name(name: str, item: Item) -> bool:
    return name.strip().removeprefix(f"{item.entry + 1}:") in (item.question, item.name)
