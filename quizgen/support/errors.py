"""How quizgen tells a user that something is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True, slots=True)
class Problem:
    """Something to tell the user: where it is, and a message with the cause and the cure."""

    message: str
    file: str = ""
    place: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.file, self.place, self.message)))


class QuizgenError(Exception):
    """Input was refused. The text is complete, and meant to be shown without a traceback."""

    def __init__(self, message: str, file: object = "", place: str = "") -> None:
        super().__init__(message, str(file), place)
        self.problem = Problem(message, str(file), place)

    def __str__(self) -> str:
        return str(self.problem)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    names = sorted(known)
    if nearest := get_close_matches(name[:100], names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
