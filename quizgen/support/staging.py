"""Builds an exam folder out of sight, and puts it in place only when it is whole."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path

from quizgen.store.database import FILE_NAME
from quizgen.support.errors import QuizgenError
from quizgen.support.paths import os_refusal

_OWN_NAMES = (FILE_NAME, "sheets", "solutions", "answers.csv", "answers.xlsx", "answers.txt")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    target = folder.resolve()
    _clear_stages(target)
    _refuse_if_taken(folder)
    is_new = not target.exists()
    stage = (target.parent if is_new else target) / f"{_prefix(target)}{secrets.token_hex(4)}"
    try:
        stage.mkdir(parents=True)
        yield stage
        _refuse_if_taken(folder)
        if is_new:
            stage.rename(target)
        else:
            _claim(target, stage)
    except (OSError, QuizgenError) as error:
        _refuse_if_taken(folder)  # the likely cause, if another run finished first
        problem = (os_refusal(error) if isinstance(error, OSError) else error).problem
        file = problem.file.replace(str(stage), str(folder))
        raise QuizgenError(problem.message, file, problem.place) from None
    finally:
        _clear(stage, target)
        _clear_stages(target)


def _prefix(target: Path) -> str:
    return f".{target.name}.partial-"


def _refuse_if_taken(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise QuizgenError(
            "already holds an issued exam, which is never overwritten. Give another folder with -o, "
            "or use `quizgen export` to print this one again.",
            folder,
        )
    if folder.is_file():
        raise QuizgenError("is a file. Give a folder with -o.", folder)
    for name in _OWN_NAMES:
        if (folder / name).exists():
            raise QuizgenError(f"already has '{name}' in it. Give another folder with -o.", folder)


def _claim(target: Path, stage: Path) -> None:
    """Only one run can make the link, and it shows whose files belong here if that run is then killed."""
    try:
        (target / FILE_NAME).hardlink_to(stage / FILE_NAME)
    except OSError:  # a memory stick, say, which has no links
        _refuse_if_taken(target)
        _move_files(stage, target)
        (stage / FILE_NAME).rename(target / FILE_NAME)
    else:
        _move_files(stage, target)


def _clear_stages(target: Path) -> None:
    """Once the exam is there, whatever is staged for it was killed, or can now only be refused."""
    if (target / FILE_NAME).exists():
        for parent in (target, target.parent):
            for stage in parent.glob(f"{escape(_prefix(target))}*"):
                _clear(stage, target)


def _clear(stage: Path, target: Path) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        if (stage / FILE_NAME).samefile(target / FILE_NAME):
            _move_files(stage, target)
    shutil.rmtree(stage, ignore_errors=True)


def _move_files(stage: Path, target: Path) -> None:
    for path in list(stage.iterdir()):
        if path.name != FILE_NAME and not (target / path.name).exists():
            with suppress(FileNotFoundError):  # another run has just moved it
                path.rename(target / path.name)
