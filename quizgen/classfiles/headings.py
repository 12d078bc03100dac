"""What the heading of a column means, however it is spelt."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Role = Literal["code", "id", "student", "email", "name", "first", "last", "time", "part", "answer"]

_LONGEST = 2_000  # a form's heading is the whole title of its question

# Spellings are written as `simplify` leaves them. Within a role, an earlier one is preferred.
_SPELLINGS: dict[Role, str] = {
    "code": "sheet sheetcode sheetid examcode papercode code",
    "id": "studentid studentnumber studentno studentnr studentnum studentidnumber studentcode sisuserid "
    "idnumber idno sid matriculationnumber matricnumber matricno matric matrikelnummer matrikelnr matrnr "
    "registrationnumber registrationno regnumber regno rollnumber rollno roll candidatenumber candidateno "
    "candidateid enrolmentnumber enrollmentnumber enrolmentno enrollmentno universityid campusid learnerid "
    "orgdefinedid studentnummer numeroetudiant numerodetudiant netudiant matricule matricula matricola 学号 "
    "学籍番号 학번 id userid uid identifier netid sisloginid loginid login username",
    "student": "student students candidate learner participant pupil",
    "email": "email emailaddress emailid studentemail studentemailaddress universityemail schoolemail mail "
    "emailadresse emailadres adresseemail adressedecourriel adressedemessagerie courriel correo "
    "correoelectronico direcciondecorreo direcciondecorreoelectronico indirizzoemail 邮箱",
    "name": "name fullname studentname names displayname candidatename lastnamefirstname firstnamelastname "
    "surnamefirstname nameofstudent nomcomplet nombrecompleto naam 姓名 氏名 이름",
    "first": "firstname firstnames givenname givennames forename forenames first vorname prenom nombre nome "
    "voornaam",
    "last": "lastname surname familyname last nachname familienname nom nomdefamille apellido apellidos "
    "cognome sobrenome achternaam",
    "time": "lastmodifiedtime completiontime timestamp submitted submittedat submittedon submissiontime "
    "submissiondate completed zeitstempel fertigstellungszeit horodateur heuredefin marcatemporal "
    "horadefinalizacion datetime",
    "part": "part label partlabel questionpart question questionlabel questionid questionnumber item",
    "answer": "answer response typed studentanswer studentresponse answers value",
}
_ROLES = {
    spelling: (role, rank)
    for role, spellings in _SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
}
_ASKING = re.compile(r"(?:please)?(?:enter|type|whatis)?(?:your|the)")
_REMARK = re.compile(r"\([^()]*\)")

_BARE_LABEL = re.compile(
    r"\W*(?:(?:q|question)[\s._]*0*(\d{1,4})(?:[\s._(-]*(?:part\s*)?([a-z]))?|(\d{1,3})[\s._(]*([a-z]))\W*"
)
_LABEL_IN_TITLE = re.compile(r"(?<![a-z0-9])q0*(\d{1,4})(?:[._(]?([a-z]))?(?![a-z0-9])")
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


def _ranked_role(heading: str) -> tuple[Role, int] | None:
    heading = heading[:_LONGEST].replace("#", " no") if not heading.startswith("#") else heading[:_LONGEST]
    simple = simplify(_REMARK.sub("", heading))
    if asking := _ASKING.match(simple):
        simple = simple[asking.end() :]
    return _ROLES.get(simple)


def label_in(heading: str) -> Label | None:
    """Returns the label in `Q1a`, `q1(a)`, `1a` or `[Q1a] What is the precision?`."""
    text = unicodedata.normalize("NFKC", heading[:_LONGEST]).strip().lower()
    if len(text) < 40 and (bare := _BARE_LABEL.fullmatch(text)):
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
