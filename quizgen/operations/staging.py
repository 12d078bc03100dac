"""Builds an exam folder out of sight, and puts it in place only when it is whole."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from glob import escape
from pathlib import Path

from quizgen.errors import QuizgenError
from quizgen.store.database import FILE_NAME

_OWN_NAMES = (FILE_NAME, "sheets", "solutions", "answers.csv", "answers.xlsx", "answers.txt")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    _refuse_if_taken(folder)
    target = folder.resolve()
    is_new = not target.exists()
    parent, prefix = target.parent if is_new else target, f".{target.name}.partial-"
    stage = parent / f"{prefix}{secrets.token_hex(4)}"
    stage.mkdir(parents=True)
    try:
        yield stage
        _refuse_if_taken(folder)
        if is_new:
            stage.rename(target)
        else:
            _move_into(target, stage)
    except (OSError, QuizgenError):
        _refuse_if_taken(folder)  # the likely cause, if another run finished first
        raise
    finally:
        shutil.rmtree(stage, ignore_errors=True)
    # Whatever else is staged for this folder was killed, or can now only be refused.
    for leftover in parent.glob(f"{escape(prefix)}*"):
        shutil.rmtree(leftover, ignore_errors=True)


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


def _move_into(target: Path, stage: Path) -> None:
    # Making sheets/ fails if another run got here first. exam.db goes next, as the rest can be made from it.
    (target / "sheets").mkdir()
    (stage / FILE_NAME).rename(target / FILE_NAME)
    (target / "sheets").rmdir()
    for path in list(stage.iterdir()):
        path.rename(target / path.name)
