"""Adapts to the user's terminal and shell."""

import os
import shlex
import sys


def is_interactive() -> bool:
    """Returns whether somebody is there to read a question and answer it."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def command_line(*arguments: object) -> str:
    """Returns a quizgen command that can be pasted into this system's shell."""
    words = ["quizgen", *map(str, arguments)]
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(f'"{word}"' if set(word) & set(" &()^;,'") else word for word in words)
