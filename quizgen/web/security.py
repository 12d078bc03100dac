"""Checks every request's host, origin and size, and adds security headers to every response."""

import ipaddress
from urllib.parse import urlsplit

from flask import Response, abort, request

from quizgen.web.site import current_site

MAX_REQUEST_BYTES = 400_000
MAX_UPLOAD_BYTES = 20_000_000

_BASE_POLICY = "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
# MathML and tables carry style attributes. They cannot run anything, or load anything from outside.
_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    f"img-src 'self' data:; connect-src 'self'; {_BASE_POLICY}"
)
DOCUMENT_POLICY = (
    f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; {_BASE_POLICY}"
)

_HEADERS = {
    "Content-Security-Policy": _PAGE_POLICY,
    "Cache-Control": "no-store",
    # Never sends the path, which is the secret. "no-referrer" would also blank the Origin of our own forms.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_request() -> None:
    """Refuses a request for another host, or one that comes from another site or is too large."""
    host = request.headers.get("Host", "").lower()
    if not current_site().any_host and not _is_our_host(host):
        abort(421, "This server does not answer to that name. Behind a proxy, start it with --url.")
    if request.method in ("GET", "HEAD"):
        return
    if _is_cross_site(host):
        abort(403, "This request came from another site, so nothing was done.")
    is_upload = request.endpoint in ("desk.upload", "desk.preview_import", "desk.upload_scans")
    max_bytes = MAX_UPLOAD_BYTES if is_upload else MAX_REQUEST_BYTES
    request.max_content_length = max_bytes
    if (request.content_length or 0) > max_bytes:
        abort(413, f"That is more than the {max_bytes:,} bytes that can be sent here, so nothing was done.")


def _is_our_host(host: str) -> bool:
    """Returns whether the Host header names this server.

    A site that points its own name at 127.0.0.1 (DNS rebinding) still has to send that name.
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return is_loopback(name) or name == current_site().address.hostname


def _is_cross_site(host: str) -> bool:
    """Returns whether another site sent the request.

    Browsers send one or both of these headers with every POST, and no page can forge them.
    """
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        return True
    address = current_site().address
    ours = (None, f"{address.scheme}://{address.netloc}", f"http://{host}", f"https://{host}")
    return request.headers.get("Origin") not in ours


def add_headers(response: Response) -> Response:
    response.headers.extend([item for item in _HEADERS.items() if item[0] not in response.headers])
    return response
