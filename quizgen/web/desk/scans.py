"""The desk's page for scans: uploading them, and placing the pages that have no student's code."""

from flask import Response, abort, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.paper.storage import dismiss_loose_page, loose_pages
from quizgen.store.pictures import picture_of
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.security import MAX_UPLOAD_BYTES
from quizgen.web.site import current_exam, on_engine_thread, redirect_to

_MOST_SHOWN = 20


@pages.get("/scans")
def scans() -> Response:
    return _scans_page()


def _scans_page(**outcome: object) -> Response:
    with current_exam().store() as store:
        loose = loose_pages(store)
    shown = {"loose": loose[:_MOST_SHOWN], "waiting": len(loose), "most_bytes": MAX_UPLOAD_BYTES}
    return desk_page("scans", **({"scanned": None} | shown | outcome))


@pages.post("/scans")
def upload_scans() -> Response:
    from quizgen.api.scan import scan_uploads  # which loads the image libraries

    files = [(file.filename or "", file.read()) for file in request.files.getlist("file") if file]
    if not files:
        abort(400, "Choose scans or photos first.")
    return _scans_page(scanned=on_engine_thread(scan_uploads, current_exam().folder, files))


@pages.get("/scans/<digest>")
def loose_picture(digest: str) -> Response:
    with current_exam().store() as store:
        page = next((page for page in loose_pages(store) if page.digest == digest), None)
        if page is None:
            abort(404, "That page is no longer waiting.")
        return Response(picture_of(store, page.picture), mimetype="image/jpeg")


@pages.post("/scans/<digest>")
def place_loose_page(digest: str) -> BaseResponse:
    from quizgen.api.scan import place_page

    if "dismiss" in request.form:
        with current_exam().store() as store:
            dismiss_loose_page(store, digest)
        return redirect_to(".scans")
    code = request.form.get("code", "").strip()
    return _scans_page(scanned=on_engine_thread(place_page, current_exam().folder, digest, code))
