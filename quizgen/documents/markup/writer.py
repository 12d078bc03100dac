"""The base class of the writers of all formats, and the helpers that they share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from quizgen.documents.markup.parse import (
    Block,
    DisplayMaths,
    ListBlock,
    Paragraph,
    Span,
    Spans,
    parse,
    parse_spans,
)
from quizgen.documents.markup.reuse import chunks, reusing

PictureUrl = Callable[[str], str]

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_PICTURE = re.compile("\0(.*?)\0")


def replace_controls(text: str) -> str:
    """Replaces the control characters that XML and Typst refuse."""
    return _CONTROLS.sub("\ufffd", text)


class MarkupWriter(ABC):
    """Converts Markdown to one format."""

    curly_quotes = False
    gap = "\n\n"  # between blocks

    def __init__(self) -> None:
        self._chunk = reusing(self.write_afresh)
        self._line = reusing(
            lambda text: self.spans(parse_spans(replace_controls(text).strip(), self.curly_quotes))
        )

    def write(self, markdown: str, picture_url: PictureUrl = str) -> str:
        return self._fill_picture_slots(
            self.joined(list(filter(None, map(self._chunk, chunks(markdown))))), picture_url
        )

    def write_inline(self, markdown: str, picture_url: PictureUrl = str) -> str:
        """Converts text for the middle of a line. A text of several blocks is still written as blocks."""
        if "\n" in markdown and not is_one_paragraph(markdown):
            return self.write(markdown, picture_url)
        return self._fill_picture_slots(self._line(markdown), picture_url)

    def write_afresh(self, markdown: str) -> str:
        """Writes the text without reuse, and with pictures' addresses left open."""
        return self.blocks(parse(replace_controls(markdown), self.curly_quotes))

    def _fill_picture_slots(self, written: str, picture_url: PictureUrl) -> str:
        if "\0" not in written:
            return written
        return _PICTURE.sub(lambda match: self.address(picture_url(match[1])), written)

    @staticmethod
    def picture_slot(span: Span) -> str:
        """Returns a placeholder for the picture's address, which differs between uses of a text."""
        return f"\0{span.target}\0"

    def blocks(self, blocks: Iterable[Block]) -> str:
        return self.joined(list(map(self.block, blocks)))

    def joined(self, written: list[str]) -> str:
        return self.gap.join(written)

    def spans(self, spans: Spans) -> str:
        return "".join(map(self.span, spans))

    @abstractmethod
    def text(self, text: str) -> str:
        """Escapes somebody's own words, such as a name, so that they stay words."""

    @abstractmethod
    def address(self, url: str) -> str: ...

    @abstractmethod
    def block(self, block: Block) -> str: ...

    @abstractmethod
    def span(self, span: Span) -> str: ...


def is_one_paragraph(markdown: str) -> bool:
    text = markdown.strip()
    return "\n" not in text or [type(block) for block in parse(text)] in ([Paragraph], [DisplayMaths])


def is_only_pictures(paragraph: Paragraph) -> bool:
    kinds = {span.kind for span in paragraph.spans if span.kind != "text" or span.text.strip()}
    return kinds == {"picture"}


def is_web_address(target: str) -> bool:
    """Returns whether the target may become a link: a sheet has nothing but the web to link to."""
    return target.lower().startswith(("https://", "http://", "mailto:"))


def inline_latex(span: Span) -> str:
    return span.text if span.kind == "maths" else rf"\displaystyle {span.text}"


def list_markers(items: ListBlock) -> list[str]:
    count = len(items.items)
    return ["- "] * count if items.start is None else [f"{items.start + index}. " for index in range(count)]


def hanging_indent(marker: str, text: str) -> str:
    """Returns the text after the marker, with its later lines indented to match."""
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)
