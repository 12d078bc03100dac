"""Takes in a class file that came through the desk."""

import re
from pathlib import Path

from quizgen.operations.grade import Graded, grade
from quizgen.operations.paths import refusing_os_errors
from quizgen.output.files import write_file

UPLOADS_FOLDER = "uploads"
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)")


def safe_name(name: str) -> str:
    """A plain file name, whatever the browser sent."""
    last = re.split(r"[/\\]", name)[-1]
    plain = re.sub(r"[^\w .()-]", "_", last)[-50:].strip(". ") or "upload"
    return f"_{plain}" if _WINDOWS_DEVICE.match(plain) else plain


@refusing_os_errors
def grade_upload(folder: Path, name: str, content: bytes) -> Graded:
    """The file is kept under its name, so that a corrected copy is recognised as one."""
    path = folder / UPLOADS_FOLDER / safe_name(name)
    write_file(path, content)
    return grade(folder, path)
