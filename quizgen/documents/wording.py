"""The fixed wording of every document, with the teacher's own in place of the built-in."""

import tomllib
from collections.abc import Mapping
from string import Formatter

from quizgen.documents.layouts import Layouts
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.resources import TEMPLATES

WORDING_FILE = "wording.toml"

# By table and key. Each text is plain, and safe to call `format` on with the built-in text's fields.
Wording = Mapping[str, Mapping[str, str]]


def load_wording(layouts: Layouts) -> Wording:
    wording = tomllib.loads((TEMPLATES / WORDING_FILE).read_text(encoding="utf-8"))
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
