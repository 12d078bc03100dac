"""The layouts of answer sheets and scripts, and the scans of them, in exam.db."""

import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple
from functools import cache

from quizgen.paper.geometry import Box, Field, Layout, PageId, Shape, layout_id
from quizgen.paper.scan.types import LoosePage, PageReading, PrintedLayouts, Scan
from quizgen.paper.scripts.places import Place, Script
from quizgen.store.database import Store
from quizgen.store.pictures import add_picture
from quizgen.store.records import (
    PAGES,
    PLACES,
    FieldRecord,
    PlaceRecord,
    ShapeRecord,
    decode_responses,
    encode_responses,
)

# The latest reading of each picture, among the imports that stand.
_SCANS_IN_FORCE = """paper_scans AS scan WHERE position = (
    SELECT max(position) FROM paper_scans JOIN imports ON number = import_number
    WHERE digest = scan.digest AND undone IS NULL
)"""


def claim_exam_id(store: Store) -> str:
    """Returns the id printed on this exam's pages. It is random: one made from the seed could betray that."""
    store.connection.execute(
        "INSERT INTO paper_exam SELECT ? WHERE NOT EXISTS (SELECT * FROM paper_exam)",
        (secrets.token_hex(4).upper(),),
    )
    return _exam_id(store)


def _exam_id(store: Store) -> str:
    return str(store.connection.execute("SELECT coalesce(min(id), '') FROM paper_exam").fetchone()[0])


def add_layout(store: Store, code: str, layout: Layout) -> None:
    pages = PAGES.encode([list(map(_field_record, page)) for page in layout])
    store.connection.execute(
        "INSERT OR IGNORE INTO paper_layouts (sheet, id, pages) VALUES (?, ?, ?)",
        (code, layout_id(layout), pages),
    )


def add_script(
    store: Store,
    code: str,
    layout: str,
    pages: int,
    size: tuple[float, float],
    places: Iterable[Place],
    pdf: bytes,
) -> None:
    execute = store.connection.execute
    execute(
        "INSERT OR IGNORE INTO paper_layouts VALUES (NULL, ?, ?, ?)",
        (code, layout, PAGES.encode([[]] * pages)),
    )
    row = (code, layout, *size, PLACES.encode(list(map(_place_record, places))), add_picture(store, pdf))
    execute("INSERT OR IGNORE INTO paper_scripts VALUES (?, ?, ?, ?, ?, ?)", row)


def _place_record(place: Place) -> PlaceRecord:
    x, y, width, height = (round(length, 2) for length in astuple(place.box))
    return PlaceRecord(
        place.kind, place.page, (x, y, width, height), place.question, place.label, place.symbol
    )


def scripts_of(store: Store, code: str) -> dict[str, Script]:
    """Returns each printing of a sheet as a script, by its layout's id, newest first."""
    store.check_sheet(code)
    query = (
        "SELECT layout, width, height, places, blank FROM paper_scripts WHERE sheet = ? ORDER BY rowid DESC"
    )
    return {
        layout: Script((width, height), tuple(map(_load_place, PLACES.decode(places))), blank)
        for layout, width, height, places, blank in store.connection.execute(query, (code,))
    }


def _load_place(place: PlaceRecord) -> Place:
    return Place(place.kind, place.page, Box(*place.box), place.question, place.label, place.symbol)


def _field_record(field: Field) -> FieldRecord:
    shape = ShapeRecord(field.shape.kind, field.shape.size, field.shape.undefined, field.shape.scale)
    return FieldRecord(field.label, field.x, field.y, shape)


def _decode_layout(pages: str) -> Layout:
    def load(field: FieldRecord) -> Field:
        shape = Shape(field.shape.kind, field.shape.size, field.shape.undefined, field.shape.scale)
        return Field(field.label, field.x, field.y, shape)

    return tuple(tuple(map(load, page)) for page in PAGES.decode(pages))


def load_printed(store: Store) -> PrintedLayouts:
    decode = cache(_decode_layout)  # most sheets share a layout
    layouts: dict[str, dict[str, Layout]] = defaultdict(dict)
    rows = store.connection.execute("SELECT sheet, id, pages FROM paper_layouts ORDER BY position DESC")
    for code, name, pages in rows:
        layouts[code][name] = decode(pages)
    scripts = frozenset(store.connection.execute("SELECT sheet, layout FROM paper_scripts"))
    return PrintedLayouts(_exam_id(store), dict(layouts), scripts)


def put_scan(store: Store, scan: Scan, import_number: int) -> None:
    """Stores a picture. Storing it again corrects the page that it was assigned to."""
    page, responses = scan.reading.page, encode_responses(scan.reading.responses)
    where = (scan.digest, scan.file, scan.place, page.sheet, page.layout, page.page)
    store.connection.execute(
        "INSERT INTO paper_scans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*where, responses, import_number, scan.picture),
    )


def scanned_pages(store: Store) -> dict[str, PageId]:
    """Returns which page each stored picture shows, by its digest."""
    exam = _exam_id(store)
    rows = store.connection.execute(f"SELECT digest, sheet, layout, page FROM {_SCANS_IN_FORCE}")
    return {digest: PageId(exam, *page) for digest, *page in rows}


def last_scan_import(store: Store, code: str) -> int | None:
    query = f"SELECT max(import_number) FROM {_SCANS_IN_FORCE} AND sheet = ?"
    number: int | None = store.connection.execute(query, (code,)).fetchone()[0]
    return number


def scans_of(store: Store, code: str) -> list[Scan]:
    """Returns a sheet's scans, oldest first."""
    store.check_sheet(code)
    exam = _exam_id(store)
    rows = store.connection.execute(
        f"""SELECT digest, file, place, layout, page, responses, picture FROM {_SCANS_IN_FORCE}
        AND sheet = ? ORDER BY position""",
        (code,),
    )
    return [
        Scan(digest, file, place, PageReading(PageId(exam, code, layout, page), decode_responses(text)), key)
        for digest, file, place, layout, page, text, key in rows
    ]


def put_loose_page(store: Store, page: LoosePage, import_number: int) -> None:
    store.connection.execute(
        "INSERT INTO paper_loose VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", (*astuple(page), import_number)
    )


def loose_pages(store: Store) -> list[LoosePage]:
    """Returns the pages that wait for a person to say whose they are, oldest first."""
    rows = store.connection.execute(
        """SELECT digest, loose.file, place, reason, picture FROM paper_loose AS loose
        JOIN imports ON number = import_number WHERE undone IS NULL AND NOT is_dismissed AND NOT EXISTS (
            SELECT * FROM paper_scans JOIN imports ON number = paper_scans.import_number
            WHERE digest = loose.digest AND undone IS NULL
        ) ORDER BY position"""
    )
    return list({row[0]: LoosePage(*row) for row in rows}.values())


def dismiss_loose_page(store: Store, digest: str) -> None:
    with store.transaction():
        store.connection.execute("UPDATE paper_loose SET is_dismissed = 1 WHERE digest = ?", (digest,))
