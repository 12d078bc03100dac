import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.delimited import read_delimited
from quizgen.classfiles.tables.files import read_tables
from quizgen.classfiles.tables.output import escape, unescape
from quizgen.classfiles.tables.table import Row
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import save

ROWS = [["id", "name", "Q1a"], ["007", "Müller, Zoë", "0,5"], ["008", 'José "Pepe" Núñez', "A;B"]]


def rows_of(text):
    return list(read_delimited(text.encode(), "class.csv").rows())


def written(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_separator_and_line_end(encoding, separator, line_end):
    content = written(ROWS, delimiter=separator, lineterminator=line_end).encode(encoding)
    assert [row.cells for row in read_delimited(content, "class.csv").rows()] == ROWS


def test_noise_in_one_cell_does_not_hide_an_old_encoding():
    noise = ["009", "Ann", "\x1b[32m" + "(^*" * 50]
    table = read_delimited(written([*ROWS, noise]).encode("cp1252"), "class.csv")
    _, first, _, last = table.rows()
    assert (first.cells, last.cells) == (ROWS[1], noise)
    assert table.legacy_encoding


def test_an_old_encoding_may_be_given(tmp_path):
    (table,) = read_tables(save(tmp_path, written(ROWS).encode("cp1252")), "cp1252")
    assert ([row.cells for row in table.rows()], table.legacy_encoding) == (ROWS, "cp1252")


def test_the_header_chooses_the_separator_even_if_commas_are_commoner():
    rows = rows_of("Quiz, week 1, room 2\nstudent;Q1a\n1;0,5, 0,6, 0,7\n2;0,1, 0,2, 0,3\n")
    assert rows[2].cells == ["1", "0,5, 0,6, 0,7"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = rows_of('\nid,Q1a,Q1b\n,,\n1,"two\nlines",x\n2,y,z')
    assert [(row.number, row.cells[0]) for row in rows] == [(2, "id"), (4, "1"), (5, "2")]
    assert rows[1].cells[1] == "two\nlines"


@given(st.lists(st.lists(st.text("ab,;\"' \t=0", min_size=1).map("x{}".format), min_size=3, max_size=3)))
def test_reads_what_the_csv_module_writes(body):
    rows = [ROWS[0], *body]
    assert [row.cells for row in rows_of(written(rows))] == rows


@given(st.text("'=+-@ \tx"))
def test_escaping_can_be_undone(text):
    assert unescape(escape(text)) == text
    assert not escape(text).lstrip().startswith(("=", "+", "-", "@"))


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t"])
@pytest.mark.parametrize("third", ['3,Cy,0.7"', '3,Cy,"', '3,"Cy",0.7'])
def test_rows_between_a_stray_quote_and_the_next_are_reported_and_not_read(separator, third):
    rows = rows_of(f'id,name,Q1a\n1,Ann,"0.5\n2,Bo,0.6\n{third}\n4,Di,0.8\n'.replace(",", separator))
    assert "encloses the next 2 lines" in rows[1].fault
    assert rows[2:] == [Row(5, ["4", "Di", "0.8"])]


@pytest.mark.parametrize(
    ("rest", "message"),
    [("", "does not close"), ("\n", "does not close"), ("\n2\n3,Cy,0.7", "encloses the next 2 lines")],
)
def test_a_quote_that_is_never_closed_is_reported(rest, message):
    _, first, broken = rows_of(f'id,name,Q1a\n0,Al,1\n1,Ann,"0.5{rest}')
    assert (first.cells, broken.number) == (["0", "Al", "1"], 3)
    assert message in broken.fault


@pytest.mark.parametrize(
    "cell",
    [
        "array([[1, 2, 3],\n       [4, 5, 6]])",
        "[[1,2,3],\n[4,5,6],\n[7,8,9]]",
        "First, the classes are uneven, so\naccuracy, alone, misleads.",
        "Errors, first\nTP=3,FP=4,FN=5\nso the model is right in about 1,000 of 1,200 cases,I think",
        "Scores:\n$0.9,\\ 0.8,\\ 0.7$",
    ],
)
def test_a_cell_of_several_lines_may_hold_commas(cell):
    rows = [ROWS[0], ["1", "Ann", cell], ["2", cell, "0.6"]]
    assert [row.cells for row in rows_of(written(rows))] == rows


def test_quotes_that_enclose_nothing_else_are_harmless():
    assert rows_of('id,Q1a,Q1b\n1,5" wide,"0.5" \n')[1].cells == ["1", '5" wide', "0.5 "]


def test_a_row_of_too_many_cells_costs_only_itself():
    _, endless, last = rows_of("id,Q1a\n1" + ",2" * 20_000 + "\n3,4\n")
    assert "past the limit" in endless.fault
    assert last.cells == ["3", "4"]


def test_a_file_of_unclosed_quotes_is_one_fault():
    _, broken = rows_of("id,Q1a\n" + 'x","y\n' * 500)
    assert "encloses the next 499 lines" in broken.fault


@pytest.mark.parametrize(
    ("limit", "content"),
    [("FILE_BYTES", "id\n" + "1" * 200), ("ROWS", "id\n" + "1\n" * 200), ("CELLS", "id,name\n" + "," * 200)],
)
def test_limits(tmp_path, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, limits.Limit(100, "things"))
    with pytest.raises(QuizgenError, match=r"class\.csv: .* limit of 100 things"):
        read_tables(save(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"\r\n \r\n", "empty"), (bytes(range(256)) * 9, "not text"), (b"PK\3\4xx", "damaged")],
    ids=["nothing", "spaces", "binary", "broken zip"],
)
def test_files_without_a_table(tmp_path, content, message):
    with pytest.raises(QuizgenError, match=message):
        read_tables(save(tmp_path, content))


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(QuizgenError, match="cannot be opened"):
            read_tables(path)
