"""Finds the files that an author names, and the starter files."""

from collections.abc import Iterable
from pathlib import Path

from quizgen.bank.library import Library
from quizgen.support.errors import QuizgenError
from quizgen.support.files import AnyPath
from quizgen.support.resources import TEMPLATES

STARTER = TEMPLATES / "starter"
EXAM_FILE = "exam.toml"
ROSTER_FILE = "roster.csv"


def question_files(questions: Iterable[AnyPath], banks: Iterable[AnyPath]) -> list[Path]:
    """Returns the files that an author names.

    Each name is a file, a folder, or an id: of a file in the working folder, or else in the banks.
    """
    wanted, folders = list(map(Path, questions)), list(map(Path, banks))
    library = Library(folders)
    paths = [] if wanted else list((library.own_paths if folders else library.paths).values())
    for named in wanted:
        if named.suffix == ".md":
            paths.append(named)
        elif Path(f"{named}.md").is_file() and str(named) not in library.own_paths:
            paths.append(Path(f"{named}.md"))
        elif named.is_dir() and str(named) not in library.paths:
            paths += Library([named]).own_paths.values()
        else:
            paths.append(library.path(str(named)))
    if not paths:
        raise QuizgenError("there is no question file there. `quizgen new` writes one.")
    return paths
