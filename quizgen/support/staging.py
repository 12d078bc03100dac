"""Builds a folder out of sight, and puts it in place only when it is whole."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path

from quizgen.support.errors import QuizgenError
from quizgen.support.files import move, os_refusal


@contextmanager
def staged(folder: Path, main_file: str, refuse_if_taken: Callable[[Path], None]) -> Iterator[Path]:
    """Yields a hidden folder to fill, and then moves its contents to `folder`, which may already exist.

    Of several runs, the one whose `main_file` gets there first has the folder. `refuse_if_taken` must
    raise once that file is there.
    """
    target = folder.resolve()
    main = target / main_file
    _remove_stale_stages(main)
    refuse_if_taken(folder)
    is_new = not target.exists()
    stage = (target.parent if is_new else target) / f"{_prefix(target)}{secrets.token_hex(4)}"
    try:
        stage.mkdir(parents=True)
        yield stage
        refuse_if_taken(folder)
        if is_new:
            move(stage, target)
        else:
            try:
                # Only one run can make the link, and it shows whose files belong here if that run is killed.
                main.hardlink_to(stage / main_file)
            except OSError:  # a memory stick, say, which has no links
                refuse_if_taken(folder)
                _move_other_files(stage, main)
                (stage / main_file).rename(main)
            else:
                _move_other_files(stage, main)
    except (OSError, QuizgenError) as error:
        refuse_if_taken(folder)  # the likely cause, if another run finished first
        problem = (os_refusal(error) if isinstance(error, OSError) else error).problem
        file = problem.file.replace(str(stage), str(folder))
        raise QuizgenError(problem.message, file, problem.place) from None
    finally:
        _remove_stage(stage, main)
        _remove_stale_stages(main)


def _prefix(target: Path) -> str:
    return f".{target.name}.partial-"


def _remove_stale_stages(main: Path) -> None:
    """Removes every stage once the main file is there: its run was killed, or can now only be refused."""
    if main.exists():
        for parent in (main.parent, main.parent.parent):
            for stage in parent.glob(f"{escape(_prefix(main.parent))}*"):
                _remove_stage(stage, main)


def _remove_stage(stage: Path, main: Path) -> None:
    """Removes a stage, after moving out the rest of its files if it has the folder."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if (stage / main.name).samefile(main):
            _move_other_files(stage, main)
    shutil.rmtree(stage, ignore_errors=True)


def _move_other_files(stage: Path, main: Path) -> None:
    for path in list(stage.iterdir()):
        if path.name != main.name and not main.with_name(path.name).exists():
            with suppress(FileNotFoundError):  # another run has just moved it
                move(path, main.with_name(path.name))
