"""The layouts of answer sheets, and the scans of them, in exam.db."""

import secrets
from collections import defaultdict
from functools import cache

from quizgen.paper.geometry import Field, Layout, PageId, Shape, layout_id
from quizgen.paper.scan.types import PageReading, PrintedLayouts, Scan
from quizgen.store.database import Store
from quizgen.store.records import PAGES, FieldRecord, ShapeRecord, decode_responses, encode_responses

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
    return PrintedLayouts(_exam_id(store), dict(layouts))


def put_scan(store: Store, scan: Scan, import_number: int) -> None:
    """Stores a picture. Storing it again corrects the page that it was assigned to."""
    page, responses = scan.reading.page, encode_responses(scan.reading.responses)
    store.connection.execute(
        "INSERT INTO paper_scans VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        (scan.digest, scan.file, scan.place, page.sheet, page.layout, page.page, responses, import_number),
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
        f"""SELECT digest, file, place, layout, page, responses FROM {_SCANS_IN_FORCE}
        AND sheet = ? ORDER BY position""",
        (code,),
    )
    return [
        Scan(digest, file, place, PageReading(PageId(exam, code, layout, page), decode_responses(responses)))
        for digest, file, place, layout, page, responses in rows
    ]
