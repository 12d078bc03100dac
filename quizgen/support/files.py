"""Writes files so that a reader never finds half of one, and words the file system's failures."""

import errno
import itertools
import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from pathlib import Path
from typing import ParamSpec, TypeAlias, TypeVar

from quizgen.support.errors import QuizgenError

AnyPath: TypeAlias = str | os.PathLike[str]
P = ParamSpec("P")
R = TypeVar("R")

_PARTIAL = ".quizgen-{}.partial"  # not made by tempfile, whose files only their owner can read
_WRITE_ATTEMPTS = 5
_LOCK_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8) if os.name == "nt" else ()  # seconds
_CURES = {
    errno.ENOSPC: "Free some space and try again.",
    errno.EDQUOT: "Free some space and try again.",
    errno.EFBIG: "Work on a disk that takes larger files.",
    errno.EACCES: "Close it in any other program, make it and its folder writable, and try again.",
    errno.EROFS: "Work on a copy in a folder that can be written to.",
}


def write_file(path: Path, content: bytes | str) -> None:
    """Writes a temporary file beside `path`, and then puts it in its place."""
    data = content.encode("utf-8") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    _remove_partial_files(path.parent.absolute())
    for attempt in range(1, _WRITE_ATTEMPTS + 1):
        partial = path.with_name(_PARTIAL.format(secrets.token_hex(6)))
        try:
            partial.write_bytes(data)
            move(partial, path)
            return
        except OSError as error:
            removed_by_another_run = isinstance(error, FileNotFoundError)
            if not removed_by_another_run or attempt == _WRITE_ATTEMPTS:
                raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            with suppress(OSError):
                partial.unlink()


def move(source: Path, target: Path) -> None:
    """Renames `source` over `target`. On Windows it waits out the brief lock of a virus scanner."""
    for seconds in _LOCK_WAITS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


@lru_cache(maxsize=64)  # a folder may have thousands of files
def _remove_partial_files(folder: Path) -> None:
    """Removes what killed runs left. A run that is in fact alive writes its file again."""
    for partial in folder.glob(_PARTIAL.format("*")):
        with suppress(OSError):
            partial.unlink()


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def unused_name(name: str) -> Path:
    """Returns `name` in the working folder, or name-2, name-3 and so on if that is taken."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(path for path in map(Path, names) if not path.exists())


def os_refusal(error: OSError) -> QuizgenError:
    """Returns the error as a message with the file and a cure."""
    cure = _CURES.get(error.errno or 0, "Check the path and try again.")
    return QuizgenError(f"{error.strerror or error}. {cure}", error.filename2 or error.filename or "")


def refusing_os_errors(operation: Callable[P, R]) -> Callable[P, R]:
    """Decorates a function so that it raises `QuizgenError` in place of `OSError`."""

    @wraps(operation)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return operation(*args, **kwargs)
        except OSError as error:
            raise os_refusal(error) from error

    return guarded
