"""An author's own pictures: only plain image files from the question's own folder."""

import io
import os
import re
from pathlib import Path, PurePosixPath

from quizgen.support.errors import QuizgenError

MAX_IMAGE_BYTES = 5_000_000
MAX_IMAGES = 40
MAX_PIXELS = 50_000_000

# The alt text, then the path. A path with a << field >> in it is no file name.
IMAGE = re.compile(r"!\[((?:\\.|[^\[\]\\]){0,5000})\]\(([^()<>\n]{1,300})\)")
_SIGNATURES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8", ".svg": b""}
_MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}
# Not compressed, nor UTF-16: either would hide a link from the check below.
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?=<)[^\x00]*?<svg")
_ACTIVE_SVG = re.compile(
    rb"""(?i)<(\w+:)?script|<!ENTITY|\son\w+\s*=|@import|href\s*=\s*["'](?!#|data:image/(png|jpeg))"""
)


def media_type(name: str) -> str:
    return _MEDIA_TYPES[PurePosixPath(name).suffix.lower()]


def read_images(text: str, folder: Path) -> dict[str, bytes]:
    images: dict[str, bytes] = {}
    line, counted = 1, 0
    for match in IMAGE.finditer(text):
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        if not match[1].strip():
            raise QuizgenError(
                "describe the picture between the [ ], for those who cannot see it.", place=f"line {line}"
            )
        if match[2] not in images:
            images[match[2]] = _read_image(match[2], folder, f"line {line}")
        if len(images) > MAX_IMAGES:
            raise QuizgenError(
                f"a question can have at most {MAX_IMAGES} pictures. Split it.", place=f"line {line}"
            )
    return images


def _read_image(name: str, folder: Path, place: str) -> bytes:
    def refuse(cause: str) -> QuizgenError:
        return QuizgenError(f"the picture '{name}' {cause}", place=place)

    if (path := path_inside(name, folder)) is None:
        raise refuse("is outside the question's folder. Copy it there, and write its path with /.")
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in _SIGNATURES:
        raise refuse("is not a PNG, JPEG or SVG file. Convert it.")
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises an error for a name that is too long)
        raise refuse("does not exist. Put it beside the question file.")
    if path.stat().st_size > MAX_IMAGE_BYTES:
        raise refuse(f"is larger than {MAX_IMAGE_BYTES // 10**6} MB. Shrink it.")
    data = path.read_bytes()
    if not data.startswith(_SIGNATURES[suffix]) or (suffix == ".svg" and not _SVG.match(data)):
        raise refuse(f"is not really a {suffix} file. Save it again in that format.")
    if suffix == ".svg" and _ACTIVE_SVG.search(data):
        raise refuse("holds a script or a link to another file. Save it as plain SVG, or as PNG.")
    if suffix != ".svg" and _pixels(data, suffix) > MAX_PIXELS:
        raise refuse(f"has more than {MAX_PIXELS // 10**6} million pixels. Shrink it.")
    return data


def path_inside(name: str, folder: Path) -> Path | None:
    """Returns the path of a file that a question names, or None if it leads out of the question's folder."""
    # Checked before the disk is touched, since on Windows even resolving //host/share reaches the network.
    if re.search(r"^/|[:\\\x00]", name) or not is_inside(folder / name, folder):
        return None
    return folder / name


def is_inside(path: Path, folder: Path) -> bool:
    """Returns whether the path is in the folder, after following links.

    Path.resolve would raise an error at a circle of them.
    """
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _pixels(data: bytes, suffix: str) -> int:
    """Counts an image's pixels from the header alone: a small file can unpack to gigabytes."""
    from PIL.JpegImagePlugin import JpegImageFile
    from PIL.PngImagePlugin import PngImageFile

    try:
        width, height = (PngImageFile if suffix == ".png" else JpegImageFile)(io.BytesIO(data)).size
    except (SyntaxError, OSError, ValueError):
        return 0  # Typst says what is wrong with it, if it is ever printed
    return width * height
