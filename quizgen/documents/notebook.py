"""Writes one question by itself: as HTML for a notebook's cell, or as Markdown that holds its pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from quizgen.documents.composer import Composer
from quizgen.documents.formats import FORMATS
from quizgen.documents.layouts import Layouts
from quizgen.documents.markup import to_html
from quizgen.documents.pictures import data_address, media_type, picture_bytes
from quizgen.documents.views import SolutionView
from quizgen.generation.render import write_question, write_solution
from quizgen.model.exam import Entry, Exam, Paper
from quizgen.model.results import PartResult
from quizgen.model.sheet import OPTION_LETTERS, SheetQuestion
from quizgen.model.slots import built_in_wording
from quizgen.support.numbers import marks_number

_EMBEDDED = re.compile(r"(?<=\]\()data:image/[\w+]+;base64,[\w+/=]+(?=\))")

_layouts = cache(Layouts)


def question_markdown(placed: SheetQuestion) -> str:
    """Returns the question, in which pictures have only their names."""
    question = write_question(placed)
    blocks = [f"# {question.title}", question.body]
    for part in question.parts:
        blocks.append(f"({part.label[-1]}) {part.ask}")
        blocks += [
            f"{letter}: {option}" for letter, option in zip(OPTION_LETTERS, part.options, strict=False)
        ]
    return "\n\n".join(blocks)


def solved_markdown(placed: SheetQuestion) -> str:
    """Returns the question and its working, with each picture inside as a `data:` address."""
    solution = write_solution(placed)
    markdown = "\n\n".join([question_markdown(placed), "## Solution", solution.working])
    for name, picture in {**write_question(placed).pictures, **solution.pictures}.items():
        address = data_address(picture_bytes(picture, _layouts()), media_type(picture))
        markdown = markdown.replace(f"]({name})", f"]({address})")
    return markdown


def without_pictures(markdown: str) -> tuple[str, dict[str, str]]:
    """Swaps each `data:` address for a name, which the writers need. Returns the addresses by name too."""
    names = {address: f"picture-{at}" for at, address in enumerate(_EMBEDDED.findall(markdown))}
    return _EMBEDDED.sub(lambda found: names[found[0]], markdown), {y: x for x, y in names.items()}


def markdown_html(markdown: str) -> str:
    text, addresses = without_pictures(markdown)
    return _render("text", text=to_html(text, lambda name: addresses.get(name, "")))


def question_html(placed: SheetQuestion) -> str:
    composer, text = _composer(placed), write_question(placed)
    return _render(
        "question",
        question=replace(composer.question(text), heading=""),
        names=[part.name for part in placed.variant.question.parts],
        rule=composer.rounding_rule([text]),
    )


def solution_html(placed: SheetQuestion) -> str:
    return _render("solution", solution=_solution(placed, ()))


def result_html(placed: SheetQuestion, results: Sequence[PartResult], total: Fraction) -> str:
    """Shows each verdict, and what went wrong. It shows no key, so that one can try again."""
    views = (key.result for key in _solution(placed, results).keys)
    return _render(
        "result",
        parts=list(zip(results, views, strict=True)),
        total=marks_number(total),
        out_of=marks_number(placed.variant.question.marks),
    )


def report_html(page: str) -> str:
    """Returns a whole page in a frame, which keeps its styles and the notebook's apart."""
    # Without a base of its own, a link within the page would load the notebook into the frame.
    return _render("report", page=page.replace("<head>", '<head><base href="about:srcdoc">', 1))


def _solution(placed: SheetQuestion, results: Sequence[PartResult]) -> SolutionView:
    view = _composer(placed).solution(
        write_question(placed), write_solution(placed), placed.variant.keys, {x.label: x for x in results}
    )
    return replace(view, question=replace(view.question, heading=""))


def _composer(placed: SheetQuestion) -> Composer:
    exam = Exam(Paper(""), (Entry((placed.variant.question,)),))
    return Composer(exam, FORMATS["html"], _layouts(), built_in_wording())


def _render(template: str, **variables: object) -> str:
    return _layouts().render(f"notebook/{template}.html", words=built_in_wording(), **variables)
