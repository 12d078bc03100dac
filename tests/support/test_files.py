import errno
from pathlib import Path

import pytest

from quizgen.support import files


def test_a_written_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "plain").touch()
    files.write_file(tmp_path / "marks.csv", "new")
    assert (tmp_path / "marks.csv").stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.fixture
def locked(tmp_path, monkeypatch):
    """Gives a file that cannot be replaced at the first few tries, as on Windows."""

    def lock(tries):
        (path := tmp_path / "marks.csv").write_bytes(b"old")
        refusals, replace = list(range(tries)), Path.replace

        def refuse(source, target):
            if refusals:
                refusals.pop()
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(files, "_LOCK_WAITS", (0, 0, 0))
        monkeypatch.setattr(Path, "replace", refuse)
        return path

    return lock


def test_a_brief_lock_is_waited_out(locked):
    files.write_file(path := locked(3), "new")
    assert path.read_bytes() == b"new"


def test_a_lasting_lock_leaves_the_old_file_and_nothing_else(locked):
    with pytest.raises(PermissionError, match=r"marks\.csv"):
        files.write_file(path := locked(4), "new")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])
