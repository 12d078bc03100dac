import sqlite3
from contextlib import closing
from fractions import Fraction
from html import escape
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from sklearn.metrics import mean_absolute_error

import quizgen
from quizgen.bank import data_files
from quizgen.bank.library import load_question
from quizgen.store import exams
from tests.questions import make_question, place, question_text

DECLARED = '{ file = "d.csv", numbers = ["BMI", "guess"], texts = ["note"] }'
ERROR = "mean(abs(row.BMI - row.guess) for row in rows)"
HEADER = "BMI,guess,note\n"
ROWS = HEADER + "".join(f"{20 + n / 8},{18 + n * n % 17},case {n}\n" for n in range(60))


def write(content=ROWS, declared=DECLARED, draw="sample(people, 3)", body="Body.", name="q"):
    Path("bank").mkdir(exist_ok=True)
    Path("bank/d.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    front = f'[data]\npeople = {declared}\n[draw]\nrows = "{draw}"\n[parts.x]\nask = "?"\nanswer = "{ERROR}"'
    Path(f"bank/{name}.md").write_text(question_text(front, body), encoding="utf-8")
    return Path(f"bank/{name}.md")


@pytest.fixture(autouse=True)
def in_empty_folder(run):
    pass


def test_each_draw_is_other_rows_of_the_file_and_the_key_follows_from_them():
    question, seen = load_question(write()), set()
    for seed in range(20):
        variant = place(question, seed).variant
        numbers = tuple(int(row["note"].split()[1]) for row in variant.values["rows"])
        expected = mean_absolute_error([20 + n / 8 for n in numbers], [18 + n * n % 17 for n in numbers])
        assert float(Fraction(variant.keys[0].answer.exact)) == pytest.approx(expected)
        assert len(set(numbers)) == 3
        seen.add(numbers)
    assert len(seen) == 20


@pytest.mark.parametrize(
    "content",
    [
        'BMI,guess,note\n1e-05,-2,"007, a"',
        "\ufeffBMI;guess;note\r\n\r\n.00001;-2.0;007, a\r\n;;\r\n",
        "id\tnote\tguess\tBMI\r\t007, a\t-2\t0.00001\r",
        'bmi, Guess, note\n1E-5, -2, "007,\n a"\n',
    ],
)
def test_numbers_are_exact_and_texts_stay_as_written(content):
    rows = load_question(write(content)).data_rows["people"]
    assert list(rows) == [{"BMI": Fraction(1, 10**5), "guess": -2, "note": "007, a"}]


@pytest.mark.parametrize("column", [(0, 0, 1, 0, 0, 1), (0,) * 6, (1, -1, 1, -1, 1, 1), (1, 2, 3, 6)])
def test_a_last_row_that_is_a_sum_by_chance_is_kept(column):
    rows = load_question(write(HEADER + "".join(f"{x},7,a\n" for x in column))).data_rows["people"]
    assert tuple(row["BMI"] for row in rows) == column


def test_where_keeps_only_matching_rows():
    rows = load_question(write(declared=DECLARED[:-1] + ", where = { guess = 18 } }")).data_rows["people"]
    assert [row["note"] for row in rows] == [f"case {n}" for n in (0, 17, 34, 51)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"content": HEADER + "1,2,a\n\n1,NaN,b\n,2,c"},
            "d.csv: row 4 column 'guess': 'NaN'.*row 5 column 'BMI'",
        ),
        ({"content": HEADER + '"1,234",2,a'}, "row 2 column 'BMI': '1,234' is not a number"),
        ({"content": HEADER + "1.1,2,a\n" * 4 + "4.4,3,Total"}, "row 6 column 'BMI': this is the sum"),
        ({"content": HEADER + "1e9999,2,a"}, "not a number"),
        ({"content": HEADER + "1,2,a,b"}, "row 2: this has 4 cells"),
        ({"content": HEADER + '1,2,"a\n1,2,b\n'}, "row 2: a quote"),
        ({"content": HEADER + "1,2,a\0"}, "control character"),
        ({"content": HEADER + "1,2," + "a" * 1001}, "1,000 characters"),
        ({"content": HEADER.encode() + b"1,2,caf\xe9"}, "line 2: this is not UTF-8"),
        ({"content": "BMI,gues,note\n1,2,a"}, "has no 'guess'. Did you mean 'gues'"),
        ({"content": "BMI,BMI,guess,note\n1,1,2,a"}, "two columns"),
        ({"content": HEADER}, "has no rows"),
        ({"content": ""}, "must name the columns"),
        ({"content": HEADER + "1,2,a\n" * 200_001}, "limit of 200,000 rows"),
        ({"content": b"x" * 20_000_001}, "limit of 20 MB"),
        ({"declared": DECLARED.replace("d.csv", "../d.csv")}, "outside the question's folder"),
        ({"declared": DECLARED.replace("d.csv", "/d.csv")}, "outside the question's folder"),
        ({"declared": DECLARED.replace("d.csv", "e.csv")}, "does not exist"),
        ({"declared": '"d.csv"'}, "data.people: name the file and its columns"),
        ({"declared": '{ file = "d.csv" }'}, "data.people: name the file and its columns"),
        ({"draw": "people[:3]"}, "draw.rows: 'people' is a whole file"),
        ({"body": "<< people >>"}, "'people' is a whole file"),
    ],
)
def test_a_fault_is_named_with_its_place(changes, message):
    with pytest.raises(quizgen.QuizgenError, match=message):
        load_question(write(**changes))


