import io
import struct
import zlib
from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from quizgen.paper.scan.images import list_pages, load_page
from quizgen.support.errors import QuizgenError

GREYS = (40, 120, 200)


def greys_in(path):
    return [float(np.median(np.asarray(load_page(page).image))) for page in list_pages(path)]


@pytest.mark.parametrize("name", ["pages.pdf", "pages.tiff"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_every_page_of_a_file_is_found_in_order(tmp_path, name, mode):
    first, *others = (Image.new("L", (60, 80), grey).convert(mode) for grey in GREYS)
    first.save(tmp_path / name, save_all=True, append_images=others)
    assert greys_in(tmp_path / name) == pytest.approx(GREYS, abs=2)


def test_the_content_decides_the_format_and_a_preview_frame_is_no_page(tmp_path):
    photo = Image.new("RGB", (60, 80), "grey")
    photo.save(tmp_path / "photo.png", "MPO", save_all=True, append_images=[photo])
    assert greys_in(tmp_path / "photo.png") == [128]


def test_deep_and_transparent_pictures_keep_their_ink(tmp_path):
    Image.fromarray(np.array([[10000, 10000, 60000]], np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (3, 3), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert greys_in(tmp_path / "deep.png") + greys_in(tmp_path / "clear.png") == [42, 255]


@pytest.mark.parametrize("name", ["page.pdf", "page.tiff", "page.png"])
@pytest.mark.parametrize("mode", ["1", "L"])
def test_black_and_white_is_told_from_grey(tmp_path, name, mode):
    Image.linear_gradient("L").convert(mode).save(tmp_path / name)
    assert load_page(list_pages(tmp_path / name)[0]).black_and_white == (mode == "1")


def test_a_pdf_page_is_read_as_a_viewer_shows_it(tmp_path):
    """Here the page is cropped to the dark half of its picture."""
    Image.fromarray(np.array([[40] * 80 + [200] * 120] * 100, np.uint8)).save(tmp_path / "whole.pdf")
    with closing(pypdfium2.PdfDocument(tmp_path / "whole.pdf")) as document:
        document[0].set_cropbox(0, 0, 80, 100)
        document.save(tmp_path / "cropped.pdf")
    assert greys_in(tmp_path / "whole.pdf") + greys_in(tmp_path / "cropped.pdf") == [200, 40]


def test_a_fine_scan_is_reduced(tmp_path):
    Image.new("L", (4960, 7016), 255).save(tmp_path / "fine.jpg")
    assert 1600 <= load_page(list_pages(tmp_path / "fine.jpg")[0]).image.height < 3200


def png_that_claims(side):
    """Its data is that of one pixel, so decoding it would fail with another message."""
    file = io.BytesIO()
    Image.new("L", (1, 1)).save(file, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + file.getvalue()[24:29]
    return file.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + file.getvalue()[33:]


def pdf_that_claims(side):
    file = io.BytesIO()
    Image.new("L", (1000, 1000)).save(file, "PDF")
    return (
        file.getvalue()
        .replace(b"/Width 1000", b"/Width %d" % side)
        .replace(b"/Height 1000", b"/Height %d" % side)
    )


@pytest.mark.parametrize(
    "content",
    [png_that_claims(9_000), png_that_claims(12_000), png_that_claims(90_000), pdf_that_claims(9_999)],
    ids=["past our limit", "past Pillow's warning", "past Pillow's limit", "in a PDF"],
)
def test_an_oversized_picture_is_refused_before_it_is_decoded(tmp_path, content):
    (tmp_path / "huge").write_bytes(content)
    with pytest.raises(QuizgenError, match=r"^huge: .*more than 80 million pixels"):
        greys_in(tmp_path / "huge")


@pytest.mark.parametrize("kind", ["PDF", "TIFF", "JPEG", "PNG"])
def test_a_file_that_was_cut_short_is_named(tmp_path, kind):
    file = io.BytesIO()
    Image.effect_noise((200, 200), 60).save(file, kind)
    (tmp_path / "cut").write_bytes(file.getvalue()[:5000])
    with pytest.raises(QuizgenError, match=r"^cut: .*damaged"):
        greys_in(tmp_path / "cut")


def test_other_files_are_named(tmp_path):
    (tmp_path / "answers.csv").write_text("sheet,Q1a\n", encoding="utf-8")
    with pytest.raises(QuizgenError, match=r"answers\.csv: This is not a PDF"):
        list_pages(tmp_path / "answers.csv")
    with pytest.raises(QuizgenError, match=r"gone\.pdf: Cannot open"):
        list_pages(tmp_path / "gone.pdf")
