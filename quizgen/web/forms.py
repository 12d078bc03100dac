"""Reads what a page sent."""

from typing import TypeVar

import msgspec
from flask import abort, request

from quizgen.support.errors import QuizgenError

T = TypeVar("T")


def json_body(decoder: msgspec.json.Decoder[T]) -> T:
    if not request.is_json:
        abort(415, "Send this as JSON.")
    try:
        return decoder.decode(request.get_data())
    except (msgspec.MsgspecError, UnicodeDecodeError):
        abort(400, "The request could not be read. Reload the page.")


def form_answer(label: str) -> str:
    """Ticked options come as several values, and are stored as a student would type them: A,C."""
    return ",".join(request.form.getlist(label))


def whole_number(text: str, what: str) -> int:
    if not (text := text.strip()).isdecimal() or len(text) > 16:
        raise QuizgenError(f"{what} must be a whole number, not '{text[:40]}'.")
    return int(text)