def test_a_link_cannot_lead_out_of_the_folder():
    path = write()
    Path("bank/d.csv").rename("elsewhere.csv")
    try:
        Path("bank/d.csv").symlink_to(Path("elsewhere.csv").resolve())
    except OSError:
        pytest.skip("this system makes no links")
    with pytest.raises(quizgen.QuizgenError, match="outside"):
        load_question(path)


def test_a_value_that_only_mentions_a_file_is_still_a_value():
    question = make_question(
        '[data]\na = "d.csv"\nb = { file = "d.csv" }\n[parts.x]\nask = "?"\nanswer = "1"'
    )
    assert question.data == {"a": "d.csv", "b": {"file": "d.csv"}}


@pytest.mark.parametrize(
    "cell",
    [
        "<< x >> <% if %>",
        "**a** _b_ `c` $5 and 6$",
        "![a](b.png) <b> &amp;",
        "a | b \\| \\",
        "# 1",
        "1. a",
        "- a",
    ],
)
def test_a_cell_is_printed_as_it_stands(cell):
    body = "<< rows[0].note >>\n\n<< table(['Note'], [[rows[0].note]]) >>"
    body += "\n\nIs << join(split(rows[0].note), ' ') >>"
    write(f"{HEADER}1,2,{cell}", draw="sample(people, 1)", body=body)
    html = MarkdownIt().enable("table").render(quizgen.solve("q", banks=["bank"]).markdown)
    for shown in ("<p>{}</p>", '">{}</td>', "<p>Is {}</p>"):
        assert shown.format(escape(cell)) in html


def test_cells_that_look_like_latex_are_issued_as_text_even_as_a_key():
    cell = "C:\\Users $$ a^{b} _{c} *d*"
    path = write(f"{HEADER}1,2,{cell}", draw="sample(people, 1)", body="<< rows[0].note >>")
    term = '[parts.t]\nask = "?"\nkind = "term"\nanswer = "rows[0].note"\n[parts.x]'
    path.write_text(path.read_text("utf-8").replace("[parts.x]", term), encoding="utf-8")
    Path("exam.toml").write_text('title = "T"\nbank = "bank"\n[[questions]]\nid = "q"', encoding="utf-8")
    quizgen.generate("exam.toml", "out", copies=1, formats=["html"])
    (solutions,) = Path("out/solutions").glob("*.html")
    assert solutions.read_text(encoding="utf-8").count(cell) == 2


def test_the_exam_keeps_one_copy_and_marks_without_reading_it(run, monkeypatch):
    write(name="a")
    corrected = write(name="b")
    entries = "".join(f'[[questions]]\nid = "{name}"\n' for name in "ab")
    Path("exam.toml").write_text(f'title = "T"\nbank = "bank"\n{entries}', encoding="utf-8")
    quizgen.generate("exam.toml", "out", copies=3, formats=["md"])
    Path("bank/d.csv").write_text(ROWS.replace("case", "changed"), encoding="utf-8")
    corrected.write_text(corrected.read_text("utf-8").replace("mean(", "sum("), encoding="utf-8")
    run("regrade", "out", "--corrected", corrected, "--apply")
    Path("bank/d.csv").unlink()
    exams._remembered.clear()
    run("add", "out", "--copies", 1)
    stored = Path("out/exam.db").read_bytes()
    assert stored.count(HEADER.encode()) == 1 and b"changed " not in stored
    with closing(sqlite3.connect("out/exam.db")) as connection:
        (code,) = connection.execute("SELECT code FROM sheets ORDER BY position DESC").fetchone()
    exams._remembered.clear()
    monkeypatch.delattr(data_files, "_records")
    Path("answers.csv").write_text(f"sheet,1a,2a\n{code},1234,5678\n", encoding="utf-8")
    run("grade", "out", "answers.csv")
    assert code in Path("out/results/marks.csv").read_text(encoding="utf-8-sig")
