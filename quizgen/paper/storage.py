"""The layouts of answer sheets, and the scans of them, in exam.db."""

import secrets
from collections import defaultdict
from functools import cache

import msgspec

from quizgen.model.submission import Response
from quizgen.paper.geometry import Layout, PageId, layout_id
from quizgen.paper.scan.readings import PageReading, PrintedLayouts, Scan
from quizgen.store.database import Store

_LAYOUT = msgspec.json.Decoder(Layout)
_RESPONSES = msgspec.json.Decoder(tuple[Response, ...])


def claim_exam_id(store: Store) -> str:
    """What tells this exam's pages from another's. It is not made from the seed, which it could betray."""
    store.connection.execute(
        "INSERT INTO paper_exam SELECT ? WHERE NOT EXISTS (SELECT * FROM paper_exam)",
        (secrets.token_hex(4).upper(),),
    )
    return _exam_id(store)


def _exam_id(store: Store) -> str:
    return str(store.connection.execute("SELECT coalesce(min(id), '') FROM paper_exam").fetchone()[0])


def add_layout(store: Store, code: str, layout: Layout) -> None:
    store.connection.execute(
        "INSERT OR IGNORE INTO paper_layouts (sheet, id, pages) VALUES (?, ?, ?)",
        (code, layout_id(layout), msgspec.json.encode(layout).decode("utf-8")),
    )


def load_printed(store: Store) -> PrintedLayouts:
    decode = cache(_LAYOUT.decode)  # most sheets share a layout
    layouts: dict[str, dict[str, Layout]] = defaultdict(dict)
    rows = store.connection.execute("SELECT sheet, id, pages FROM paper_layouts ORDER BY position DESC")
    for code, name, pages in rows:
        layouts[code][name] = decode(pages)
    return PrintedLayouts(_exam_id(store), dict(layouts))


def put_scan(store: Store, scan: Scan) -> None:
    """A picture is stored once. Storing it again corrects the page that it was assigned to."""
    page, responses = scan.reading.page, msgspec.json.encode(scan.reading.responses).decode("utf-8")
    store.connection.execute(
        """INSERT OR REPLACE INTO paper_scans (digest, file, place, sheet, layout, page, responses)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (scan.digest, scan.file, scan.place, page.sheet, page.layout, page.page, responses),
    )


def scanned_pages(store: Store) -> dict[str, PageId]:
    """Which page each stored picture shows, by its digest."""
    exam = _exam_id(store)
    rows = store.connection.execute("SELECT digest, sheet, layout, page FROM paper_scans")
    return {digest: PageId(exam, *page) for digest, *page in rows}


def scans_of(store: Store, code: str) -> list[Scan]:
    """Oldest first."""
    exam = _exam_id(store)
    rows = store.connection.execute(
        """SELECT digest, file, place, layout, page, responses FROM paper_scans
        WHERE sheet = ? ORDER BY position""",
        (code,),
    )
    return [
        Scan(digest, file, place, PageReading(PageId(exam, code, layout, page), _RESPONSES.decode(responses)))
        for digest, file, place, layout, page, responses in rows
    ]
