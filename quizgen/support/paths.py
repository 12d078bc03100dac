"""Paths as callers give them, and the file system's failures as messages."""

import errno
import itertools
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeAlias, TypeVar

from quizgen.support.errors import QuizgenError

AnyPath: TypeAlias = str | os.PathLike[str]
P = ParamSpec("P")
R = TypeVar("R")

_CURES = {
    errno.ENOSPC: "Free some space and try again.",
    errno.EDQUOT: "Free some space and try again.",
    errno.EFBIG: "Work on a disk that takes larger files.",
    errno.EACCES: "Close it in any other program, make it and its folder writable, and try again.",
    errno.EROFS: "Work on a copy in a folder that can be written to.",
}


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def unused_name(name: str) -> Path:
    """`name` in the working folder, or name-2, name-3 and so on if that is taken."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(Path(each) for each in names if not Path(each).exists())


def os_refusal(error: OSError) -> QuizgenError:
    cure = _CURES.get(error.errno or 0, "Check the path and try again.")
    return QuizgenError(f"{error.strerror or error}. {cure}", error.filename2 or error.filename or "")


def refusing_os_errors(operation: Callable[P, R]) -> Callable[P, R]:
    @wraps(operation)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return operation(*args, **kwargs)
        except OSError as error:
            raise os_refusal(error) from error

    return guarded
