"""The imports in exam.db. Undoing one withdraws what it stored and restores what it withdrew."""

import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from quizgen.model.imports import Import, Imported
from quizgen.store.database import Store, now
from quizgen.support.errors import QuizgenError
from quizgen.support.text import valid_text


@dataclass(frozen=True, slots=True)
class Source:
    """Where a class file lies, said in two ways, so that it is known if it or the exam's folder stays put."""

    path: bytes
    origin: str

    @classmethod
    def of(cls, path: Path, folder: Path) -> "Source":
        path, folder = path.resolve(), folder.resolve()
        relative = Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path
        place = relative if path.is_relative_to(folder) else path
        digest = hashlib.sha256(place.as_posix().encode("utf-8", "surrogatepass")).hexdigest()[:24]
        return cls(os.fsencode(relative.as_posix()), digest)


def begin_import(store: Store, file: str, source: Source | None = None, series: int | None = None) -> int:
    """Returns the number of a new import. The caller holds the transaction, and calls `end_import`."""
    (number,) = store.connection.execute("SELECT coalesce(max(number), 0) + 1 FROM imports").fetchone()
    store.connection.execute(
        "INSERT INTO imports (number, file, received, series, path, origin) VALUES (?, ?, ?, ?, ?, ?)",
        (number, valid_text(file), now(), series or number, source and source.path, source and source.origin),
    )
    return int(number)


def end_import(store: Store, imported: Imported) -> Imported:
    """Records how much an import did. One that stored nothing is forgotten, and loses its number."""
    assert imported.number is not None
    loose = store.connection.execute("SELECT 1 FROM paper_loose WHERE import_number = ?", (imported.number,))
    if not loose.fetchone() and not sheets_of_import(store, imported.number):
        store.connection.execute("DELETE FROM imports WHERE number = ?", (imported.number,))
        return replace(imported, number=None)
    store.connection.execute(
        "UPDATE imports SET students = ?, answers = ? WHERE number = ?",
        (imported.students, imported.new_answers + len(imported.replaced), imported.number),
    )
    return imported


def all_imports(store: Store) -> list[Import]:
    """Returns the imports, oldest first."""
    query = "SELECT number, file, received, students, answers, undone FROM imports ORDER BY number"
    return [
        Import(number, file, received, students, answers, bool(undone))
        for number, file, received, students, answers, undone in store.connection.execute(query)
    ]


def standing_import(store: Store, number: int) -> Import:
    """Returns an import, refusing one that does not exist or has been undone."""
    found = next((x for x in all_imports(store) if x.number == number), None)
    if found is None:
        raise QuizgenError(f"there is no import {number}. `quizgen imports` lists them.", store.folder)
    if found.undone:
        raise QuizgenError(f"import {number} is undone already. To have it back, import {found.file} again.")
    return found


def sheets_of_import(store: Store, number: int) -> list[str]:
    """Returns the codes of the sheets for which an import stored or withdrew anything, in roster order."""
    rows = store.connection.execute(
        """SELECT code FROM sheets WHERE code IN (
            SELECT sheet FROM submissions WHERE import_number = ?1
            UNION SELECT sheet FROM withdrawals JOIN submissions ON id = submission
                WHERE withdrawals.import_number = ?1
            UNION SELECT sheet FROM paper_scans
                WHERE digest IN (SELECT digest FROM paper_scans WHERE import_number = ?1)
        ) ORDER BY position""",
        (number,),
    )
    return [code for (code,) in rows]


def withdrawn_by(store: Store, number: int) -> set[int]:
    """Returns the ids of the submissions that would count but for this import."""
    rows = store.connection.execute(
        """SELECT submission FROM withdrawals AS own WHERE import_number = ?1 AND NOT EXISTS (
            SELECT * FROM withdrawals
            WHERE submission = own.submission AND restored IS NULL AND import_number IS NOT ?1
        )""",
        (number,),
    )
    return {id for (id,) in rows}


def undo_import(store: Store, number: int) -> None:
    execute, values = store.connection.execute, (number, now())
    execute("UPDATE withdrawals SET restored = ?2 WHERE import_number = ?1", values)
    execute(
        "INSERT INTO withdrawals SELECT id, ?2, ?1, NULL FROM submissions WHERE import_number = ?1", values
    )
    execute("UPDATE imports SET undone = ?2 WHERE number = ?1", values)


def series_of(store: Store, number: int) -> int:
    return int(
        store.connection.execute("SELECT series FROM imports WHERE number = ?", (number,)).fetchone()[0]
    )


def series_at(store: Store, source: Source) -> list[int]:
    """Returns the series that were imported from this place, the latest first."""
    rows = store.connection.execute(
        """SELECT series FROM imports WHERE (path = ? OR origin = ?) AND undone IS NULL
        GROUP BY series ORDER BY max(number) DESC""",
        (source.path, source.origin),
    )
    return [series for (series,) in rows]


def has_moved(store: Store, series: int) -> bool:
    """Returns whether a class file is no longer known to be where it was last imported from."""
    query = "SELECT path FROM imports WHERE series = ? AND undone IS NULL ORDER BY number DESC"
    (path,) = store.connection.execute(query, (series,)).fetchone()
    return path is None or not Path(store.folder / os.fsdecode(path)).exists()


def submissions_in_series(store: Store, series: int) -> dict[str, set[int]]:
    """Returns the ids of what every version of a class file stored, by sheet."""
    ids: dict[str, set[int]] = {}
    for code, id in store.connection.execute(
        "SELECT sheet, id FROM imports JOIN submissions ON import_number = number WHERE series = ?", (series,)
    ):
        ids.setdefault(code, set()).add(id)
    return ids
