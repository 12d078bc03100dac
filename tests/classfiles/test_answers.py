import csv
import io

import openpyxl
import pytest

from quizgen.classfiles.answer_files import answer_form, answers_csv, answers_xlsx
from quizgen.classfiles.roster import read_roster
from quizgen.model.exam import Student
from tests.classfiles.samples import ANN, LABELS, SAM, ZOE, answers, read, save

AWKWARD = [
    (ZOE, Student("-5", "=1+1"), ["Q1a", "Q10a"]),
    (SAM, Student("=x", '@Zoë, "Z"'), ["Q1a", "Q2a"]),
    (ANN, Student("'+007", "<r>&</r>"), ["Q1a", "Q2a"]),
]


@pytest.mark.parametrize("write", [answers_csv, answers_xlsx])
def test_quizgen_reads_its_own_file_back_unchanged(tmp_path, write):
    intake = read(tmp_path, write(AWKWARD), AWKWARD)
    assert answers(intake) == [(code, dict.fromkeys(labels, "")) for code, _, labels in AWKWARD]
    assert intake.problems == intake.notices == ()
    students = read_roster(save(tmp_path, write(AWKWARD))).students
    assert [(s.id, s.name) for s in students] == [(s.id, s.name) for _, s, _ in AWKWARD]


def test_csv_has_no_formula_and_shows_what_a_sheet_lacks():
    header, first, *others = csv.reader(io.StringIO(answers_csv(AWKWARD).decode("utf-8-sig")))
    assert header == ["student", "name", "sheet", "Q1a", "Q2a", "Q10a"]
    assert first == ["'-5", "'=1+1", ZOE, "", "(not on this sheet)", ""]
    assert not any(cell.startswith(tuple("=+-@")) for row in others for cell in row)


def test_every_xlsx_cell_is_formatted_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(answers_xlsx(AWKWARD))).active
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert len(cells) == 24
    assert {cell.number_format for cell in cells} == {"@"}
    assert {cell.data_type for cell in cells if cell.value} == {"s"}
    assert [cell.value for cell in sheet["B"]] == ["name", "=1+1", '@Zoë, "Z"', "<r>&</r>"]


def test_a_filled_in_form_reads_back(tmp_path):
    form = answer_form(SAM, LABELS).replace("Q1b: ", "Q1b: 3/4")
    assert answers(read(tmp_path, form)) == [(SAM, {"Q1a": "", "Q1b": "3/4", "Q2a": ""})]
