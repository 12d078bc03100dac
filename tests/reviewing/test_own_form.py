import shlex
import sys
from pathlib import Path

import pytest


def test_a_text_form_is_explained_part_by_part(pinned):
    code, wrong = pinned.sheets()["s2"]["code"], pinned.letter("s2", "Odds")
    Path("mine.txt").write_text(f"Sheet: {code}\nQ1a: 20/60\nQ1b: 1 \nQ1e: {wrong}\n", encoding="utf-8")
    said = pinned.run("grade", "e", "mine.txt").stdout
    share = said[said.index("Q1a") : said.index("Q1b")]
    for text in ("What share", "'20/60', read as", "wrong, 0/1", "0.25", "Those are the odds, a/b."):
        assert text in share
    assert f"{wrong} is wrong: Odds have no bound." in said and "is right: The part is within" in said
    assert "not negative" not in said
    assert str(Path("e", "solutions", f"{code}.md")) in said


def test_a_class_file_and_an_empty_form_give_no_answer_away(pinned):
    Path("one.csv").write_text("student,Q1a\ns1,0.3\n", encoding="utf-8")
    Path("empty.txt").write_text(f"Sheet: {pinned.sheets()['s2']['code']}\nQ1a:\n", encoding="utf-8")
    assert "0.25" not in pinned.run("grade", "e", "one.csv").stdout
    assert "0.25" not in pinned.run("grade", "e", "empty.txt").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="reads the command as a POSIX shell would")
def test_one_sheet_is_always_explained_and_suggested_commands_can_be_pasted(run):
    folder = "Sam's practice"
    run("generate", "--topic", "f1", "--seed", 1, "--format", "md", "-o", folder)
    Path("a.csv").write_text(
        f"sheet,Q1a\n{next(Path(folder, 'sheets').glob('*.md')).stem},#!\n", encoding="utf-8"
    )
    said = run("grade", folder, "a.csv").stdout
    assert "You typed:  '#!'" in said
    command = next(line for line in said.splitlines() if "quizgen review" in line).partition("quizgen ")[2]
    assert "'#!'" in run(*shlex.split(command)).stdout


def test_a_known_mistake_past_the_range_is_not_taken_for_a_percentage(pinned):
    pinned.answer(s1={"Q1a": "4"}, s2={"Q1a": "25"}, s3={"Q1a": "4 or 5"}, s4={"Q1a": "7"})
    results = [student["Q1a"] for student in pinned.graded().values()]
    assert [result["verdict"] for result in results] == ["wrong", "review", "review", "review"]
    assert results[0]["mistake"] == "upside_down"
