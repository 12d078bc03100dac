"""Writes the files of the site: one page, and a script for each variant, which the page loads when needed.

One page, because Firefox keeps storage apart for each file that it opens. Scripts, because a page that
is opened from a file can load neither data nor modules.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.layouts import Layouts
from quizgen.documents.pictures import picture_bytes
from quizgen.documents.wording import Wording, load_wording
from quizgen.figures.figure import Figure, Image
from quizgen.formula.printing import json_value
from quizgen.generation.render import write_question, write_solution
from quizgen.kinds import KINDS
from quizgen.model.exam import Exam
from quizgen.model.question import Question
from quizgen.model.sheet import SheetQuestion, Variant
from quizgen.model.slots import MAX_PROSE
from quizgen.offline.lookups import part_json
from quizgen.reading.characters import MAX_LENGTH
from quizgen.support.numbers import marks_number
from quizgen.support.resources import TEMPLATES

FILES = "quizgen-files"  # the folder beside index.html, which holds all else

_SCRIPTS = (
    *(f"web/static/{name}.js" for name in ("fields", "drawn", "scrolling", "figures")),
    *(f"web/offline/{name}.js" for name in ("reading", "checking", "progress", "question", "main")),
)
_EXPORTED = re.compile(r"(?m)^export (?=(?:async )?(?:function|class|const) (\w+))")
# Marking depends on just what these hold, so a teacher's copy from an older release cannot stand in.
_BUILT_IN = re.compile(r"web/(pieces\.html|static/.*\.js)")
_LONGEST_VALUE = 200  # characters shown of a drawn value


@dataclass(frozen=True, slots=True)
class Listed:
    """A question as the index shows it."""

    id: str
    title: str
    topic: str
    difficulty: int
    variants: int
    version: str  # changes with the variants, so that no browser keeps old ones


class _Composer(Composer):
    """Keeps each picture in a file, which variants share."""

    def __init__(self, exam: Exam, layouts: Layouts, words: Wording, folder: Path) -> None:
        super().__init__(exam, FORMATS["html"], layouts, words)
        self._folder = folder

    def add_picture(self, name: str, picture: Figure | Image) -> str:
        if not (path := self._folder / "pictures" / name).exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(picture_bytes(picture, self._layouts))
        return f"{FILES}/pictures/{name}"


class Pages:
    """Fills a folder that is to become `FILES`. The exam gives the title, rounding rule and templates."""

    def __init__(self, exam: Exam, folder: Path) -> None:
        own = {name: text for name, text in exam.templates.items() if not _BUILT_IN.fullmatch(name)}
        self._exam, self._folder, self._layouts = exam, folder, Layouts(own)
        self._words = load_wording(self._layouts)
        self._layouts.environment.globals.update(
            words=self._words, longest_answer=MAX_LENGTH, longest_prose=MAX_PROSE, marks=marks_number
        )

    def write_question(self, question: Question, variants: Sequence[Variant]) -> Listed:
        folder, digest = self._folder / "questions" / question.id, hashlib.sha256()
        folder.mkdir(parents=True)
        for number, variant in enumerate(variants, 1):
            content = f"quizgenVariant({_json(self._variant(variant, number, len(variants)))});\n".encode()
            (folder / f"{number}.js").write_bytes(content)
            digest.update(content)
        version = digest.hexdigest()[:10]
        return Listed(
            question.id, question.title, question.topic, question.difficulty, len(variants), version
        )

    def _variant(self, variant: Variant, number: int, count: int) -> dict[str, Any]:
        question, placed = variant.question, SheetQuestion(1, 0, variant)
        composer = _Composer(self._exam, self._layouts, self._words, self._folder)
        text, worked = write_question(placed), write_solution(placed)
        solution = composer.solution(text, worked, variant.keys, {})
        with question.blamed():
            parts = [
                part_json(part, key, variant, self._words, self._exam.decimal_mark)
                | {
                    "feedback": {x.name: composer.inline(x.feedback) for x in shown.mistakes},
                    "byHand": KINDS[part.kind].is_marked_by_hand,
                    "rubric": [float(x.marks) for x in shown.rubric]
                    if KINDS[part.kind].is_marked_by_hand
                    else [],
                }
                for part, key, shown in zip(question.parts, variant.keys, worked.keys, strict=True)
            ]
        values = {name: json.dumps(json_value(x), ensure_ascii=False) for name, x in variant.values.items()}
        html = self._layouts.render(
            "web/offline/question.html",
            info={"id": question.id, "topic": question.topic, "number": number, "count": count},
            solution=solution,
            rounding=composer.rounding_rule([text]),
            names=[x.name for x in question.parts],
            by_hand=[KINDS[x.kind].is_marked_by_hand for x in question.parts],
            values={name: x if len(x) <= _LONGEST_VALUE else "…" for name, x in values.items()},
        )
        return {"id": question.id, "number": number, "html": html, "parts": parts}

    def index(self, questions: Sequence[Listed]) -> str:
        """Writes the stylesheets and the script, and returns the page."""
        layouts, static = self._layouts, TEMPLATES / "web" / "static"
        names = [path.name for path in sorted(static.iterdir()) if path.suffix in (".css", ".svg")]
        files = {name: layouts.source(f"web/static/{name}") for name in names}
        files["markup.css"] = layouts.source("html/markup.css")
        files["offline.css"] = layouts.source("web/offline/offline.css")
        files["offline.js"] = self._script(questions)
        version = hashlib.sha256("".join(files.values()).encode()).hexdigest()[:10]
        composer = _Composer(self._exam, layouts, self._words, self._folder)
        by_topic = groupby(sorted(questions, key=lambda x: (x.topic, x.difficulty)), lambda x: x.topic)
        unused = {path.name: "data:text/javascript," for path in static.iterdir()}  # base.html may name one
        page = layouts.render(
            "web/offline/index.html",
            static=unused | {name: f"{FILES}/{name}?v={version}" for name in files},
            course=self._exam.paper.course,
            topics={topic: [(x, composer.inline(x.title)) for x in group] for topic, group in by_topic},
        )
        for name, text in files.items():
            if f"{FILES}/{name}" in page:
                (self._folder / name).write_bytes(text.encode())
        return page

    def _script(self, questions: Sequence[Listed]) -> str:
        """Joins the modules into one plain script. Each sees only what those before it export."""
        tables = ("reading", "saving", "practice", "offline", "verdict", "feedback", "note")
        listed = [
            {
                "id": x.id,
                "topic": x.topic,
                "level": x.difficulty,
                "variants": x.variants,
                "version": x.version,
            }
            for x in questions
        ]
        pieces = [
            f"const words = {_json({table: self._words[table] for table in tables})};",
            f"const site = {_json({'folder': FILES, 'questions': listed})};",
        ]
        for source in map(self._layouts.source, _SCRIPTS):
            names = ", ".join(_EXPORTED.findall(source))
            body = _EXPORTED.sub("", re.sub(r"(?m)^import .*;\s*$", "", source))
            pieces.append(f"const {{ {names} }} = (() => {{\n{body}\nreturn {{ {names} }};\n}})();")
        return '"use strict";\n' + "\n".join(pieces) + "\n"


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))  # ASCII, whatever encoding a web server declares
