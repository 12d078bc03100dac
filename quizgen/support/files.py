"""Writes files so that a reader never finds half of one."""

import secrets
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_PARTIAL = ".quizgen-{}.partial"
_ATTEMPTS = 5


def write_file(path: Path, content: bytes | str) -> None:
    data = content.encode("utf-8") if isinstance(content, str) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent.absolute())
    for attempt in range(1, _ATTEMPTS + 1):
        partial = path.with_name(_PARTIAL.format(secrets.token_hex(6)))
        try:
            partial.write_bytes(data)
            partial.replace(path)
            return
        except OSError as error:
            was_swept = isinstance(error, FileNotFoundError)
            if not was_swept or attempt == _ATTEMPTS:
                raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            with suppress(OSError):
                partial.unlink()


@lru_cache(maxsize=64)  # a folder may have thousands of files
def _sweep(folder: Path) -> None:
    """Removes what killed runs left. A run that is in fact alive writes its file again."""
    for partial in folder.glob(_PARTIAL.format("*")):
        with suppress(OSError):
            partial.unlink()
