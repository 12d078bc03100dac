"""An exam's values and keys as JSON. The field names are public."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from quizgen.documents.options import Exported, ExportRequest
from quizgen.formula.printing import json_value
from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.sheet import Answer, Key, Sheet
from quizgen.store.database import Store
from quizgen.store.sheets import one_sheet
from quizgen.support.files import write_file
from quizgen.support.numbers import json_number


def single_value(answer: Answer, part: Part) -> int | float | None:
    """Returns the answer as a number, or None if it is not one number."""
    if not answer.digits or not KINDS[part.kind].is_one_number(part, Key(answer)):
        return None
    (number,) = answer.numbers
    return json_number(number) if abs(number) < 10**308 else None


def keys_json(store: Store, codes: Iterable[str]) -> Iterator[bytes]:
    """Yields the JSON in pieces, a sheet to a line."""
    yield b'{"sheets": ['
    for position, code in enumerate(codes):
        yield (b",\n" if position else b"\n") + msgspec.json.encode(_sheet(one_sheet(store, code)))
    yield b"\n]}\n"


def export_json(store: Store, request: ExportRequest) -> Exported:
    out = request.file(store.folder / "keys.json")
    write_file(out, b"".join(keys_json(store, request.codes)))
    return Exported((out,))


def _sheet(sheet: Sheet) -> dict[str, Any]:
    questions = [
        {
            "id": question.variant.question.id,
            "values": json_value(dict(question.variant.values)),
            "parts": [_part(*placed) for placed in question.parts()],
        }
        for question in sheet.questions
    ]
    return {"code": sheet.code, "student": sheet.student and sheet.student.id, "questions": questions}


def _part(label: str, part: Part, key: Key) -> dict[str, Any]:
    def answer(given: Answer) -> dict[str, Any]:
        return {"exact": given.exact, "value": single_value(given, part)}

    return {
        "label": label,
        "name": part.name,
        "kind": part.kind,
        "marks": json_number(part.marks),
        **answer(key.answer),
        "mistakes": {name: answer(mistake) for name, mistake in key.mistakes.items()},
        "options": [option.text for option in key.options],
    }
