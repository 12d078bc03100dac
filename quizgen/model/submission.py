"""What students handed in, and what the teacher decided about it."""

from dataclasses import dataclass
from fractions import Fraction
from hashlib import blake2b
from typing import Literal

import msgspec

from quizgen.model.exam import DecimalMark

Route = Literal["file", "moodle", "web", "scan"]


# The doubt on a written part that a teacher left empty. It waits for a mark, but displaces no answer.
ON_PAPER = "The answer is on the script."


class Response(msgspec.Struct, frozen=True, gc=False):  # a class has very many
    """One answer, exactly as it was given."""

    label: str
    text: str
    doubt: str = ""  # why the route cannot vouch for the text; any doubt sends it to review
    decimal_mark: DecimalMark | None = None  # if the file it came from settles it
    picture: bytes | None = None  # a PNG of the answer on a scanned page
    scan: str = ""  # names the picture of a script's page, if a person must read the answer there

    @property
    def is_given(self) -> bool:
        return bool(self.text.strip()) or self.doubt not in ("", ON_PAPER)

    @property
    def is_blank(self) -> bool:
        return not (self.text.strip() or self.doubt)

    @property
    def is_pictured(self) -> bool:
        return bool(self.picture or self.scan)

    @property
    def is_unread(self) -> bool:
        """Whether it is on a script, where only a person can tell what it says."""
        return bool(self.scan and self.doubt)

    @property
    def digest(self) -> str:
        """Identifies what a marker is shown. It is stored, so it must stay the same for ever."""
        shown = self.text.strip().encode(errors="replace") + b"\0" + (self.picture or self.scan.encode())
        return blake2b(shown, digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Submission:
    """Answers to one sheet that arrived together. It need not cover every part."""

    sheet: str  # the code
    route: Route
    file: str  # its name, without the folder
    place: str  # such as "row 7" or "page 3"
    responses: tuple[Response, ...]
    submitted: str | None = None  # ISO 8601 in UTC, if the route says when
    is_whole: bool = False  # a student's own timestamped row, whose blanks replace their earlier answers

    @property
    def is_empty(self) -> bool:
        return not any(response.is_given for response in self.responses)


@dataclass(frozen=True, slots=True)
class Received:
    """A submission that has been stored."""

    id: int  # a later one has a higher id
    at: str
    submission: Submission
    withdrawn: str | None = None  # when it stopped counting, by an edit of its file or by an undo
    import_number: int | None = None


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """A time for which a submission did not count."""

    submission: int  # its id
    at: str
    import_number: int | None  # a later version of its file, or its own import if that was undone
    restored: str | None  # when that later version was undone


@dataclass(frozen=True, slots=True)
class Override:
    """A teacher's decision on one answer: a mark, or what the student meant. With neither, a withdrawal."""

    sheet: str
    label: str
    reason: str
    typed: str  # the answer that the teacher was looking at
    marks: Fraction | None = None
    read_as: str | None = None  # marked as if the student had typed this, follow-through included
    scan: str = ""  # the Response's, if the teacher was looking at a script


@dataclass(frozen=True, slots=True)
class HandMark:
    """A person's marking of one answer: ticked rubric items, a mark given directly, or only a comment."""

    sheet: str
    label: str
    answer: str  # the digest of the Response that they were looking at
    rubric: tuple[str, ...] | None = None  # the names of the ticked items; empty if it earned none
    marks: Fraction | None = None  # in place of what the items come to
    comment: str = ""  # plain text, for the student
    marker: str = ""  # empty for the teacher

    @property
    def gives_marks(self) -> bool:
        return self.rubric is not None or self.marks is not None
