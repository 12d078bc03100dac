"""What the heading of a column means, however it is spelt."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Role = Literal["code", "id", "student", "email", "name", "first", "last", "time", "part", "answer"]

_LONGEST = 2_000  # a form's heading is the whole title of its question

# Patterns for headings as `simplify` leaves them. Within a role, an earlier one is preferred. Cells are
# what shows a column's role. Other languages are here only where cells cannot: for the halves of a name.
_WHOSE = "(?:student|candidate|learner|university|campus|school)"
_SPELLINGS: dict[Role, tuple[str, ...]] = {
    "code": ("sheet(?:code|id)?|(?:exam|paper)code", "code"),
    "id": (
        "(?:student)?sis(?:user)?id",  # the registry's own, where an LMS has one too
        f"(?:{_WHOSE}(?:id)?|enroll?ment|reg(?:istration)?|roll|orgdefined|id)(?:id|number|num|no|nr|code)"
        "|sid|roll|matri[ck].{0,14}",
        "(?:user|u)?id|identifier",
        "netid|(?:sis)?login(?:id)?|username",
    ),
    "student": ("students?|candidate|learner|participant|pupil",),
    "email": (f"{_WHOSE}?e?mail(?:address|id)?",),
    "name": (f"(?:full|display|{_WHOSE})?names?|(?:last|sur)namefirstname|firstnamelastname",),
    "first": (f"{_WHOSE}?(?:first|given|fore)(?:names?)?|vorname|prenom|nombre|nome|voornaam",),
    "last": (
        f"{_WHOSE}?(?:last|sur|family)name|last|nachname|familienname|nom(?:defamille)?|apellidos?|cognome"
        "|sobrenome|achternaam",
    ),
    "time": (
        "lastmodifiedtime",
        "completiontime|timestamp|submitted(?:at|on)?|submission(?:time|date)|completed|datetime",
    ),
    "part": ("part(?:label)?|label|question(?:part|label|id|number)?|item",),
    "answer": ("(?:student)?(?:answer|response)|typed", "answers|value"),
}
ID_RANKS = len(_SPELLINGS["id"])
_ROLES = [
    (re.compile(f"(?:{pattern})(?:of{_WHOSE})?"), role, rank)
    for role, patterns in _SPELLINGS.items()
    for rank, pattern in enumerate(patterns)
]
CANVAS_EXTRAS = ("section", "integrationid", "rootaccount")  # which its gradebook import wants back
_ASKING = re.compile(r"(?:please)?(?:enter|type|whatis)?(?:your|the)")
_REMARK = re.compile(r"\([^()]*\)")

_BARE_LABEL = re.compile(
    r"\W*(?:(?:q|question)[\s._]*0*(\d{1,4})(?:[\s._(-]*(?:part\s*)?([a-z]))?|(\d{1,3})[\s._(]*([a-z]))\W*"
)
_LABEL_IN_TITLE = re.compile(r"(?<![a-z0-9])q0*(\d{1,4})(?:(?:[._(]?| \(?(?=[a-z]\)))([a-z]))?(?![a-z0-9])")
_WORTH = re.compile(r"[\[(]\d[\d.,]* ?[^\W\d]{2,}\.?[\])]$")  # such as [2 marks]
# Columns that a form adds beside each answer, or a teacher beside each label.
_ABOUT_AN_ANSWER = re.compile(
    r"^(?:points|feedback)\s[-–]\s|\[(?:score|feedback)\]$"
    r"|^\W*q\d+[a-z]?[\W_]*(?:marks?|score|points|total|feedback|comments?|notes?|working)\W*$"
)


class Label(NamedTuple):
    text: str  # such as Q1a, or Q1 if the heading gave no letter
    distance: int  # 0 if it is the whole heading, 1 if it starts it, 2 if it comes later


@lru_cache(maxsize=256)
def simplify(heading: str) -> str:
    """Keeps only the letters and digits, in lower case and without accents."""
    bare = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading[:_LONGEST]).casefold()))
    return unicodedata.normalize("NFC", bare)


def role_of(heading: str) -> Role | None:
    found = _ranked_role(heading)
    return found[0] if found else None


def columns_by_role(headings: Sequence[str]) -> dict[Role, list[int]]:
    """Returns the columns that play each role, the likeliest first."""
    ranked = sorted((found, column) for column, text in enumerate(headings) if (found := _ranked_role(text)))
    columns: dict[Role, list[int]] = {}
    for (role, _), column in ranked:
        columns.setdefault(role, []).append(column)
    return columns


@lru_cache(maxsize=256)
def _ranked_role(heading: str) -> tuple[Role, int] | None:
    heading = heading[:_LONGEST].replace("#", " no") if not heading.startswith("#") else heading[:_LONGEST]
    simple = simplify(_REMARK.sub("", heading))
    if asking := _ASKING.match(simple):
        simple = simple[asking.end() :]
    return next(((role, rank) for pattern, role, rank in _ROLES if pattern.fullmatch(simple)), None)


def id_rank(heading: str) -> int:
    """Returns a number below `ID_RANKS` for a heading of ids: the lowest for the most official."""
    found = _ranked_role(heading)
    return found[1] if found and found[0] == "id" else ID_RANKS


def mentions_label(heading: str) -> bool:
    """Returns whether a column holds a part's answers, or something about them."""
    return bool(label_in(heading) or _LABEL_IN_TITLE.search(heading[:_LONGEST].lower()))


def is_of_marks(heading: str) -> bool:
    return re.search("total|score|(?<!re)mark|point|grade", simplify(heading)) is not None


def is_about(heading: str, title: str) -> bool:
    """Returns whether a form added this column beside `title`, as `Points - title` or `title [Score]`."""
    heading, title = heading.strip(), title.strip()
    if heading.endswith((f" - {title}", f" – {title}")):
        return True
    return heading.startswith(f"{title} [") and heading.endswith("]") and not _WORTH.search(heading[-40:])


def label_in(heading: str) -> Label | None:
    """Returns the label in `Q1a`, `q1(a)`, `1a` or `[Q1a] What is the precision?`."""
    text = unicodedata.normalize("NFKC", heading[:_LONGEST]).strip().lower()
    if len(text) < 40 and (bare := _BARE_LABEL.fullmatch(_WORTH.sub("", text))):
        return Label(f"Q{int(bare[1] or bare[3])}{bare[2] or bare[4] or ''}", 0)
    if _ABOUT_AN_ANSWER.search(text) or not (found := list(_LABEL_IN_TITLE.finditer(text))):
        return None
    # A title may mention other parts, as in "Use Q1a to find F1 [Q1c]".
    best = next((match for match in found if text[: match.start()].endswith("[")), found[0])
    leading = not any(map(str.isalnum, text[: best.start()]))
    return Label(f"Q{int(best[1])}{best[2] or ''}", 1 if leading else 2)


def label_order(label: str) -> tuple[int, str]:
    """Sorts Q2a before Q10a."""
    return len(label), label


def is_canvas(headings: Sequence[str]) -> bool:
    """Returns whether these head a Canvas gradebook export, in which `ID` is Canvas's own number for a
    student.
    """
    simple = [simplify(heading) for heading in headings]
    starts_alike = simple[:2] == ["student", "id"] or simple[:3] == ["lastname", "firstname", "id"]
    return starts_alike and "section" in simple


def is_heading(text: str) -> bool:
    return bool(role_of(text) or label_in(text))
