"""What must hold of every figure, in each of the programs that will show it."""

import io
import json
import subprocess
import sys
from itertools import combinations
from string import ascii_letters, digits
from xml.etree import ElementTree

import numpy as np
import pytest
import typst
from PIL import Image, ImageFilter

from quizgen.documents.pictures import png_bytes
from quizgen.figures import FIGURES
from quizgen.figures.drawing import text_width
from tests.figures import gallery
from tests.figures.svg_reading import LAYOUTS, NAMESPACE, svg

every_figure = pytest.mark.parametrize("name", gallery.GALLERY)

# A text's box includes the blank above and below its letters, so a sixth is taken off each of those sides.
INK_BOXES = """() => [document.querySelector('svg'), ...document.querySelectorAll('text')].map(element => {
    const box = element.getBoundingClientRect(), turned = element.hasAttribute('transform');
    const dx = turned ? box.width / 6 : 0, dy = element.tagName == 'text' && !turned ? box.height / 6 : 0;
    return [box.left + dx, box.top + dy, box.right - dx, box.bottom - dy, element.textContent];
})"""


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(viewport={"width": 600, "height": 780}, device_scale_factor=2) as context:
        yield context.new_page()


def test_the_gallery_shows_every_figure(monkeypatch):
    drawn = set()
    monkeypatch.setattr(gallery, "draw", lambda name, *_, **__: drawn.add(name))
    for make in gallery.GALLERY.values():
        make()
    assert drawn == set(FIGURES)
    assert all(figure.__doc__ for figure in FIGURES.values())


@every_figure
def test_the_svg_is_plain_and_fits_the_page(name):
    figure = gallery.GALLERY[name]()
    root = ElementTree.fromstring(svg(figure))
    left, top, width, height = root.get("viewBox").split()
    assert (root.get("width"), root.get("height")) == (f"{width}pt", f"{height}pt")
    assert int(width) <= 430
    assert root[0].attrib == {"x": left, "y": top, "width": width, "height": height, "fill": "#fff"}
    assert {element.tag.removeprefix(NAMESPACE) for element in root.iter()} <= {
        "svg",
        "rect",
        "g",
        "path",
        "text",
    }
    assert not {key for element in root.iter() for key in element.attrib} & {"style", "class", "id", "href"}
    assert "<!--" not in svg(figure)
    assert json.dumps(figure.layout) == json.dumps(gallery.GALLERY[name]().layout)


@every_figure
def test_in_a_browser_no_words_collide_or_are_cut_off(name, page):
    page.set_content(svg(gallery.GALLERY[name]()))
    whole, *texts = page.evaluate(INK_BOXES)
    assert texts
    for left, top, right, bottom, text in texts:
        assert whole[0] <= left < right <= whole[2] and whole[1] <= top < bottom <= whole[3], text
    for a, b in combinations(texts, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (a, b)


@pytest.mark.parametrize("name", ["roc-two", "line", "matrix", "venn", "tree"])
def test_typst_and_chromium_put_ink_in_the_same_places(name, page):
    figure = gallery.GALLERY[name]()
    page.set_content(f'<body style="margin: 0">{svg(figure)}')
    printed = Image.open(io.BytesIO(png_bytes(figure, LAYOUTS))).convert("L")
    shown = Image.open(io.BytesIO(page.screenshot())).convert("L").crop((0, 0, *printed.size))
    for one, other in ((printed, shown), (shown, printed)):
        # The two have different fonts, so letters may be a point or two apart.
        ink, near_ink = np.array(one) < 100, np.array(other.filter(ImageFilter.MinFilter(11))) < 200
        assert (ink & near_ink).sum() > 0.97 * ink.sum() > 0


def test_text_is_no_wider_in_typst_than_estimated():
    texts = [*ascii_letters, *digits, "Humidity ≤ 70%?", "x₁ ≥ −2.5", "Größe (m²)", "Точность", "θ = λ/2"]
    source = b"""#context [#metadata(json(bytes(sys.inputs.texts)).map(
        sample => measure(text(font: "Libertinus Serif", size: 100pt, sample)).width.pt())) <widths>]"""
    compiler = typst.Compiler(source, sys_inputs={"texts": json.dumps(texts)}, ignore_system_fonts=True)
    for text, width in zip(texts, json.loads(compiler.query("<widths>", "value", one=True)), strict=True):
        assert 0.65 < width / text_width(text, 100) < 1.06, text


def test_drawing_loads_no_heavy_library():
    script = (
        "import sys, quizgen.figures, quizgen.documents.pictures;"
        "sys.exit(bool({'sympy', 'numpy', 'typst', 'PIL'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
