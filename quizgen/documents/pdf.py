"""Compiles Typst to tagged PDFs, the same bytes each time, and merges PDFs for printing."""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.resources import TEMPLATES

MAIN_FILE = "main.typ"

_NO_GLYPH = re.compile(r'the text `"(.*?)"` could not be displayed')
_TRAILER_BYTES = 300
_PACKAGE_IMPORT = re.compile(rb'(?:import|include)\s*"@')


@dataclass(frozen=True, slots=True)
class TypesetPdf:
    pdf: bytes
    missing: str = ""  # the characters that no font has

    def notices(self, who: str) -> tuple[Problem, ...]:
        """Returns a warning about the characters that no font has, if there are any."""
        if not self.missing:
            return ()
        shown = ", ".join(f"{character} (U+{ord(character):04X})" for character in self.missing[:6])
        message = (
            f"No font has {shown}{' and more' if len(self.missing) > 6 else ''}, so the PDF shows empty "
            "boxes. Install a font for this script (the free Noto fonts cover most) and export the PDFs "
            "again. Or put one in a folder, and name that as `fonts` in the exam file."
        )
        return (Problem(message, place=who),)


class Typesetter:
    """Compiles Typst documents. It remembers fonts and layouts: keep one, and use it from one thread."""

    def __init__(self, font_folders: Sequence[str] = (), root: Path = TEMPLATES / "typst") -> None:
        self._font_folders = list(font_folders)
        self._root = root

    @cached_property
    def _without_system_fonts(self) -> typst.Compiler:
        return self._new_compiler(system_fonts=False)

    @cached_property
    def _with_system_fonts(self) -> typst.Compiler:
        return self._new_compiler(system_fonts=True)

    def _new_compiler(self, system_fonts: bool) -> typst.Compiler:
        fonts = typst.Fonts(include_system_fonts=system_fonts, font_paths=self._font_folders)
        # Without a root of its own, a document could read the working directory.
        return typst.Compiler(root=self._root, font_paths=fonts)

    def pdf(self, files: Mapping[str, bytes], sys_inputs: Mapping[str, str] | None = None) -> TypesetPdf:
        """Compiles a document. `files` holds main.typ and whatever it reads, by name.

        Use few different names, since Typst remembers every one. The machine's own fonts are slow to find
        and differ between machines, so they are used only for a document that needs them.
        """
        for name, source in files.items():
            if name.endswith(".typ") and _PACKAGE_IMPORT.search(source):
                raise QuizgenError("Typst packages would be downloaded. Copy in what you need instead.", name)
        if binary := [name for name, source in files.items() if not _is_utf8(source)]:
            with TemporaryDirectory() as root:  # Typst takes only text from memory, so not a PNG or a JPEG
                for name in binary:
                    Path(root, name).write_bytes(files[name])
                texts = {name: source for name, source in files.items() if name not in binary}
                return Typesetter(self._font_folders, Path(root)).pdf(texts, sys_inputs)
        inputs = dict(sys_inputs) if sys_inputs else None
        # Under PDF/UA, Typst refuses a character that no font has. Otherwise it prints a box in silence.
        try:
            return TypesetPdf(_compile(self._without_system_fonts, for_reuse(files), inputs, ["ua-1"]))
        except typst.TypstError as error:
            missing = _missing_characters(error)
        if missing:
            try:
                return TypesetPdf(_compile(self._with_system_fonts, files, inputs, ["ua-1"]))
            except typst.TypstError as error:
                missing = _missing_characters(error)
        try:
            return TypesetPdf(_compile(self._with_system_fonts, files, inputs, []), missing)
        except typst.TypstError as error:
            raise QuizgenError(
                f"Typst could not make the PDF. If you use your own templates or pictures, check them.\n"
                f"{error.diagnostic[:1200].rstrip()}"
            ) from None


def _is_utf8(source: bytes) -> bool:
    return source.isascii() or source.decode("utf-8", "ignore").encode() == source


def for_reuse(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Rewrites a document to compile faster after a similar one, at the cost of line numbers in errors.

    Typst reuses a paragraph's layout only if it comes from the same place in the source. Under `eval`,
    everything comes from one place.
    """
    source = files[MAIN_FILE].replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    return {**files, MAIN_FILE: b'#eval("%b", mode: "markup")' % source}


def _compile(
    compiler: typst.Compiler, files: Mapping[str, bytes], inputs: dict[str, str] | None, standards: list[str]
) -> bytes:
    # The stubs do not know that several files may be given.
    pdf = compiler.compile(dict(files), sys_inputs=inputs, pdf_standards=standards, timestamp=0)  # type: ignore[type-var, arg-type]
    assert isinstance(pdf, bytes)
    return pdf


def _missing_characters(error: typst.TypstError) -> str:
    texts = "".join(_NO_GLYPH.findall(error.diagnostic))
    texts = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), texts)
    return "".join(dict.fromkeys(texts))


def merge(pdfs: Iterable[bytes], double_sided: bool = False) -> bytes:
    """Joins PDFs into one, losing their tags. With `double_sided`, each starts on a new leaf."""
    import pypdfium2

    documents = iter(pdfs)
    first_two = list(islice(documents, 2))
    if len(first_two) == 1 and not double_sided:
        return first_two[0]  # keeps its tags
    stream = io.BytesIO()
    with pypdfium2.PdfDocument.new() as merged:
        for pdf in chain(first_two, documents):
            with pypdfium2.PdfDocument(pdf) as document:
                merged.import_pages(document)
                if double_sided and len(document) % 2:
                    merged.new_page(*document.get_page_size(0)).close()
        merged.save(stream)
    with stream.getbuffer() as written:
        _make_reproducible(written)
    return stream.getvalue()


def _make_reproducible(pdf: memoryview) -> None:
    """Overwrites the time and random id that PDFium stamps, in place so that no offset moves."""
    if date := re.search(rb"/CreationDate\(D:[^)]*\)", pdf):
        pdf[date.start() : date.end()] = b" " * len(date[0])
    body, trailer = pdf[:-_TRAILER_BYTES], pdf[-_TRAILER_BYTES:]
    identifier = sha256(body).hexdigest()[:32].upper().encode()
    trailer[:] = re.sub(rb"(?<=<)[0-9A-F]{32}(?=>)", identifier, trailer)
