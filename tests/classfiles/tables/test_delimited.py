import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizgen.classfiles.tables import limits
from quizgen.classfiles.tables.delimited import read_delimited
from quizgen.classfiles.tables.files import read_tables
from quizgen.classfiles.tables.writing import escape, unescape
from quizgen.support.errors import QuizgenError
from tests.classfiles.samples import save

ROWS = [["id", "name", "Q1a"], ["007", "Müller, Zoë", "0,5"], ["008", 'José "Pepe" Núñez', "A;B"]]


def rows_of(text):
    return list(read_delimited(text.encode(), "class.csv").rows())


def written(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_separator_and_line_end(encoding, separator, line_end):
    content = written(ROWS, delimiter=separator, lineterminator=line_end).encode(encoding)
    assert [row.cells for row in read_delimited(content, "class.csv").rows()] == ROWS


def test_noise_in_one_cell_does_not_hide_an_old_encoding():
    rows = [*ROWS, ["009", "Ann", "\x1b[32m" + "(^*" * 50]]
    assert [row.cells for row in read_delimited(written(rows).encode("cp1252"), "class.csv").rows()] == rows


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


def test_an_unclosed_quote_costs_only_its_own_row():
    rows = rows_of('id,name,Q1a\n1,Ann,"0.5\n2,"Lee, Bo",0.6\n3,Cy,0.7\n')
    assert [row.number for row in rows if row.fault] == [2]
    assert [row.cells for row in rows[2:]] == [["2", "Lee, Bo", "0.6"], ["3", "Cy", "0.7"]]


def test_rows_between_two_stray_quotes_are_reported_and_not_read():
    rows = rows_of('id,name,Q1a\n1,Ann,"0.5\n2,Bo,0.6\n3,Cy,0.7"\n4,Di,0.8\n')
    assert "encloses the next 2 line" in rows[1].fault
    assert rows[2:] == [(5, ["4", "Di", "0.8"], "")]


def test_quotes_that_enclose_nothing_else_are_harmless():
    assert rows_of('id,Q1a,Q1b\n1,5" wide,"0.5" \n')[1].cells == ["1", '5" wide', "0.5 "]


def test_a_row_of_too_many_cells_costs_only_itself():
    _, endless, last = rows_of("id,Q1a\n1" + ",2" * 20_000 + "\n3,4\n")
    assert "past the limit" in endless.fault
    assert last.cells == ["3", "4"]


def test_a_file_of_unclosed_quotes_is_refused():
    with pytest.raises(QuizgenError, match="Many rows above"):
        rows_of("id,Q1a\n" + 'x","y\n' * 500)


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
