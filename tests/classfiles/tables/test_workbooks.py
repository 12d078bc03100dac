"""The files in data/spreadsheets were saved by LibreOffice Calc after it had interpreted these cells:

00123  3/4    3:4   96.4%  =1/0  =27/28      1.125
00124  27/28  TRUE  0.1          1,5 or Zoë  =NA()
"""

import struct
import zipfile

import openpyxl
import pytest

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.files import read_tables
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import save


@pytest.fixture
def altered(data, tmp_path):
    """Copies a real workbook, with some text replaced in one of its parts."""

    def alter(kind, *changes):
        path = tmp_path / f"altered.{kind}"
        with (
            zipfile.ZipFile(data / "spreadsheets" / f"typed.{kind}") as source,
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target,
        ):
            for name in source.namelist():
                content = source.read(name)
                for part, old, new in changes:
                    if name.endswith(part):
                        assert old.encode() in content
                        content = content.replace(old.encode(), new.encode())
                target.writestr(name, content)
        return path

    return alter


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_what_a_spreadsheet_makes_of_typed_answers(data, kind):
    (table,) = read_tables(data / "spreadsheets" / f"typed.{kind}")
    _, header, first, second = table.rows()
    assert (header.number, header.cells[:3]) == (3, ["", "student", "Q1a"])
    _, student, fraction, ratio, percent, failed, quotient, plain = first.cells
    assert (student, percent, quotient, plain) == ("123", "0.964", "0.964285714285714", "1.125")
    assert "typed as 3/4" in fraction.doubt
    assert "typed as 3:4" in ratio.doubt
    assert "#DIV/0!" in failed.doubt
    assert failed == ("#DIV/0!" if kind == "xls" else "=1/0")
    assert second.cells[2:7] == ["27/28", "TRUE", "0.1", "", "1,5 or Zoë"]
    assert "#N/A" in second.cells[7].doubt


def test_numbers_do_not_grow_digits(tmp_path):
    (table,) = read_tables(save(tmp_path, [[96.4 / 100, 0.1 + 0.2, 20260001234, 1e-7]]))
    assert next(table.rows()).cells == ["0.964", "0.3", "20260001234", "1e-07"]


def test_a_formula_without_a_result_is_not_blank(tmp_path):
    (table,) = read_tables(save(tmp_path, [["id", "Q1a"], ["1", "=27/28"], [None, None, "=1/3"]]))
    _, inside, outside = table.rows()
    assert (inside.cells[1], outside.cells[2]) == ("=27/28", "=1/3")
    assert "never calculated" in inside.cells[1].doubt


def test_only_visible_worksheets_that_hold_something(tmp_path):
    book = openpyxl.Workbook()
    for name in ("Monday", "Old", "Tuesday"):
        book.create_sheet(name).append([name])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "class.xlsx")
    tables = read_tables(tmp_path / "class.xlsx")
    assert [table.place(next(table.rows())) for table in tables] == [
        "worksheet 'Monday', row 1",
        "worksheet 'Tuesday', row 1",
    ]


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("xlsx", [("sheet1.xml", 'r="G5"', 'r="XFD1048576"')]),
        ("xlsx", [("sheet1.xml", 'r="G5"', 'r="CA1048576"')]),
        (
            "ods",
            [("content.xml", "<table:table-row ", '<table:table-row table:number-rows-repeated="9999999" ')],
        ),
        ("ods", [("content.xml", "Quiz answers", '<text:s text:c="99999999999"/>')]),
    ],
    ids=["far cell", "less far cell", "repeated rows", "repeated spaces"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(altered, kind, changes):
    with pytest.raises(QuizgenError, match="past the limit"):
        read_tables(altered(kind, *changes))


def test_a_claimed_extent_and_empty_formatted_cells_cost_nothing(altered):
    far = '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    path = altered(
        "xlsx", ("sheet1.xml", 'ref="B2:H5"', 'ref="A1:XFD1048576"'), ("sheet1.xml", "</sheetData>", far)
    )
    assert len(list(read_tables(path)[0].rows())) == 4


def test_a_claimed_number_of_strings_costs_nothing(altered):
    path = altered("xlsx", ("sharedStrings.xml", 'uniqueCount="', 'uniqueCount="9999999999'))
    assert len(list(read_tables(path)[0].rows())) == 4


@pytest.mark.parametrize(
    ("cell", "text", "doubt"),
    [
        ('<c r="F4" t="e"><v>#NAME?</v></c>', "#NAME?", "#NAME?"),
        ("<c t='e' r='F4'>\n <f t='shared' si='0'/>\n <v>#REF!</v>\n</c>", "#REF!", "#REF!"),
        ('<c r="F4" t="e"><f>IF(1&lt;2,"a"/0)</f><v>#VALUE!</v></c>', '=IF(1<2,"a"/0)', "#VALUE!"),
        ('<c r="F4" t="e"><v/></c>', "#ERROR", "#ERROR"),
        ("<c><f>1/3</f></c>", "=1/3", "never calculated"),
        ('<x:c xmlns:x="x" r="F4" t="e"><x:f>1/0</x:f><x:v>#DIV/0!</x:v></x:c>', "=1/0", "#DIV/0!"),
    ],
)
def test_a_failed_formula_is_found_however_it_is_written(altered, cell, text, doubt):
    usual = '<c r="F4" s="0" t="e"><f aca="false">1/0</f><v>#DIV/0!</v></c>'
    *_, failed, after, _ = list(read_tables(altered("xlsx", ("sheet1.xml", usual, cell)))[0].rows())[2].cells
    assert (failed, after) == (text, "0.964285714285714")
    assert doubt in failed.doubt


def test_unpacked_size_is_limited(altered, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(1_000_000, "bytes"))
    with pytest.raises(QuizgenError, match="past the limit"):
        read_tables(altered("xlsx", ("sheet1.xml", "</sheetData>", " " * 1_000_000 + "</sheetData>")))


def test_a_zip_bomb_is_refused_even_below_the_unpacked_limit(altered):
    with pytest.raises(QuizgenError, match="for each byte"):
        read_tables(altered("xlsx", ("sheet1.xml", "</sheetData>", " " * 25_000_000 + "</sheetData>")))


def test_a_shared_string_counts_each_time_it_is_used(altered, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.Limit(1_000_000, "bytes"))
    uses = "<row>" + '<c t="s"><v>0</v></c>' * 20 + "</row></sheetData>"
    long = ("sharedStrings.xml", "Quiz answers", "x" * 100_000)
    assert read_tables(altered("xlsx", long))
    with pytest.raises(QuizgenError, match="past the limit"):
        read_tables(altered("xlsx", long, ("sheet1.xml", "</sheetData>", uses)))


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_truncated_workbook_is_refused(data, tmp_path, kind):
    content = (data / "spreadsheets" / f"typed.{kind}").read_bytes()
    with pytest.raises(QuizgenError, match="damaged"):
        read_tables(save(tmp_path, content[: len(content) // 2]))


def test_an_xls_file_whose_sectors_loop_is_refused(data, tmp_path):
    content = (data / "spreadsheets" / "typed.xls").read_bytes()
    chain, loop = (struct.pack("<4i", 1, 2, 3, last) for last in (4, 0))
    assert content.count(chain) == 1
    with pytest.raises(QuizgenError, match="damaged"):
        read_tables(save(tmp_path, content.replace(chain, loop)))
