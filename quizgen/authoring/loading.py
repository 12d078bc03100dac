"""Finds every fault that stops a question file from loading, where the loader stops at the first.

Each fault is noted and patched over in a copy of the text, which is then loaded again. So every rule of
the loader is covered, and none is written twice.
"""

import re
from pathlib import Path
from typing import Any

from quizgen.authoring.samples import Finding
from quizgen.bank.library import check_id, question_from
from quizgen.bank.question_file import FENCE, MAX_QUESTION_BYTES
from quizgen.bank.text.checks import text_faults
from quizgen.bank.toml import Table, parse_toml, read_text, write_toml
from quizgen.model.question import Question
from quizgen.support.errors import QuizgenError
from quizgen.support.text import valid_text

_MAX_PATCHES = 100


def load_with_faults(path: Path) -> tuple[Question | None, list[Finding]]:
    """Returns the question, unless its front matter is faulty, and the faults."""
    check_id(path)
    text: str | None = read_text(path, MAX_QUESTION_BYTES)
    findings: list[Finding] = []
    patched: list[str] = []
    while text is not None and len(patched) < _MAX_PATCHES:
        try:
            question = question_from(text, path)
        except QuizgenError as error:
            place, message = error.problem.place, error.problem.message
            if error.problem.file not in (str(path), valid_text(str(path))):  # one of its data files
                findings.append(Finding(f"{Path(error.problem.file).name}: {place}".rstrip(": "), message))
                break
            # A fault at or around a patch is the patch's doing.
            if not any(_steps(other)[: len(_steps(place))] == _steps(place) for other in patched):
                findings.append(Finding(place, message))
            text = _patched(text, place, place in patched)
            patched.append(place)
        else:
            findings += [Finding(fault.place, str(fault)) for fault in text_faults(question)]
            return None if patched else question, findings
    return None, findings


def _steps(place: str) -> list[str | int]:
    return [int(number) - 1 if number else key for number, key in re.findall(r"\[(\d+)\]|([^.\[]+)", place)]


def _patched(text: str, place: str, is_second_try: bool) -> str | None:
    """Returns the text without the fault, on the same lines. None if what followed could not be trusted."""
    pieces = FENCE.split(text, maxsplit=2)
    if len(pieces) < 3 or not place:
        return None
    lines = text.split("\n")
    if line := re.fullmatch(r"line (\d+)", place):
        at = int(line[1]) - 1
        if is_second_try or at <= (pieces[0] + pieces[1]).count("\n") or "![" not in lines[at]:
            return None
        return "\n".join([*lines[:at], lines[at].replace("![", "["), *lines[at + 1 :]])
    try:
        front = parse_toml(pieces[1], check=False)
        if not _patch(front, _steps(place), is_second_try):
            return None
    except (QuizgenError, LookupError, TypeError):  # the place is not a key of the file
        return None
    written = write_toml(front)
    blank = "\n" * (pieces[1].count("\n") - written.count("\n"))
    return f"{pieces[0]}+++{blank}{written}+++{pieces[2]}"


def _patch(front: Table, steps: list[str | int], is_second_try: bool) -> bool:
    """Puts a harmless formula in the place, or else removes what is there. Returns whether it could."""
    holder: Any = front
    for step in steps[:-1]:
        holder = holder[step]
    if steps[0] == "parts" and len(steps) > 1 and (steps[2:] in ([], ["kind"]) or isinstance(holder, list)):
        if is_second_try:
            del front["parts"][steps[1]]
        else:
            front["parts"][steps[1]] = {"ask": "?", "answer": "0"}
    elif len(steps) == 1 and isinstance(holder[steps[0]], dict):
        return False  # the names in it would all seem undefined
    elif is_second_try:
        del holder[steps[-1]]
    else:
        holder[steps[-1]] = "0"
    return True
