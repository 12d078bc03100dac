"""Sets quizgen up in .venv, beside this folder, and runs it.

python3 scripts/run.py test [PYTEST ARGUMENTS]
python3 scripts/run.py demo, or any other quizgen command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def succeeds(*arguments: str) -> bool:
    """Returns whether the environment's Python runs with these arguments."""
    try:
        return subprocess.run([PYTHON, *arguments], capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def prepare_environment() -> None:
    """Makes .venv, unless one that works is there: its Python may be the one that is running."""
    if not succeeds("-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
        for stale in PYTHON.parent.glob("python*"):  # venv would keep a link to a Python that has gone
            stale.unlink()
        # A copy of uv's or mise's Python cannot find its library on macOS.
        venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    if not succeeds("-m", "pip", "--version"):  # uv leaves pip out
        subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)


def install(extras: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    done = ENVIRONMENT / f"installed-{wanted[:12]}"
    if done.exists() and PYTHON.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        prepare_environment()
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT, check=True
        )
    except subprocess.CalledProcessError:
        sys.exit("That failed. It needs the network, and on Debian or Ubuntu the package python3-venv.")
    except OSError as error:
        sys.exit(f"That failed: {error}. Remove {ENVIRONMENT} and try again.")
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python gets to run)
        sys.exit("quizgen needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses=auto", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "quizgen", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
