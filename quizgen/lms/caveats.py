"""What an LMS will do differently from quizgen, listed by question."""

from collections import defaultdict
from collections.abc import Sequence

from quizgen.kinds.boxes import Box, LmsForm, NumberBox
from quizgen.lms.pools import Pool
from quizgen.marking.amendments import AmendedPart
from quizgen.marking.follow_through import parents
from quizgen.model.question import Part, Question
from quizgen.support.errors import Problem

_MESSAGES = {
    "unpicked": "Left out, as they are on none of the sheets. Generate more copies to have them",
    "worthless": "Left out, as they are worth no marks",
    "spare_question": "In the category 'Spare', as no slot of their pool is worth the same marks",
    "spare_part": "Left out, as no group of their pool is worth the same marks",
    "pooled_parts": "Canvas picks these part by part, so a student may have parts of several of them",
    "follow_through": "{system} gives no follow-through credit in",
    "alone": "Canvas draws numbers for each part by itself, so there is no follow-through in",
    "list_by_box": "Moodle marks each number by itself, so a partly wrong list earns something in",
    "list_sampled": "Canvas has one box, so it asks for one number of each of these lists and tables",
    "list_unclear": "Variants on which no one number shows up every named mistake are left out of",
    "list_as_text": "These lists are compared as text, so students are asked for increasing order",
    "formula": "{system} cannot mark a formula, so it marks the formula's value at a stated point in",
    "term": "{system} knows only the listed wordings, and marks any other wrong, in",
    "multiple": "Canvas takes off as much for a wrong tick as it gives for a right one, unlike quizgen, in",
    "lone_wrong": "Where only one option is wrong, Moodle takes off all the marks for it, not half, in",
    "scaled": "Canvas keeps 4 decimal places, so students multiply by a power of ten in",
    "rounded": "No decimal is exactly right, so a rounded one is accepted in",
    "credit": "Canvas gives nothing for a mistake that earns part of the marks in",
    "clash": "On some variants {system} cannot tell a named mistake from the key in",
    "amended": "{system} will not accept what a regrade accepted or credited in",
    "essay": "Moodle marks no part of these essays. Mark them there, or grade its responses report here",
    "essay_notes": "Canvas has no notes for markers, so the rubric is in the general comment of these essays",
    "long": "The worked solution is too long for Canvas, which will show only the answer, in",
}


class Caveats:
    def __init__(self, system: str) -> None:
        self._system = system
        self._names: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def add(self, kind: str, question: Question, part: Part | None = None) -> None:
        self._names[kind][f"{question.id}.{part.name}" if part else question.id] = None

    def note_pool(self, pool: Pool) -> None:
        self._names["unpicked"] |= dict.fromkeys(pool.unpicked)

    def note_part(
        self, question: Question, part: Part, form: LmsForm, boxes: Sequence[Box], on_follow_through: str
    ) -> None:
        """Notes what both systems do with a part."""
        numbers = [box for box in boxes if isinstance(box, NumberBox)]
        kinds = {
            on_follow_through: bool(parents(question)[part.name]),
            "amended": isinstance(part, AmendedPart),
            form.caveat: bool(form.caveat),
            "rounded": form.is_rounded and any(box.tolerance != part.tolerance for box in numbers),
        }
        for kind, applies in kinds.items():
            if applies:
                self.add(kind, question, part)

    def notices(self) -> tuple[Problem, ...]:
        return tuple(
            Problem(f"{message.format(system=self._system)}: {', '.join(names)}.")
            for kind, message in _MESSAGES.items()
            if (names := self._names[kind])
        )
