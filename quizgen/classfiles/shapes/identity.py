"""Finds the columns of a class file that say whose a row is: by their cells, then their headings."""

from collections.abc import Collection, Sequence
from itertools import islice

from quizgen.classfiles.cells import LONGEST_CELL, is_email, is_time, mostly
from quizgen.classfiles.headings import Role, columns_by_role, mentions_label, simplify
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.tables.table import Row, Table, excerpt

_SAMPLE = 300  # rows
_WHO: tuple[Role, ...] = ("code", "id", "student", "email", "name", "first", "last")
_NOBODY = ("", "-", "anonymous")  # the last as Microsoft Forms writes it
_LEAST_DISAGREEMENTS = 3  # before a column is taken to be about somebody else


def heads_students(row: Row, table: Table) -> bool:
    """Returns whether a row has a heading that is known, or was given, to name students."""
    roles = columns_by_role(row.cells)
    return any(role in roles for role in _WHO if role != "first") or table.options.is_header(row.cells)


class Identity:
    """The columns that say whose a row is, and when it was handed in. `answers` are never among them."""

    def __init__(
        self, header: Row, table: Table, directory: Directory, answers: Collection[int] = ()
    ) -> None:
        self._directory = directory
        self._rows = [row for row in islice(table.below(header), _SAMPLE) if not row.fault]
        self._cells = {
            at: [cell for row in self._rows if (cell := row.cell(at).strip()) not in _NOBODY]
            for at, heading in enumerate(header.cells)
            if at not in answers and not mentions_label(heading)
        }
        headed = columns_by_role(header.cells)
        times = [at for at, cells in self._cells.items() if mostly(cells, is_time)]
        self._time = headed.get("time") or times[::-1]  # a form gives the start, and then the end
        has_start = {1, 2} <= {*times} or "starttime" in map(simplify, header.cells)
        if has_start and simplify(header.cells[0]) == "id":
            self._cells.pop(0, None)  # Microsoft Forms numbers its rows
        given = table.options.columns(header.cells, table.file)
        for at in (*times, *(at for ats in given.values() for at in ats)):
            self._cells.pop(at, None)
        self.notices: list[str] = []
        found = self._find(header, headed, has_given=bool(given))
        if "id" in given:
            found["id"] = found["student"] = []
        found |= given
        self._columns = (found["code"], found["id"] + found["student"], found["email"])
        halves = found["first"][:1] + found["last"][:1]
        self.names = [found["name"]] if "name" in given else [[at] for at in found["name"]]
        if "name" not in given and halves:
            self.names.append(halves)
        self.who = sorted({at for ats in found.values() for at in ats})
        self.columns = {*self.who, *times, *self._time}
        self.is_form = bool(self._time)

    def _find(self, header: Row, headed: dict[Role, list[int]], has_given: bool) -> dict[Role, list[int]]:
        """Returns the columns for each role. Those whose cells are recognised come first."""
        held = {at: self._role_of(cells) for at, cells in self._cells.items()}
        found: dict[Role, list[int]] = {role: [] for role in _WHO}
        for role in _WHO:
            for at in (at for at in headed.get(role, []) if at in held):
                # A column of ids may mix in codes and names, and half a name may be another's login.
                stays = held[at] != "email" and role in ("id", "student", "first", "last")
                found[role if stays else held[at] or role].append(at)
        unheaded = [at for at in held if not any(at in ats for ats in found.values())]
        for at in sorted(unheaded, key=lambda at: self._is_short(at)):
            sure = [x for ats in found.values() for x in ats if held[x]]
            if not (kind := held[at]) or (self._is_short(at) and (sure or has_given)):
                continue  # marks and group numbers may look like short ids
            if sure and (kind != "email" or found["email"]) and self._disagree(sure[0], at):
                self.notices.append(
                    f"The column {excerpt(header.cells[at])} names other students, so it was passed over."
                )
            else:
                found[kind].append(at)
        if not found["name"] and not (found["first"] and found["last"]):
            for at in (at for at in held if at + 1 in held and not held[at] and not held[at + 1]):
                if mostly(
                    [f"{row.cell(at)} {row.cell(at + 1)}" for row in self._rows], self._directory.owners
                ):
                    found["first"], found["last"] = [at], [at + 1]
        for role in ("code", "id", "email", "name"):
            found[role].sort(key=lambda at: not mostly(self._cells[at], self._directory.owners))
        return found

    def _role_of(self, cells: Sequence[str]) -> Role | None:
        if mostly(cells, is_email):
            return "email"
        kinds = [self._directory.kind_of(cell) for cell in cells]
        roles: tuple[Role, ...] = ("code", "id", "name")
        best = max(roles, key=kinds.count)
        return best if kinds and 2 * kinds.count(best) >= len(kinds) else None

    def _is_short(self, at: int) -> bool:
        return mostly(self._cells[at], lambda cell: cell.isdecimal() and len(cell) < 4)

    def _disagree(self, one: int, other: int) -> bool:
        """Returns whether two columns mostly name different students, as one for a partner would."""
        owners = [[self._directory.owners(row.cell(at)) for at in (one, other)] for row in self._rows]
        apart = [not (a & b) for a, b in owners if a and b]
        return sum(apart) >= _LEAST_DISAGREEMENTS and 2 * sum(apart) > len(apart)

    def clues(self, row: Row) -> tuple[str, ...]:
        """Returns the code, id, email and name, and then any further cells that must agree with them."""
        names = [" ".join([row.cell(at).strip() for at in ats]).strip() for ats in self.names]
        groups = [*([row.cell(at).strip() for at in ats] for ats in self._columns), names]
        filled = [[cell for cell in group if cell] for group in groups]
        further = (cell for cells in filled for cell in cells[1:] if len(cell) <= LONGEST_CELL)
        return *[cells[0] if cells else "" for cells in filled], *further

    def time(self, row: Row) -> str:
        return next((cell for at in self._time if (cell := row.cell(at).strip())), "")
