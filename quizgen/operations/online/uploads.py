"""Takes in a class file that came through the desk."""

import re
from pathlib import Path

from quizgen.operations.grade import Graded, grade
from quizgen.operations.paths import refusing_os_errors
from quizgen.output.files import write_file

UPLOADS_FOLDER = "uploads"


def safe_name(name: str) -> str:
    """A plain file name, whatever the browser sent."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^\w .()-]", "_", last)[-50:].strip(". ") or "upload"


@refusing_os_errors
def grade_upload(folder: Path, name: str, content: bytes) -> Graded:
    """The file is kept under its name, so that a corrected copy is recognised as one."""
    path = folder / UPLOADS_FOLDER / safe_name(name)
    write_file(path, content)
    return grade(folder, path)
