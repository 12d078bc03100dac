"""Finds whose sheet a row, a page or a form belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache

from quizgen.classfiles.cells import LONGEST_CELL
from quizgen.classfiles.headings import CANVAS_EXTRAS, Role, label_order, role_of, simplify
from quizgen.classfiles.tables.table import excerpt
from quizgen.generation.codes import is_code, tidy_code
from quizgen.model.exam import Student, name_of
from quizgen.store.database import Store
from quizgen.store.moodle import set_aside_codes
from quizgen.store.sheets import sheet_codes, sheet_rows
from quizgen.support.arguments import listed
from quizgen.support.errors import QuizgenError

SheetRow = tuple[str, Student | None, Sequence[str]]  # a sheet's code, its student and its labels

FROM_MOODLE = "To change one of its answers or marks, use `quizgen override`."

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# What a spreadsheet or a data frame makes of a whole number: 123, 123.0, '00123 or ="00123".
_WHOLE_NUMBER = re.compile(r"""(?:'|=")?([0-9]{1,40})(?:[.,]0{1,2})?"?""")
_MAX_CODE_SEARCHES = 50  # each goes through the whole class, and a wrong file would need one for every row


@dataclass(frozen=True, slots=True)
class Match:
    code: str
    notice: str = ""  # what was assumed, for the teacher to check


def fold(text: str) -> str:
    """Returns text as it is compared: whatever its case, spacing or Unicode form."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(text.casefold().split())


class Directory:
    """The sheets of one exam."""

    def __init__(self, sheets: Iterable[SheetRow], set_aside: Collection[str] = ()) -> None:
        self._set_aside = set_aside  # the codes of sheets whose place a Moodle attempt has taken
        self._searches_left = _MAX_CODE_SEARCHES
        self._students: dict[str, Student | None] = {}
        self._labels: dict[str, tuple[str, ...]] = {}
        layouts: dict[tuple[str, ...], tuple[str, ...]] = {}  # most sheets share one
        for code, student, labels in sheets:
            self._students[code] = student
            self._labels[code] = layouts.setdefault(tuple(labels), tuple(labels))
        self.all_labels = tuple(sorted({label for layout in layouts for label in layout}, key=label_order))

    def labels(self, code: str) -> tuple[str, ...]:
        return self._labels[code]

    def is_set_aside(self, code: str) -> bool:
        return bool(self._set_aside) and tidy_code(code[:40]) in self._set_aside

    def describe(self, code: str) -> str:
        return name_of(self._students[code], code)

    def kind_of(self, cell: str) -> Role | None:
        """Returns whether a cell is a sheet's code, or a student's id or name."""
        if len(cell) > LONGEST_CELL:
            return None
        if self._with_id(cell):
            return "id"
        if (code := tidy_code(cell)) in self._students or is_code(code):
            return "code"
        return "name" if self._named(cell) else None

    def owners(self, cell: str) -> set[str]:
        """Returns the codes of all the sheets that a cell could stand for."""
        if len(cell) > LONGEST_CELL:
            return set()
        by_code = {tidy_code(cell)} & self._students.keys()
        return {*by_code, *self._with_id(cell), *self._emails.get(fold(cell), ()), *self._named(cell)}

    def _with_id(self, cell: str) -> list[str]:
        key = _id_key(cell)
        number = _WHOLE_NUMBER.fullmatch(key)
        by_number = self._numbers.get(number[1].lstrip("0"), []) if number else []
        return [*self._folded_ids.get(key, ()), *by_number, *self._other_ids.get(key, ())]

    def _named(self, name: str) -> list[str]:
        """Returns the sheets of those with this name or, failing that, with its words in another order."""
        return self._names.get(_name_key(name)) or self._name_words.get(_words_key(name), [])

    def find(
        self,
        *,
        code: str = "",
        student: str = "",
        email: str = "",
        name: str = "",
        further: Iterable[str] = (),
    ) -> Match:
        """Returns the one sheet that all the clues point to.

        Raises `QuizgenError` if there is none. `student` is an id, though an email, a code or a name is
        understood there too. `further` clues are only checked: none may be a classmate's.
        """
        match = self._find(code, student, email, name)
        for clue in (name, *further):
            if clue and (owners := self.owners(clue)) and match.code not in owners:
                raise QuizgenError(
                    f"This is given as the work of {self.describe(match.code)}, but {excerpt(clue)} is "
                    f"{self.describe(min(owners))}. Correct the one that is wrong."
                )
        return match

    def _find(self, code: str, student: str, email: str, name: str) -> Match:
        code, student, email, name = (text.strip() for text in (code, student, email, name))
        email = "" if fold(email) == "anonymous" else email  # as Microsoft Forms writes it
        by_code = Match(self._by_code(code)) if code else None
        if by_code and self._students[by_code.code] is None:
            return by_code  # issued without a roster, so nothing can contradict it
        by_id = self._by_id(student, by_code) if student else None
        by_email = self._by_email(email) if email else None
        clues = [("code", code, by_code), ("id", student, by_id), ("email", email, by_email)]
        found = [(kind, text, match) for kind, text, match in clues if match]
        if not found:
            return self._by_name_or_only_sheet(student, email, name)
        kind, text, first = found[0]
        claim = f"The {kind} {excerpt(text)} belongs to {self.describe(first.code)}"
        for other_kind, other_text, other in found[1:]:
            if other.code != first.code:
                owner = self.describe(other.code)
                raise QuizgenError(
                    f"{claim}, but the {other_kind} {excerpt(other_text)} belongs to {owner}. "
                    "Correct the one that is wrong."
                )
        if student and not by_id:
            if by_code:
                raise QuizgenError(
                    f"{claim}, but the id is {excerpt(student)}. Correct the one that is wrong."
                )
            return Match(first.code, f"{claim}, so the unknown id {excerpt(student)} was passed over.")
        return by_id or first

    def nearest_codes(self, text: str) -> list[str]:
        """Returns the codes that are one slip away, or failing that two."""
        if not self._searches_left:
            return []
        self._searches_left -= 1
        typed = tidy_code(text[:40])
        one_slip = get_close_matches(typed, self._students, cutoff=0.85)
        return one_slip or get_close_matches(typed, self._students, cutoff=0.7)

    def _by_code(self, text: str) -> str:
        if (code := text if text in self._students else tidy_code(text[:40])) in self._students:
            return code
        if code in self._set_aside:
            raise QuizgenError(f"A Moodle attempt has taken the place of sheet {code}. {FROM_MOODLE}")
        near = [
            f"{code} ({student.name or student.id})" if (student := self._students[code]) else code
            for code in self.nearest_codes(text)
        ]
        cure = "Check it against the sheet."
        if near:
            cure = f"Did you mean {' or '.join(near)}?"
        elif is_code(code):
            cure = "It may belong to another exam."
        raise QuizgenError(f"No sheet has the code {excerpt(text)}. {cure}")

    def _by_id(self, text: str, expected: Match | None) -> Match | None:
        if text in self._ids:
            return Match(self._ids[text][0])
        key = _id_key(text)
        codes, notice = self._folded_ids.get(key) or self._emails.get(key), ""
        codes = codes or self._candidates.get(key)
        if not codes and (number := _WHOLE_NUMBER.fullmatch(key)):
            codes = self._ids.get(number[1]) or self._numbers.get(number[1].lstrip("0"))
            notice = "" if number[1] in self._ids else "which differs only in its leading zeros"
        if not codes:
            codes, notice = self._other_ids.get(key), ""
        if not codes and (code := tidy_code(text[:40])) in self._students:
            codes = [code]
        if not codes:
            codes, notice = self._named(text), "by the name alone"
        if not codes:
            return None
        if expected and expected.code in codes and len(codes) > 1:
            return expected
        code = self._only(codes, text)
        return Match(code, notice and f"{excerpt(text)} was taken to be {self.describe(code)}, {notice}.")

    def _by_email(self, text: str) -> Match | None:
        codes = (
            self._emails.get(fold(text))
            or self._folded_ids.get(fold(text))
            or self._other_ids.get(fold(text))
        )
        return Match(codes[0]) if codes and len(codes) == 1 else None

    def _by_name_or_only_sheet(self, student: str, email: str, name: str) -> Match:
        """Matches a sheet when no code, id or email does.

        A name counts only where no id says otherwise, and no clue at all only where there is no choice.
        """
        if email and (sharing := self._emails.get(fold(email))):
            self._only(sharing, email)
        if not student and not (email and self._emails) and (codes := self._named(name)):
            code = self._only(codes, name)
            return Match(code, f"{excerpt(name)} was taken to be {self.describe(code)}, by the name alone.")
        clue = student or email or name
        if len(self._students) == 1 and not (clue and self._ids):
            return Match(next(iter(self._students)))
        if not clue:
            raise QuizgenError(
                "Nothing says whose answers these are. Add the sheet code, student id or email."
            )
        if not self._ids:
            raise QuizgenError(f"This exam has no roster, so {excerpt(clue)} is unknown. Add the sheet code.")
        raise QuizgenError(
            f"{excerpt(clue)} is not on the roster. Correct it, or give the sheet code instead."
        )

    def _only(self, codes: list[str], text: str) -> str:
        if len(codes) > 1:
            owners = " or ".join(map(self.describe, codes[:3]))
            raise QuizgenError(f"{excerpt(text)} could be {owners}. Give the full id or the sheet code.")
        return codes[0]

    def _index(self, keys: Callable[[Student], Iterable[str]]) -> dict[str, list[str]]:
        index = defaultdict(list)
        for code, student in self._students.items():
            for key in filter(None, set(keys(student)) if student else ()):
                index[key].append(code)
        return dict(index)

    @cached_property
    def _ids(self) -> dict[str, list[str]]:
        return self._index(lambda student: [student.id])

    @cached_property
    def _folded_ids(self) -> dict[str, list[str]]:
        return self._index(lambda student: [_id_key(student.id)])

    @cached_property
    def _candidates(self) -> dict[str, list[str]]:
        return self._index(lambda student: [_id_key(student.candidate)])

    @cached_property
    def _numbers(self) -> dict[str, list[str]]:
        return self._index(lambda s: [x.lstrip("0") for x in (s.id, s.candidate) if x.isdecimal()])

    @cached_property
    def _other_ids(self) -> dict[str, list[str]]:
        """Indexes the sheets by the roster's other columns that tell students apart, such as a login."""
        return self._index(
            lambda s: map(_id_key, (s.candidate, *(cell for name, cell in s.columns if _identifies(name))))
        )

    @cached_property
    def _name_words(self) -> dict[str, list[str]]:
        return self._index(lambda student: [_words_key(student.name)])

    @cached_property
    def _emails(self) -> dict[str, list[str]]:
        return self._index(lambda student: [fold(student.email)])

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        return self._index(lambda student: [_name_key(student.name)])


@lru_cache(maxsize=256)
def _identifies(heading: str) -> bool:
    return role_of(heading) in ("id", "email", "code", None) and simplify(heading) not in CANVAS_EXTRAS


def _id_key(id: str) -> str:
    return fold(id).removeprefix("#")  # which Brightspace puts before ids and usernames


def _words_key(name: str) -> str:
    return " ".join(sorted(_name_key(name).split()))


def _name_key(name: str) -> str:
    """Returns a key that is the same for `Lee, Ann` and `Ann Lee`."""
    last, _, first = name.partition(",")
    return fold(f"{first} {last}")


def directory_of(store: Store) -> Directory:
    return Directory(sheet_rows(store), set_aside_codes(store))


def find_sheets(store: Store, students: Iterable[str]) -> list[str]:
    """Returns the codes for some ids, emails or sheet codes. With none, every code."""
    if not (wanted := listed(students)):
        return sheet_codes(store)
    directory = directory_of(store)
    return list(dict.fromkeys(directory.find(student=clue).code for clue in wanted))
