"""Changes a part's rubric while it is being marked. That is a regrade, so earlier marks follow it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from textwrap import shorten

from quizgen.bank.text.page import Page
from quizgen.kinds import KINDS
from quizgen.marking.amendments import Amendment
from quizgen.marking.by_hand import ticked_marks
from quizgen.model.question import Part, RubricItem, Text
from quizgen.model.results import Item
from quizgen.reviewing.answered_sheet import read_mark
from quizgen.reviewing.hand_marking import Conflict, marker_name
from quizgen.reviewing.part_names import describe_items, exam_parts
from quizgen.reviewing.proposals import Proposal
from quizgen.reviewing.regrade import Regraded, compare_marks, exam_after
from quizgen.store.database import Store
from quizgen.store.revisions import add_revision, all_revisions
from quizgen.store.sheets import all_sheets, item_labels
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.numbers import marks_number, round_half_away
from quizgen.support.text import valid_text

MAX_ITEM = 1_000  # characters


@dataclass(frozen=True, slots=True)
class RubricEdit:
    """Adds, changes or removes one item. What is left as None stays as it is."""

    name: str = ""  # a new item without one is given one
    text: str | None = None  # as in a question file
    marks: Fraction | str | None = None  # negative for a deduction
    remove: bool = False


def change_rubric(
    store: Store,
    item: Item,
    edits: Iterable[RubricEdit],
    *,
    marker: str = "",
    apply: bool = False,
    previewed: Regraded | None = None,
) -> Regraded:
    """Works out what the edits do to marks, and stores them if `apply`, unless that is not as `previewed`."""
    with store.transaction(write=apply):
        proposal = _propose(store, item, edits)
        exam = exam_after(store, proposal)
        regraded, keys = compare_marks(store, exam, proposal, None)
        if previewed and previewed.changes != regraded.changes:
            raise Conflict("marks have changed since this was shown. Look at the preview again.")
        if not apply or regraded.is_redundant:
            return regraded
        reason = f"Changed by {marker_name(marker)}." if marker.strip() else ""
        add_revision(store, proposal.change, proposal.summary, reason, exam, keys)
        return replace(regraded, number=len(all_revisions(store)))


def _propose(store: Store, item: Item, edits: Iterable[RubricEdit]) -> Proposal:
    if not (part := exam_parts(store.exam).get(item)) or not part.marks:
        raise QuizgenError(f"{item.name} is not a part that counts in this exam.")
    before, fresh = {x.name: x for x in part.rubric}, _fresh_names(store, part)
    changed: dict[str, RubricItem] = {}
    removed, words = [], []
    for edit in edits:
        name = edit.name or next(fresh)
        old = before.get(name)
        if edit.remove and old:
            removed.append(name)
            words.append(f"Remove {_quoted(old)}, which was {_worth(part, old)}.")
        elif edit.remove:
            raise QuizgenError(f"the rubric has no item '{name[:40]}' to remove.")
        elif (new := _edited(part, name, old, edit)) != old:
            changed[name] = new
            words += _in_words(part, old, new)
    _check_texts(store, item, [x.text for x in changed.values()])
    named = describe_items([item], store.exam, item_labels(store))
    amendment = Amendment("rubric", (item,), rubric=tuple(changed.values()), removed=tuple(removed))
    rubric = tuple(x for name, x in (before | changed).items() if name not in removed)
    summary = f"Rubric of {named}: {' '.join(words).removesuffix('.') or 'no change'}"
    return Proposal(amendment, summary, tuple(_about_reach(replace(part, rubric=rubric))))


def _in_words(part: Part, old: RubricItem | None, new: RubricItem) -> Iterator[str]:
    if old is None:
        yield f"Add {_quoted(new)}, {_worth(part, new)}."
        return
    if old.text.source != new.text.source:
        yield f"Reword {_quoted(old)} as {_quoted(new)}."
    if old.credit != new.credit:
        yield f"Make {_quoted(new)} {_worth(part, new)}; it was {_worth(part, old)}."


def _quoted(item: RubricItem) -> str:
    return f"“{shorten(item.text.source, 100, placeholder='…').removesuffix('.')}”"


def _worth(part: Part, item: RubricItem) -> str:
    marks = marks_number(abs(item.credit) * part.marks)
    return f"{'a deduction of' if item.credit < 0 else 'worth'} {marks} mark{'s' * (marks != '1')}"


def _about_reach(part: Part) -> Iterator[Problem]:
    most = ticked_marks(part, [x.name for x in part.rubric if x.credit > 0], None)
    if KINDS[part.kind].is_marked_by_hand and part.rubric and most is not None and most < part.marks:
        yield Problem(
            f"With every item earned, an answer would get only {marks_number(most)} "
            f"out of {marks_number(part.marks)}."
        )


def _edited(part: Part, name: str, old: RubricItem | None, edit: RubricEdit) -> RubricItem:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
        raise QuizgenError("name an item with the letters a to z, digits, - and _, starting with a letter.")
    text = valid_text(edit.text).strip() if edit.text is not None else old.text.source if old else ""
    if old and text == old.text.source.strip():
        text = old.text.source
    elif not 0 < len(text) <= MAX_ITEM:
        raise QuizgenError(f"say what the marker should look for, in at most {MAX_ITEM:,} characters.")
    if edit.marks is not None:
        written = str(edit.marks).strip().replace("\N{MINUS SIGN}", "-")
        marks = read_mark(written.removeprefix("-"), part.marks) * (-1 if written.startswith("-") else 1)
        is_as_shown = old and marks == round_half_away(old.credit * part.marks, 2)
        credit = old.credit if old and is_as_shown else marks / part.marks
    elif old:
        credit = old.credit
    else:
        raise QuizgenError("say what the new item is worth, such as 1, or -0.5 for a deduction.")
    if abs(credit) > 1 and not (old and credit == old.credit):
        raise QuizgenError(f"the part is out of {marks_number(part.marks)}. An item can be worth no more.")
    return RubricItem(name, Text(text, f"parts.{part.name}.rubric.{name}.text"), credit)


def _fresh_names(store: Store, part: Part) -> Iterator[str]:
    """Yields names that no item has had, so that no old tick can fall on a new item."""
    added = (x for revision in all_revisions(store) if revision.amendment for x in revision.amendment.rubric)
    gone = (name for x in all_revisions(store) if x.amendment for name in x.amendment.removed)
    taken = {*(x.name for x in (*part.rubric, *added)), *gone}
    return (name for number in count(len(part.rubric) + 1) if (name := f"item{number}") not in taken)


def _check_texts(store: Store, item: Item, texts: list[Text]) -> None:
    """Refuses a text that cannot be filled in for some sheet."""
    for placed in (x for sheet in all_sheets(store) for x in sheet.questions):
        question = placed.variant.question
        if (placed.entry, question.id) == (item.entry, item.question):
            with question.blamed():
                for text in texts:
                    Page(question, question.scope(placed.variant.values)).render(text)
            if not any("<" in text.source for text in texts):  # it is the same on every sheet
                return
