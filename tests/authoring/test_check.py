from pathlib import Path

import pytest

from tests.questions import question_text

DRAW = '[draw]\nn = "integer(2, 9999)"\n'
PART = '[parts.x]\nask = "?"\nanswer = "n"\n'
SOLUTION = "\n\n## Solution\n\nWorking."
TWINS = "".join(f'mistakes.{name} = {{ answer = "-n", feedback = "No." }}\n' for name in "ab")
FIXED_CHOICE = """[parts.x]\nask = "?"\nkind = "choice"\nshuffle = false
options = [{ text = "<< n >>", correct = true }, { text = "0", correct = false }]"""


@pytest.mark.parametrize(
    ("front", "body", "words"),
    [
        (
            DRAW + PART + "[[examples]]\ngiven = { n = 3 }\nexpect = { x = 4 }",
            "",
            "expected 4, but the formula gives 3",
        ),
        ('invariants = ["x < 9000"]\n' + DRAW + PART, "", "'x < 9000' does not hold in"),
        (DRAW + PART.replace('"n"', '"n / (n % 5)"'), "", "the key is undefined in"),
        (DRAW + PART + "range = [0, 9000]", "", "outside the part's range"),
        ('require = ["n % 50 == 0"]\n' + DRAW + PART, "", "of them the rule 'n % 50 == 0' fails"),
        (DRAW.replace("9999", "9") + PART, "", "only 8 different variants"),
        (DRAW + PART.replace('"n"', '"n / (n + 1)"'), "", "always answering 1 scores"),
        (DRAW + FIXED_CHOICE, "", "always answering A scores on 100%"),
        (DRAW + PART + 'routes = ["2 * n"]', "", "routes[1]: this does not give the key"),
        (DRAW + PART + TWINS, "", "'a' and 'b' give the same answer"),
        (DRAW + PART, r"$\nosuchcommand{x}$", "nosuchcommand"),
        (DRAW + PART, "$x^<< n >>$", "put braces round"),
        (DRAW + PART, "{{ n }}", "not with braces"),
        (DRAW + PART, "<< [1, 2, 3][n % 4] >>", "no position 3"),
        (DRAW + PART + "mark = 2", "", "Did you mean 'marks'?"),
    ],
    ids=lambda text: text[-25:],
)
def test_each_kind_of_fault_is_reported(run, front, body, words):
    Path("q.md").write_text(question_text(front, body + SOLUTION), encoding="utf-8")
    faults = [
        line
        for line in run("check", "q", "--draws", 100, status=1).stdout.splitlines()
        if "Fault: q.md" in line
    ]
    assert any(words in line for line in faults), faults


def test_a_warning_fails_only_a_strict_check(run):
    Path("q.md").write_text(question_text(DRAW + PART, "No solution."), encoding="utf-8")
    assert "0 faults, 1 warning" in run("check", "--bank", ".", "--draws", 20).stdout
    run("check", "q.md", "--draws", 20, "--strict", status=1)


def test_a_new_question_passes_check_and_previews(run):
    run("new", "trip", "--bank", "mine")
    run("check", "trip", "--bank", "mine", "--draws", 50, "--strict")
    run("preview", "mine/trip.md", "--format", "md", "--draws", 2)
    assert (
        Path("preview/solutions/trip.md").read_text(encoding="utf-8").count("Time is distance over speed")
        == 2
    )
    assert "left alone" in run("new", "trip", "--bank", "mine", status=1).stderr


def test_a_part_that_is_sensitive_to_rounding_is_reported_unless_students_are_told(run):
    front = DRAW + '[parts.x]\nask = "?"\nanswer = "1 / ((n + 5000) / 3000000)"\n'
    for more, is_reported in (("", True), ("tolerance = 5", False), ("keep_digits = true", False)):
        Path("q.md").write_text(question_text(front + more, SOLUTION), encoding="utf-8")
        assert ("rounding the working moves" in run("check", "q.md", "--draws", 20).stdout) == is_reported
    run("preview", "q.md", "--format", "md")
    assert any("Rounding early" in x.read_text(encoding="utf-8") for x in Path("preview/sheets").glob("*.md"))


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("Claim {} surely holds", "Claim {} always holds", "shunning words such as 'always'"),
        ("Claim {} holds, for a good reason", "Claim {} fails", "picking the longer options"),
        ("Claim {} holds", "Claim {} fails", None),
    ],
)
def test_wording_that_gives_options_away_is_a_warning(run, right, wrong, words):
    options = ", ".join(
        f'{{ text = "{text.format(n)}", correct = {correct} }}'
        for text, correct in ((right, "true"), (wrong, "false"))
        for n in range(6)
    )
    front = f'[parts.x]\nask = "?"\nkind = "multiple"\nshow = 5\noptions = [{options}]'
    Path("q.md").write_text(question_text(front, SOLUTION), encoding="utf-8")
    output = run("check", "q", "--draws", 60).stdout
    assert words in output if words else "more than guessing" not in output
