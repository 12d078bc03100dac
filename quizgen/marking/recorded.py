"""Marks a sheet so that recorded marks stand.

A mark is recorded with its basis: a digest of the answer, the decisions on it, the regrades that concern it,
and the same for the parts that it builds on. While the basis is the same, so is the mark, whatever the rules
of a later release. A basis that comes back, as after an undo, brings its mark back with it.
"""

from collections.abc import Mapping
from hashlib import blake2b

import msgspec

from quizgen.marking.amendments import Amendment
from quizgen.marking.by_hand import with_hand_mark
from quizgen.marking.counting import on_same_scan
from quizgen.marking.follow_through import parents
from quizgen.marking.mark import mark_sheet, sheet_result
from quizgen.model.exam import DecimalMark
from quizgen.model.results import PartResult, SheetResult
from quizgen.model.sheet import Sheet
from quizgen.model.submission import HandMark, Override, Response
from quizgen.support.release import this_release

_pack = msgspec.msgpack.Encoder().encode


class Mark(msgspec.Struct, frozen=True, gc=False):
    basis: str
    release: str  # of quizgen, whose rules gave it
    result: PartResult


class Marked(msgspec.Struct, frozen=True):
    result: SheetResult
    marks: list[Mark]  # one for each part; none for an absent student
    differing: int  # how many of them this release would give otherwise


def mark_with_record(
    sheet: Sheet,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override],
    decimal_mark: DecimalMark | None,
    regrades: Mapping[int, Amendment],
    record: Mapping[str, Mark],
    hand_marks: Mapping[str, HandMark],
) -> Marked:
    """Marks a sheet, given the regrades in force by number, and all its recorded marks by basis."""
    overrides = on_same_scan(overrides, responses)
    fresh = mark_sheet(sheet, responses, overrides, decimal_mark, hand_marks)
    if fresh.absent:
        return Marked(fresh, [], 0)
    bases, laid_over = _bases(sheet, responses, overrides, regrades, record, hand_marks)
    release = this_release()
    marks = [
        record.get(basis) or laid_over.get(basis) or Mark(basis, release, part)
        for basis, part in zip(bases, fresh.parts, strict=True)
    ]
    if not record:
        return Marked(fresh, marks, 0)
    differing = sum(mark.result.marks != part.marks for mark, part in zip(marks, fresh.parts, strict=True))
    return Marked(sheet_result(sheet, tuple(mark.result for mark in marks), True), marks, differing)


def _bases(
    sheet: Sheet,
    responses: Mapping[str, Response],
    overrides: Mapping[str, Override],
    regrades: Mapping[int, Amendment],
    record: Mapping[str, Mark],
    hand_marks: Mapping[str, HandMark],
) -> tuple[list[str], dict[str, Mark]]:
    """Returns each part's basis, and by basis the recorded marks with a person's marking laid over them.

    Bases are stored, so the same facts must give the same digest for ever.
    """
    bases, laid_over = [], {}
    for placed in sheet.questions:
        question = placed.variant.question
        uses = parents(question)
        passed_on: dict[str, str] = {}
        for label, part, _ in placed.parts():
            given = responses.get(label)
            basis = passed_on[part.name] = _digest(
                label,
                (given.text, given.doubt, given.decimal_mark)
                if given and (given.text or given.doubt)
                else None,
                [n for n, x in regrades.items() if _concerns(x, placed.entry, question.id, part.name)],
                sorted([passed_on[name] for name in uses[part.name]]),
            )
            if given and given.is_unread:  # later parts wait for it
                basis = passed_on[part.name] = _digest(basis, "unread")
            if override := overrides.get(label):
                undecided = record.get(basis)
                basis = _digest(basis, override.typed, str(override.marks), override.read_as, override.reason)
                basis = _digest(basis, override.scan) if override.scan else basis
                # A mark set by hand reaches later parts only by ending their wait for a review.
                if override.read_as is not None or not undecided or undecided.result.marks is None:
                    passed_on[part.name] = basis
            if hand := hand_marks.get(label):
                beneath = record.get(basis)
                rubric = [(x.name, str(x.credit)) for x in part.rubric]
                response = given or Response(label, "")
                marking = (hand.answer, hand.rubric, str(hand.marks), hand.comment, hand.marker)
                basis = _digest(basis, response.digest, marking, rubric)
                if beneath:
                    result = with_hand_mark(beneath.result, part, response, hand)
                    laid_over[basis] = Mark(basis, beneath.release, result)
                if not beneath or (beneath.result.marks is None) != (result.marks is None):
                    passed_on[part.name] = basis
            bases.append(basis)
    return bases, laid_over


def _digest(*facts: object) -> str:
    return blake2b(_pack(facts), digest_size=8).hexdigest()


def _concerns(amendment: Amendment, entry: int, question: str, part: str) -> bool:
    if amendment.action == "rubric":  # it bears only on answers that people have marked
        return False
    if not amendment.items:
        return amendment.action != "grades"
    return any((x.entry, x.question, x.part) == (entry, question, part) for x in amendment.items)
