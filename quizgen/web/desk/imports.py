"""The desk's pages for imports: uploading a class file after a preview, the list, and undoing one."""

import secrets
from collections import deque
from datetime import datetime

from flask import Response, abort, current_app, request

from quizgen.api.imports import imports, undo_import
from quizgen.api.uploads import preview_upload, safe_name, store_upload
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.security import MAX_UPLOAD_BYTES
from quizgen.web.site import current_exam, on_engine_thread, whole_number

_MOST_WAITING = 8


def _waiting() -> deque[tuple[str, str, bytes]]:
    """Returns the key, name and content of the files last previewed. They are held in memory alone."""
    held: deque[tuple[str, str, bytes]] = current_app.extensions.setdefault(
        "previewed", deque(maxlen=_MOST_WAITING)
    )
    return held


def _sent_file() -> tuple[str, bytes]:
    if not (file := request.files.get("file")):
        abort(400, "Choose a class file first.")
    return safe_name(file.filename or ""), file.read()


def _previewed_file(key: str) -> tuple[str, bytes]:
    files = {its_key: (name, content) for its_key, name, content in list(_waiting())}
    if key not in files:
        abort(400, "That preview has expired, so nothing was stored. Upload the file again.")
    return files[key]


@pages.get("/imports")
def import_list() -> Response:
    rows = [(x, datetime.fromisoformat(x.received).timestamp()) for x in imports(current_exam().folder)]
    return desk_page("imports", rows=rows, most_bytes=MAX_UPLOAD_BYTES)


@pages.post("/imports/preview")
def preview_import() -> Response:
    (name, content), key = _sent_file(), secrets.token_hex(8)
    preview = on_engine_thread(preview_upload, current_exam().folder, name, content)
    _waiting().append((key, name, content))
    return desk_page("import-preview", file=name, preview=preview, key=key)


@pages.post("/upload")
def upload() -> Response:
    """Stores the file that was previewed, or one that is sent with this request."""
    key, corrects = request.form.get("previewed"), request.form.get("corrects")
    name, content = _previewed_file(key) if key else _sent_file()
    number = whole_number(corrects, "The import") if corrects else None
    stored = on_engine_thread(store_upload, current_exam().folder, name, content, number)
    summary = f"Some or all of {name} was refused." if stored.problems else f"{name} was read."
    return desk_page("imported", summary=summary, done_by=stored.imported, outcome=stored)


@pages.post("/imports/<int:number>/undo")
def undo(number: int) -> Response:
    graded = on_engine_thread(undo_import, current_exam().folder, number)
    summary = f"Import {number}, {graded.imports[0].file}, was undone."
    return desk_page("imported", summary=summary, done_by=graded.imports[0], outcome=graded)
