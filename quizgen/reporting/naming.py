"""Names each item for the teacher. Sheets may label it differently, so names follow the exam file."""

from dataclasses import dataclass
from string import ascii_lowercase

from quizgen.model.exam import Exam
from quizgen.model.results import Item


@dataclass(frozen=True, slots=True)
class Heading:
    """A question at one place in the exam."""

    number: str  # such as "Q3", or "Q3–4" if each student gets two from a pool
    title: str
    topic: str
    pooled: bool
    anchor: str


@dataclass(frozen=True, slots=True)
class Name:
    heading: Heading
    letter: str

    @property
    def label(self) -> str:
        return self.heading.number + self.letter

    @property
    def anchor(self) -> str:
        return self.heading.anchor + self.letter


def name_items(exam: Exam) -> dict[Item, Name]:
    names = {}
    first = 1
    for position, entry in enumerate(exam.entries):
        number = f"Q{first}" if entry.count == 1 else f"Q{first}–{first + entry.count - 1}"
        for index, question in enumerate(entry.questions):
            pooled = len(entry.questions) > 1
            heading = Heading(number, question.title, question.topic, pooled, f"q{first}-{index}")
            for letter, part in zip(ascii_lowercase, question.parts, strict=False):
                names[Item(position, question.id, part.name)] = Name(heading, letter)
        first += entry.count
    return names
