"""The formats of a document. Adding one takes a writer, a folder of templates, and a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from quizgen.documents.markup import HTML, MARKDOWN, TYPST
from quizgen.documents.markup.writer import MarkupWriter


@dataclass(frozen=True, slots=True, eq=False)
class Format:
    suffix: str
    template: str  # with a place for the document's name
    writer: MarkupWriter
    pictures: Literal["beside", "inside", "compiled"]  # as files, as data addresses, or given to Typst
    safe: Callable[[str], str] = str  # tells the template not to escape a text again


FORMATS = {
    form.suffix: form
    for form in (
        Format("md", "markdown/{}.md", MARKDOWN, "beside"),
        Format("pdf", "typst/{}.typ", TYPST, "compiled"),
        Format("html", "html/{}.html", HTML, "inside", Markup),
    )
}
