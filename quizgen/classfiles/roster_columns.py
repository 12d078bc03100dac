"""Finds a roster's header, and its columns of ids, names and emails: by their cells, then their headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from quizgen.classfiles.cells import LONGEST_CELL, is_email, is_id, is_measure, is_name, mostly
from quizgen.classfiles.headings import CANVAS_EXTRAS, ID_RANKS, Role, columns_by_role, id_rank, simplify
from quizgen.classfiles.tables.table import Row, Table
from quizgen.generation.codes import is_code

_IDENTITY: tuple[Role, ...] = ("id", "student", "email", "name", "first", "last")
_NUMBERED = re.compile(r"(?i:\b(?:id|no|nr)\b|num)|ID")
_PHONE = re.compile(r"(?i)phone|mobil|\bt[eé]l")


@dataclass(frozen=True, slots=True)
class Layout:
    """Which columns hold what."""

    id: int | None
    email: int | None
    name: tuple[int, ...]
    kept: tuple[int, ...]  # for Student.columns
    rivals: tuple[int, ...]  # other columns that could be the id


def find_header(table: Table) -> Row | None:
    """Returns the row that has the most known headings or, failing that, the fullest above the students."""
    head = table.head()

    def known(row: Row) -> int:
        return len(columns_by_role(row.cells).keys() & _IDENTITY)

    if given := [row for row in head if table.options.is_header(row.cells)]:
        return max(given, key=_filled)
    best = max(head, key=lambda row: (known(row), min(2, _filled(row))), default=None)
    if best is None or known(best) > 1:
        return best
    candidates = [*([best] if known(best) else []), *_above_students(head)]
    return max(candidates, key=lambda row: (_filled(row), known(row)), default=None)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _above_students(head: Sequence[Row]) -> list[Row]:
    """Returns the rows that have a heading over the column of ids or emails."""

    def is_key(cell: str) -> bool:
        return is_email(cell.strip()) or is_id(cell.strip())

    keys = Counter(at for row in head for at, cell in enumerate(row.cells) if is_key(cell))
    if not keys:
        return []
    column = max(keys, key=lambda at: (keys[at], any("@" in row.cell(at) for row in head)))
    least = min(2, _filled(head[len(head) // 2]))  # a title has one cell
    full = [row for row in head if _filled(row) >= least]
    start = next((at for at, row in enumerate(full) if is_key(row.cell(column))), 0)
    if not mostly([row.cell(column) for row in full[start:]], is_key):
        return []
    return [row for row in full[:start] if row.cell(column).strip() and not any(map(is_email, row.cells))]


def find_layout(table: Table, header: Row | None, rows: Sequence[Sequence[str]]) -> Layout:
    """Returns the layout of rows of tidied cells, all of one width."""
    width = len(rows[0])
    headings = [header.cell(at).strip() if header else "" for at in range(width)]
    given = table.options.columns(headings, table.file)
    taken = {at for columns in given.values() for at in columns}
    cells = {at: filled for at in range(width) if (filled := [row[at] for row in rows if row[at]])}
    free = {at: column for at, column in cells.items() if at not in taken}
    roles = columns_by_role(headings)
    headed = {role: [at for at in roles.get(role, []) if at in free] for role in _IDENTITY}

    addresses = [at for at in free if mostly(free[at], is_email)]
    own = [at for at in addresses if _is_varied(free[at])]  # a tutor's address comes again and again
    emails = given.get("email") or [at for at in headed["email"] if "@" in "".join(free[at])] or own
    words = {at: column for at, column in free.items() if at not in addresses and at not in emails}
    name = given.get("name") or _headed_name(words, headed, roles)
    if not name and (student := [at for at in headed["student"] if at in words]):
        # Canvas puts names under this heading, and quizgen ids.
        name = student[:1] if headed["id"] or not mostly(words[student[0]], is_id) else []
    named = {at for ats in roles.values() for at in ats}
    name = name or _unheaded_name({at: column for at, column in words.items() if at not in named})
    others = {at: column for at, column in free.items() if at not in name}
    ids = given.get("id") or _ids(others, headings, headed, bool(header))

    known = {at for role in _IDENTITY for at in roles.get(role, [])} | taken | {*name, *ids, *emails}
    known |= {at for at, heading in enumerate(headings) if simplify(heading) in CANVAS_EXTRAS}
    known |= {at for at, column in cells.items() if _tells_apart(column, len(rows))}
    return Layout(
        next(iter(ids), None), next(iter(emails), None), tuple(name), tuple(sorted(known)), tuple(ids[1:])
    )


def _ids(
    columns: dict[int, list[str]], headings: Sequence[str], headed: dict[Role, list[int]], has_header: bool
) -> list[int]:
    """Returns the columns that could be the id, the likeliest first."""
    ranks: dict[int, float] = {at: id_rank(headings[at]) for at in headed["id"] if at in columns}
    ranks |= {at: ID_RANKS for at in headed["student"] if at in columns}
    for at, cells in columns.items():
        if (
            at in ranks
            or all(map(is_code, cells))
            or not mostly(cells, is_id)
            or not _is_varied(cells)
            or _PHONE.search(headings[at])
        ):
            continue
        # A short number is more likely a mark, a year or a place in the list.
        length = median(map(len, cells))
        is_hinted = at == min(columns) or _NUMBERED.search(headings[at]) or cells[0].startswith("0")
        if length >= 6 and ID_RANKS not in ranks.values():
            ranks[at] = ID_RANKS - 1.5  # above a login
        elif not has_header or (length >= (3 if is_hinted else 5) and not _counts_rows(cells)):
            ranks[at] = ID_RANKS + 1
    fullest = max((len(columns[at]) for at in ranks if at in headed["id"]), default=0)
    numbers = [at for at in ranks if ranks[at] < ID_RANKS - 1 and len(columns[at]) >= fullest]
    counters = [at for at in ranks if _counts_rows(columns[at]) and {*numbers} - {at}]
    return sorted(ranks, key=lambda at: (at in counters, len(columns[at]) < fullest, ranks[at], at))


def _counts_rows(cells: Sequence[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, 1))


def _is_varied(cells: Sequence[str]) -> bool:
    """Returns whether nearly all cells differ. A repeat among ids is a slip, to be refused by its row."""
    return 3 * len(set(cells)) >= 2 * len(cells)


def _tells_apart(cells: Sequence[str], rows: int) -> bool:
    is_plain = not any(is_measure(cell) or not 2 < len(cell) <= LONGEST_CELL for cell in cells)
    return is_plain and len(set(cells)) == len(cells) and 2 * len(cells) >= rows


def _headed_name(
    columns: dict[int, list[str]], headed: dict[Role, list[int]], roles: dict[Role, list[int]]
) -> list[int]:
    whole, first, last = (
        [at for at in headed[role] if at in columns][:1] for role in ("name", "first", "last")
    )
    if whole and not first:
        return whole
    name = first + (last or whole)
    if len(name) == 1 and not _is_whole_name(columns[name[0]]):
        named = {at for ats in roles.values() for at in ats}
        other = _other_half(name[0], {at: cells for at, cells in columns.items() if at not in named})
        return name + other if first else other + name
    return name


def _unheaded_name(columns: dict[int, list[str]]) -> list[int]:
    """Returns the most varied column of names and, if it has only half of each, the column beside it."""
    names = [at for at, cells in columns.items() if _holds_names(cells)]
    if not names:
        return []
    most = max(len(set(columns[at])) for at in names)
    varied = [at for at in names if 3 * len(set(columns[at])) >= 2 * most]
    main = min(varied, key=lambda at: mostly(columns[at], str.islower))  # logins come last
    return [main] if _is_whole_name(columns[main]) else sorted([main, *_other_half(main, columns)])


def _other_half(at: int, columns: dict[int, list[str]]) -> list[int]:
    beside = [other for other in (at + 1, at - 1) if _holds_names(columns.get(other, []))]
    return sorted(beside, key=lambda other: -len(set(columns[other])))[:1]


def _holds_names(cells: Sequence[str]) -> bool:
    """Returns whether these are names, rather than initials or the few words of a status or a course."""
    is_varied = len(set(cells)) >= min(4, len(cells) // 2 + 1)
    return is_varied and mostly(
        cells[:1000], lambda cell: is_name(cell) and not (len(cell) == 1 and cell.isascii())
    )


def _is_whole_name(cells: Sequence[str]) -> bool:
    """Returns whether most names have two words, or three characters of a script that uses no spaces."""
    whole = sum(" " in x or (len(x) > 2 and unicodedata.east_asian_width(x[0]) == "W") for x in cells)
    return 2 * whole > len(cells)
