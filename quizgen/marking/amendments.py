"""Changes to how an issued exam is marked. The exam in force is the issued one with each applied in turn."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Literal

from quizgen.kinds import KINDS
from quizgen.marking.accepting import Extra
from quizgen.marking.corrections import corrected_question
from quizgen.model.exam import Exam
from quizgen.model.question import Part, Question, RubricItem, Source, Tolerance
from quizgen.model.results import Item


@dataclass(frozen=True, slots=True)
class AmendedPart(Part):
    """A part with rules that only a regrade can give it."""

    is_credited: bool = False  # everyone who sat the exam has full marks
    extras: tuple[Extra, ...] = ()


@dataclass(frozen=True, slots=True)
class NewTolerance:
    places: int | None = None
    figures: int | None = None
    absolute: Fraction | None = None
    relative: Fraction | None = None

    def replacing(self, old: Tolerance) -> Tolerance:
        """What the sheet asked students to round to stands, unless another rounding is given."""
        if self.places is None and self.figures is None:
            return replace(old, absolute=self.absolute, relative=self.relative)
        places = old.places if self.places is None else self.places
        return Tolerance(places, self.figures, self.absolute, self.relative)


@dataclass(frozen=True, slots=True)
class Amendment:
    action: Literal["tolerance", "correction", "accept", "drop", "credit", "grades", "remark", "rubric"]
    items: tuple[Item, ...] = ()  # none for a tolerance or a remark of the whole exam
    tolerance: NewTolerance | None = None
    source: Source | None = None  # of a corrected question
    extra: Extra | None = None
    boundaries: tuple[tuple[str, Fraction], ...] = ()  # each grade, and its least percentage
    rubric: tuple[RubricItem, ...] = ()  # items that are new, or replace those of the same name
    removed: tuple[str, ...] = ()  # the names of rubric items


def amended(exam: Exam, amendments: Iterable[Amendment]) -> Exam:
    for amendment in amendments:
        if amendment.action == "remark":  # it changes no rule, but only which recorded marks stand
            continue
        if amendment.action == "grades":
            exam = replace(exam, boundaries=dict(amendment.boundaries))
            continue
        entries = tuple(
            replace(entry, questions=tuple(_question(x, at, amendment) for x in entry.questions))
            for at, entry in enumerate(exam.entries)
        )
        exam = replace(exam, entries=entries)
        if amendment.tolerance and not amendment.items:
            exam = replace(exam, tolerance=amendment.tolerance.replacing(exam.tolerance))
    return exam


def has_own_allowance(part: Part) -> bool:
    """Such a part keeps its tolerance when the whole exam is given another."""
    return "tolerance" in part.stated and part.tolerance.allowance(Fraction(1)) is not None


def with_rules(part: Part, is_credited: bool, extras: tuple[Extra, ...]) -> Part:
    plain = {field.name: getattr(part, field.name) for field in fields(Part)}
    return (
        AmendedPart(**plain, is_credited=is_credited, extras=extras)
        if is_credited or extras
        else Part(**plain)
    )


def rules_of(part: Part) -> tuple[bool, tuple[Extra, ...]]:
    """Whether it is credited to all, and its extra accepted answers."""
    return (part.is_credited, part.extras) if isinstance(part, AmendedPart) else (False, ())


def _question(question: Question, entry: int, amendment: Amendment) -> Question:
    names = {item.part for item in amendment.items if (item.entry, item.question) == (entry, question.id)}
    if amendment.items and not names:
        return question
    if amendment.source:
        corrected = corrected_question(question, amendment.source)
        pairs = zip(corrected.parts, question.parts, strict=True)
        return replace(corrected, parts=tuple(with_rules(new, *rules_of(old)) for new, old in pairs))
    parts = (_part(x, amendment) if x.name in names or not names else x for x in question.parts)
    return replace(question, parts=tuple(parts))


def _part(part: Part, amendment: Amendment) -> Part:
    is_credited, extras = rules_of(part)
    if amendment.tolerance:
        if not KINDS[part.kind].is_rounded or (not amendment.items and has_own_allowance(part)):
            return part
        # A rounding of the part's own does not make the whole exam's allowance its own.
        stated = part.stated | {"tolerance"} if amendment.items else part.stated - {"tolerance"}
        return replace(part, tolerance=amendment.tolerance.replacing(part.tolerance), stated=stated)
    if amendment.action == "rubric":
        items = {item.name: item for item in (*part.rubric, *amendment.rubric)}
        return replace(part, rubric=tuple(x for x in items.values() if x.name not in amendment.removed))
    if amendment.extra:
        return (
            part if amendment.extra in extras else with_rules(part, is_credited, (*extras, amendment.extra))
        )
    return replace(part, marks=Fraction(0)) if amendment.action == "drop" else with_rules(part, True, extras)
