from contextlib import closing
from itertools import combinations

import pypdfium2
import pytest
import zxingcpp

import quizgen
from quizgen.paper.geometry import ANSWERS, Box, Bubble, PageId, Shape, layout_id
from quizgen.paper.layout import lay_out, plan_shapes
from quizgen.store.database import open_store
from quizgen.store.sheets import all_sheets

QUESTION = """+++
title = "Keys"
topic = "paper"
difficulty = 1
[draw]
n = "integer(1, 900)"
{parts}
+++
Take << n >>.

## Solution

As shown.
"""


@pytest.fixture
def issue(tmp_path):
    """Generates an exam whose one question has these answers, each with any further keys of its part."""

    def generate(*answers, **options):
        root = tmp_path / str(len(list(tmp_path.iterdir())))
        (root / "bank").mkdir(parents=True)
        parts = "".join(f'[parts.p{at}]\nask = "Which?"\nanswer = {x}\n' for at, x in enumerate(answers))
        (root / "bank" / "keys.md").write_text(QUESTION.format(parts=parts), encoding="utf-8")
        (root / "exam.toml").write_text('title = "#Test $1"\n[[questions]]\nid = "keys"', encoding="utf-8")
        options = {"seed": "top secret", "formats": (), "banks": [root / "bank"]} | options
        return quizgen.generate(root / "exam.toml", root / "exam", **options).folder

    return generate


def layouts(folder, large_print=False):
    with open_store(folder) as store:
        sheets = list(all_sheets(store))
    return {lay_out(sheet, plan_shapes(sheets, large_print)) for sheet in sheets}


def shapes(folder):
    [layout] = layouts(folder)
    return [field.shape for page in layout for field in page]


def test_a_grid_says_nothing_of_its_key(issue):
    keys = ('"n / 1000"\nrange = [0, 1]', '"-n - 0.25"', '"n - 450"')
    assert shapes(issue(*keys, copies=8)) == [Shape("number", 7)] * 3


@pytest.mark.parametrize(
    ("answer", "columns"),
    [
        ('"999.9994"', 7),
        ('"999.9996"', 9),  # which rounds to 1000.000
        ('"0.000412"', 9),  # three significant figures
        ('"-1/3"\nplaces = 8', 12),
        ('"12345678"\nkind = "count"', 9),
        ('"123456.5"\nkind = "count"\nhalves = true', 9),
        ('"1/64"\ntolerance = 0', 9),
    ],
)
def test_a_long_key_widens_every_grid_alike(issue, answer, columns):
    assert [shape.size for shape in shapes(issue('"0.5"', answer))] == [columns, columns]


def test_undefined_is_offered_in_every_grid_if_it_is_in_one(issue):
    assert [shape.undefined for shape in shapes(issue('"0.5"', '"0/0"\nallow_undefined = true'))] == [
        True
    ] * 2


def test_a_key_that_is_too_long_keeps_an_ordinary_grid_and_the_teacher_is_told(issue):
    folder = issue('"n / 10**20"')
    assert shapes(folder) == [Shape("number", 7)]
    [notice] = quizgen.export(folder, "answer-sheets").notices
    assert notice.place == "keys, part p0"


def test_what_no_grid_can_hold_gets_a_box(issue):
    answers = ('"1/3"\ntolerance = 0', '"[1, n]"\nkind = "list"', '"\'recall\'"\nkind = "term"')
    assert shapes(issue(*answers)) == [Shape("written")] * 3


@pytest.mark.parametrize("large_print", [False, True])
@pytest.mark.parametrize("longest", ['"1"', '"12345.5"', '"12345678.5"'])
def test_fields_keep_their_order_and_their_distance(issue, large_print, longest):
    answers = [longest, '"n"', '"[1, n]"\nkind = "list"', '"n"\nkind = "count"'] * 6
    [layout] = layouts(issue(*answers), large_print)
    assert [field.label for page in layout for field in page] == [
        f"Q1{x}" for x in "abcdefghijklmnopqrstuvwx"
    ]
    for page in layout:
        assert max(field.x + field.shape.width for field in page) < ANSWERS.x + ANSWERS.width + 0.01
        assert max(field.y + field.shape.height for field in page) < ANSWERS.y + ANSWERS.height + 0.01
        for one, later in combinations(page, 2):
            assert later.x > one.x + one.shape.width + 2 or later.y > one.y + one.shape.height + 2


def test_each_page_says_whose_it_is_and_nothing_secret(issue, tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\ns1,*Ada* #emph[$x$]\n", encoding="utf-8")
    folder = issue('"0.8125"', roster=tmp_path / "roster.csv")
    with open_store(folder) as store:
        [sheet] = all_sheets(store)
    with closing(pypdfium2.PdfDocument(quizgen.export(folder, "answer-sheets").paths[0])) as document:
        text = document[0].get_textpage().get_text_range()
        [code] = zxingcpp.read_barcodes(document[0].render(2).to_pil())
    for expected in ("#Test $1", "*Ada* #emph[$x$] · s1", f"{sheet.code}/1", "To correct a mark", "Q1a"):
        assert expected in text
    assert "0.81" not in text
    page = PageId.parse(code.text)
    assert (page.sheet, page.layout, page.page) == (sheet.code, layout_id(*layouts(folder)), 1)
    assert "secret" not in code.text.lower()


def test_a_large_class_is_split_into_files(issue, monkeypatch):
    monkeypatch.setattr("quizgen.paper.printer.SHEETS_IN_A_FILE", 2)
    lengths = {}
    for path in quizgen.export(issue('"n"', copies=3), "answer-sheets").paths:
        with closing(pypdfium2.PdfDocument(path)) as document:
            lengths[path.name] = len(document)
    assert lengths == {"answer-sheets-1.pdf": 2, "answer-sheets-2.pdf": 1}


def test_the_geometry_of_printed_sheets_does_not_move():
    """Sheets in teachers' drawers were printed with these distances."""
    grid, options = Shape("number", 7, undefined=True), Shape("choice", 4)
    assert grid.bubbles[-1] == Bubble(pytest.approx(33.0), pytest.approx(55.4), "9", 7)
    assert grid.free_box == Box(0, pytest.approx(58.2), pytest.approx(35.2), 6.4)
    assert options.bubbles[-1] == Bubble(24.5, 9.8, "D", 3)
    assert str(PageId("0A1B2C3D", "K7M3PXD", "ABC123", 2)) == "QG1:0A1B2C3D:K7M3PXD:ABC123:2"
