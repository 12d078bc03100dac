"""Tables, and lists whose items each earn their share."""

from fractions import Fraction

import pytest

from quizgen.support.errors import QuizgenError
from tests.bank.oracle import LIBRARY
from tests.questions import make_question, mark, place, verdicts

HEADINGS = 'kind = "table"\nask = "?"\nrows = ["A", "B"]\ncolumns = ["C", "D"]\n'
TABLE = place(
    make_question(
        f'[parts.z]\n{HEADINGS}answer = "[[5, 7], [11, 15]]"\nmarks = 4\nby_cell = ["sign"]\n'
        'mistakes.transposed = { answer = "[[5, 11], [7, 15]]", feedback = "T." }\n'
        'mistakes.sign = { answer = "[[-5, -7], [-11, -15]]", feedback = "S.", credit = 0.5 }\n'
        'mistakes.last = { answer = "[[undefined, undefined], [undefined, 99]]", feedback = "L." }\n'
    )
)
THREE = place(
    LIBRARY.question("multiclass-fill-matrix"),
    asked=0,
    cases=[
        [a, p]
        for a, row in enumerate([[3, 1, 0], [2, 4, 0], [0, 1, 4]])
        for p, count in enumerate(row)
        for _ in range(count)
    ],
)


@pytest.mark.parametrize(
    "typed",
    [
        "[[5, 7], [11, 15]]",
        "[[5,7],[11,15]]",
        "5 7; 11 15",
        "5,7;11,15",
        "[5 7; 11 15]",
        "5, 7\n11, 15",
        "5\t7\r\n11\t15\r\n",
        "[[ 5  7]\n [11 15]]",
        "(5, 7), (11, 15)",
        "Z = np.array([[5., 7.], [11., 15.]])",
        r"$\begin{bmatrix} 5 & 7 \\ 11 & 15 \end{bmatrix}$",
        "5 | 14/2; 5 + 6 | 15,0",
        "| 5 | 7 |\n| 11 | 15 |",
        "5 7 / 11 15",
        "5, 7, 11, 15",
        "5 | 7 | 11 | 15",
    ],
)
def test_spellings(typed):
    assert verdicts(TABLE, typed) == ["correct"]


@pytest.mark.parametrize(
    "typed", ["5 7 11", "5 7 11; 15", "5 7; 11 15; 1 2", "5 | x; 11 | 15", "5", "5 " * 999]
)
def test_what_does_not_fit_goes_to_review(typed):
    assert verdicts(TABLE, typed) == ["review"]


@pytest.mark.parametrize(
    ("typed", "marks", "mistake"),
    [
        ("_ | _; _ | _", 0, None),
        ("1 2; 3 4", 0, None),
        ("5 7; 11 16", 3, None),
        ("5 | _; 11 | 15", 3, None),
        ("5 11; 7 15", 2, "transposed"),
        ("6 11; 7 15", 1, "transposed"),
        ("5 11; 11 15", 3, None),
        ("5 -7; 11 15", 3.5, "sign"),
        ("5 8; 11 99", 2, "last"),
    ],
)
def test_each_cell_earns_its_share(typed, marks, mistake):
    (result,) = mark(TABLE, typed)
    assert (result.marks, result.mistake) == (marks, mistake)


def test_later_parts_follow_from_the_students_own_cells():
    own = "3 2 0; 2 4 0; 0 1 4"
    assert verdicts(THREE, own, "11/16", "0.6 0.667 0.8", "0.6") == [
        "partial",
        "follow_through",
        "follow_through",
        "correct",
    ]
    recalls = mark(THREE, own, "", "0.6 | 0.5 | 0.8")[2]
    assert (recalls.marks, recalls.note_phrase.fields["verdicts"]) == (2, "follow_through wrong correct")


def test_an_empty_cell_is_not_taken_for_the_key_or_silently_for_nothing():
    assert mark(THREE, "3 1 0; 2 4 0; 0 1 4", "", "0.75 | _ | 0.8")[2].marks == 2
    matrix = mark(THREE, "3 | 1 | _; 2 | 4 | _; _ | 1 | 4")[0]
    assert (matrix.verdict, matrix.suggestions) == ("review", ("3 | 1 | 0; 2 | 4 | 0; 0 | 1 | 4",))


def test_a_made_up_table_with_some_cells_right_earns_no_easy_steps():
    results = mark(THREE, "1 0 0; 0 1 0; 0 0 1", "1", "1 1 1", "1")
    assert [x.marks for x in results[1:]] == [0, 0, 0]


def test_rounded_working_is_allowed_for_in_one_cell():
    front = '[parts.z]\nkind = "table"\nask = "?"\ncolumns = ["a", "b"]\nanswer = "[exp(1 / 3) * 20, 2]"'
    assert mark(place(make_question(front)), "27.92 | 3")[0].marks == Fraction(1, 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (f'{HEADINGS}answer = "[[1, 2, 3], [4, 5, 6]]"', "2 rows of 2 numbers"),
        ('kind = "table"\nask = "?"\nanswer = "[[1]]"', "give headings"),
        (f'{HEADINGS}answer = "[[1, 2], [3, 4]]"\nby_cell = ["x"]', "not a mistake"),
        ('kind = "table"\nask = "?"\nanswer = "[1, 2]"\nrows = ["<< z >>", "b"]', "rows"),
    ],
)
def test_faults_in_the_file(keys, message):
    with pytest.raises(QuizgenError, match=message):
        place(make_question(f"[parts.z]\n{keys}"))


@pytest.mark.parametrize(
    ("ordered", "typed", "share"),
    [
        ("true", "1, 2, 3, 4", 1),
        ("true", "1, 2, 9, 4", 3 / 4),
        ("true", "2, 3, 4", 3 / 4),
        ("true", "4, 3, 2, 1", 0),
        ("false", "4, 3, 9", 1 / 2),
        ("false", "1, 1, 1, 1", 1 / 4),
        ("false", "1, 2, 3, 4, 5, 6, 7, 8", 1 / 2),
    ],
)
def test_a_partial_list(ordered, typed, share):
    front = (
        f'[parts.z]\nkind = "list"\nask = "?"\nanswer = "[1, 2, 3, 4]"\npartial = true\nordered = {ordered}'
    )
    assert mark(place(make_question(front)), typed)[0].marks == share
