"""What a teacher says about a roster or a class file, where quizgen would otherwise judge for itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from quizgen.classfiles.headings import Role, simplify
from quizgen.support.errors import QuizgenError, suggest


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """A column is given by its heading, or by its number from 1. A name may join several with `+`."""

    encoding: str | None = None
    id_column: str | None = None
    name_column: str | None = None
    email_column: str | None = None

    def _given(self) -> dict[Role, str]:
        all: dict[Role, str | None] = {
            "id": self.id_column,
            "name": self.name_column,
            "email": self.email_column,
        }
        return {role: str(text) for role, text in all.items() if text is not None}

    def is_header(self, cells: Sequence[str]) -> bool:
        """Returns whether a row has one of the headings that were given."""
        return any(_find(cells, text, role) for role, text in self._given().items() if not text.isdecimal())

    def columns(self, headings: Sequence[str], file: str) -> dict[Role, list[int]]:
        """Returns the columns that were given for each role."""
        columns = {role: _find(headings, text, role) for role, text in self._given().items()}
        for role, text in self._given().items():
            if not columns[role]:
                known = suggest(text, [x.strip()[:60] for x in headings if x.strip()])
                raise QuizgenError(f"There is no column '{text}', which --{role}-column names. {known}", file)
        return columns


def _find(headings: Sequence[str], text: str, role: Role) -> list[int]:
    found = [at for at, heading in enumerate(headings) if heading.strip() == text.strip()]
    if not found and (simple := simplify(text)):
        found = [at for at, heading in enumerate(headings) if simplify(heading) == simple]
    if not found and text.isdecimal() and len(text) < 6 and 1 <= int(text) <= len(headings):
        found = [int(text) - 1]
    if not found and role == "name" and "+" in text:
        pieces = [_find(headings, piece, role) for piece in text.split("+")]
        return [piece[0] for piece in pieces] if all(pieces) else []
    return found[:1]
