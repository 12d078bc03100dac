"""scripts/run.py in a copy of its own, with stand-ins for pip and quizgen so that it needs no network."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

PYTHON = Path(".venv", "Scripts/python.exe" if os.name == "nt" else "bin/python")


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "scripts").mkdir()
    shutil.copy(Path(__file__).parent.parent / "scripts" / "run.py", tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "pip.py").write_text("import sys; print('pip', sys.argv[1])", encoding="utf-8")
    (tmp_path / "quizgen.py").write_text("import sys; print(sys.prefix)", encoding="utf-8")
    return tmp_path


def installs(clone, python=sys.executable):
    """Runs a command, checks that it ran in .venv, and says whether it installed first."""
    ended = subprocess.run(
        [python, "scripts/run.py", "demo"], cwd=clone, capture_output=True, text=True, check=False
    )
    assert ended.returncode == 0, ended.stderr
    *before, prefix = ended.stdout.splitlines()
    assert Path(prefix).samefile(clone / ".venv")
    return before == ["pip install"]


def test_it_installs_once_and_links_the_interpreter(clone):
    assert installs(clone)
    assert (clone / PYTHON).is_symlink() == (os.name != "nt")
    assert not installs(clone)


@pytest.mark.parametrize("symlinks", [False, os.name != "nt"])
@pytest.mark.parametrize("is_active", [False, True])
def test_an_existing_environment_is_used_as_it_is(clone, symlinks, is_active):
    venv.create(clone / ".venv", symlinks=symlinks, prompt="mine")
    assert installs(clone, clone / PYTHON if is_active else sys.executable)
    assert "mine" in (clone / ".venv" / "pyvenv.cfg").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_an_environment_whose_python_has_gone_is_mended(clone):
    assert installs(clone)
    (clone / PYTHON).unlink()
    (clone / PYTHON).symlink_to(clone / "gone")
    assert installs(clone)
