import io

import PIL.Image
import pytest

from quizgen.documents.layouts import Layouts
from quizgen.documents.pictures import media_type, picture_bytes, png_bytes
from quizgen.figures import FIGURES
from quizgen.figures.figure import Image
from quizgen.support.errors import QuizgenError
from quizgen.support.resources import TEMPLATES

FIGURE = FIGURES["softmax_bars"]((0.9, 0.1))


def red_image(kind):
    file = io.BytesIO()
    PIL.Image.new("RGB", (30, 20), "red").save(file, kind)
    return Image(file.getvalue(), f"image/{kind}")


def opened(png):
    return PIL.Image.open(io.BytesIO(png), formats=["png"]).convert("RGB")


def test_an_authors_image_is_kept_as_it_is():
    image = red_image("png")
    assert picture_bytes(image, Layouts()) == png_bytes(image, Layouts()) == image.data
    assert (media_type(image), media_type(FIGURE)) == ("image/png", "image/svg+xml")


def test_a_figure_becomes_a_png_at_twice_its_size_on_screen():
    _, _, width, height = FIGURE.layout["view"]
    size = opened(png_bytes(FIGURE, Layouts())).size
    assert size == pytest.approx((width * 8 / 3, height * 8 / 3), abs=1)


@pytest.mark.parametrize("kind", ["jpeg", "gif", "webp"])
def test_other_images_become_png(kind):
    picture = opened(png_bytes(red_image(kind), Layouts()))
    assert picture.width / picture.height == pytest.approx(1.5, abs=0.03)
    assert picture.getpixel((10, 10)) == pytest.approx((255, 0, 0), abs=5)


def test_a_teachers_template_restyles_a_figure():
    own = (TEMPLATES / FIGURE.template).read_text(encoding="utf-8").replace("#9db3d6", "#00ff00")
    colours = opened(png_bytes(FIGURE, Layouts({FIGURE.template: own}))).getcolors(10**6)
    assert (0, 255, 0) in [colour for _, colour in colours]


def test_a_broken_template_is_named():
    with pytest.raises(QuizgenError, match=r"figures/plot\.svg: A picture could not be drawn"):
        png_bytes(FIGURE, Layouts({FIGURE.template: "<svg"}))


def test_an_svg_cannot_show_a_file_from_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "private.png").write_bytes(red_image("png").data)
    monkeypatch.chdir(tmp_path)
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="private.png"/></svg>'
    with pytest.raises(QuizgenError, match="could not be drawn"):
        png_bytes(Image(svg, "image/svg+xml"), Layouts())
