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


def install(extras: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()
    done = ENVIRONMENT / f"installed-{wanted[:12]}"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True)
        subprocess.run(
            [PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT, check=True
        )
    except subprocess.CalledProcessError:
        sys.exit("That failed. It needs the network, and on Debian or Ubuntu the package python3-venv.")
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
