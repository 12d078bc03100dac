"""Turns a question's pictures into files."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from quizgen.documents.layouts import Layouts
from quizgen.figures.figure import Figure, Image
from quizgen.support.errors import QuizgenError

if TYPE_CHECKING:
    import typst

_PIXELS_PER_INCH = 192  # twice a CSS inch, so that it stays sharp on a dense screen
_TYPST_PAGE = '#set page(width: auto, height: auto, margin: 0pt, fill: white)\n#image("picture")'


def media_type(picture: Figure | Image) -> str:
    return picture.media_type if isinstance(picture, Image) else "image/svg+xml"


def picture_bytes(picture: Figure | Image, layouts: Layouts) -> bytes:
    """Returns an image's own bytes, or a figure drawn as SVG."""
    if isinstance(picture, Image):
        return picture.data
    return layouts.render(picture.template, **picture.layout).encode()


def data_address(content: bytes, media_type: str) -> str:
    """Returns a `data:` URL, which holds the picture itself so that nothing need be fetched."""
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def png_bytes(picture: Figure | Image, layouts: Layouts) -> bytes:
    """Returns a picture as PNG, for systems that will not show SVG. A CSS pixel becomes two pixels."""
    data = picture_bytes(picture, layouts)
    if media_type(picture) == "image/png":
        return data
    import typst

    # An otherwise empty root, so that an SVG cannot pull in a file from the working directory.
    with TemporaryDirectory() as root:
        Path(root, "picture").write_bytes(data)
        Path(root, "page.typ").write_text(_TYPST_PAGE, encoding="utf-8")
        try:
            compiler = typst.Compiler(Path(root, "page.typ"), root=Path(root), font_paths=_fonts())
            png = compiler.compile(format="png", ppi=_PIXELS_PER_INCH)
        except typst.TypstError as error:
            raise QuizgenError(
                f"A picture could not be drawn: {error.message}. Correct it, or save it as a PNG.",
                picture.template if isinstance(picture, Figure) else "",
            ) from error
    assert isinstance(png, bytes)  # one page gives one file
    return png


@cache
def _fonts() -> "typst.Fonts":
    import typst

    # The system's too, for the scripts that the bundled fonts lack. Finding them is slow, so it is done once.
    return typst.Fonts()
