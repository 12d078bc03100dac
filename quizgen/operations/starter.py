"""Writes an exam file and a roster to start from."""

from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.operations.paths import AnyPath, refusing_os_errors
from quizgen.output.files import write_file
from quizgen.resources import TEMPLATES

STARTER = TEMPLATES / "starter"
EXAM_FILE = "exam.toml"
ROSTER_FILE = "roster.csv"


@refusing_os_errors
def init(folder: AnyPath = ".") -> tuple[Path, ...]:
    """Writes a commented exam.toml, and a roster.csv of invented students. Returns their paths."""
    paths = tuple(Path(folder, name) for name in (EXAM_FILE, ROSTER_FILE))
    for path in paths:
        if path.exists():
            raise QuizgenError("already exists, and has been left alone. Give another folder.", path)
    for path in paths:
        write_file(path, (STARTER / path.name).read_bytes())
    return paths
