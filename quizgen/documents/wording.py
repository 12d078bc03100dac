"""The fixed wording of every document, with the teacher's own in place of the built-in."""

import tomllib
from collections.abc import Mapping
from string import Formatter

from quizgen.documents.layouts import Layouts
from quizgen.model.slots import WORDING_FILE, built_in_wording
from quizgen.model.slots import Wording as Wording
from quizgen.support.errors import QuizgenError, suggest


def load_wording(layouts: Layouts) -> Wording:
    """Returns the built-in wording, with each text that the teacher's file gives in its place."""
    wording = {table: dict(texts) for table, texts in built_in_wording().items()}
    try:
        own = tomllib.loads(layouts.own.get(WORDING_FILE, "").removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise QuizgenError(f"This is not valid TOML: {error}.", WORDING_FILE) from None
    for table, texts in own.items():
        if table not in wording or not isinstance(texts, dict):
            raise QuizgenError(f"There is no table [{table}]. {suggest(table, wording)}", WORDING_FILE)
        for key, text in texts.items():
            if fault := _fault(key, text, wording[table]):
                raise QuizgenError(fault, WORDING_FILE, f"{table}.{key}")
        wording[table] |= texts
    language = wording["paper"]["language"]
    if not (language.isascii() and language.isalpha() and len(language) in (2, 3)):
        raise QuizgenError('Give a two-letter code, such as "de".', WORDING_FILE, "paper.language")
    return wording


def _fault(key: str, text: object, built_in: Mapping[str, str]) -> str | None:
    if key not in built_in:
        return f"There is no such key. {suggest(key, built_in)}"
    if not isinstance(text, str):
        return "This must be text in quotes."
    allowed = _fields(built_in[key])
    try:
        if _fields(text) <= allowed:
            return None
    except ValueError:
        pass
    if not allowed:
        return "Nothing is filled in here, so remove the braces."
    return f"Braces here can only be {', '.join(sorted(allowed))}."


def _fields(text: str) -> set[str]:
    return {
        f"{{{name}{spec}{conversion or ''}}}"
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }
