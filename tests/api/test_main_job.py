"""Generate, export and grade, through the command line."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import quizgen
from quizgen.api import generate as generating
from tests.questions import question_text

DATA = Path(__file__).parents[1] / "data"
WORKED_EXAMPLES = json.loads((DATA / "worked-examples.json").read_text(encoding="utf-8"))


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("case", WORKED_EXAMPLES, ids=lambda case: case["question"])
def test_published_worked_examples(run, case):
    settings = [word for name, value in case["set"].items() for word in ("--set", f"{name}={value}")]
    solved = json.loads(run("solve", case["question"], *settings, "--json").stdout)
    assert {name: solved["parts"][name]["value"] for name in case["expect"]} == pytest.approx(
        case["expect"], abs=1e-11
    )
    assert solved["values"].items() >= case["set"].items()


def test_every_typed_answer_gets_a_fair_verdict(run):
    cases = list(map(json.loads, (DATA / "typed-answers.jsonl").read_text(encoding="utf-8").splitlines()))
    made = quizgen.generate(DATA / "exam.toml", "exam", copies=len(cases), formats=())
    rows = [(code, case["part"], case["typed"]) for code, case in zip(made.sheets, cases, strict=True)]
    write_csv("long.csv", [("sheet", "part", "answer"), *rows])
    students = json.loads(run("grade", "exam", "long.csv", "--json").stdout)["students"]
    for case, student in zip(cases, students, strict=True):
        (part,) = (part for part in student["parts"] if part["label"] == case["part"])
        assert (part["typed"], part["verdict"] in case["verdicts"]) == (case["typed"], True), part


def test_a_class_of_thirty_fills_in_answers_csv_and_is_graded(run):
    write_csv("class.csv", [("id", "name"), *((f"{n:04}", f"Invented {n}") for n in range(30))])
    options = ("--questions", 8, "--roster", "class.csv", "--seed", 1, "--format", "md", "--jobs", 1)
    run("generate", *options, "-o", "exam")
    sheets = json.loads(run("export", "exam", "--format", "json").stdout)["sheets"]
    assert len({json.dumps(question["values"]) for sheet in sheets for question in sheet["questions"]}) == 240
    rows = read_csv("exam/answers.csv")
    for number, (row, sheet) in enumerate(zip(rows[:-1], sheets, strict=False)):
        for part in (part for question in sheet["questions"] for part in question["parts"]):
            row[part["label"]] = part["exact"] if number % 2 else f"{part['value']:.3f}"
    rows[0]["Q2c"] = f"{sheets[0]['questions'][1]['parts'][2]['mistakes']['plain_mean']['value']:.3f}"
    write_csv("exam/answers.csv", [rows[0].keys(), *(row.values() for row in rows)])
    graded = json.loads(run("grade", "exam", "exam/answers.csv", "--json").stdout)
    assert [student["total"] for student in graded["students"]] == [26, *[28] * 28, None]
    assert [part["mistake"] for part in graded["students"][0]["parts"] if part["mistake"]] == ["plain_mean"]
    assert [each["student"] for each in graded["absent"]] == ["0029"]
    assert [row["student"] for row in read_csv("exam/results/marks.csv")] == [row["student"] for row in rows]


def test_generate_needs_no_arguments_and_never_reuses_a_folder_or_a_seed(run):
    run("generate")
    run("generate", "--format", "md")
    assert sorted(path.suffix for path in Path("practice/sheets").glob("*.*")) == [".md", ".pdf"]
    first, second = (run("export", name, "--format", "json").stdout for name in ("practice", "practice-2"))
    assert [each["id"] for each in json.loads(first)["sheets"][0]["questions"]] == [
        *("confusion-metrics", "f1-score", "roc-auc", "softmax-probabilities")
    ]
    assert first != second


def test_the_same_seed_gives_the_same_files_in_another_process(tmp_path):
    for name in "12":
        command = [
            sys.executable,
            "-m",
            "quizgen",
            "generate",
            "--copies",
            "2",
            "--seed",
            "7",
            "-o",
            tmp_path / name,
        ]
        subprocess.run(command, check=True, capture_output=True, env={**os.environ, "PYTHONHASHSEED": name})
    for part in ("sheets", "solutions"):
        assert files_in(tmp_path / "1" / part) == files_in(tmp_path / "2" / part) != {}


def test_an_exam_outlives_its_bank(run):
    Path("bank").mkdir()
    front = '[draw]\nn = "integer(2, 99)"\n[parts.a]\nask = "?"\nanswer = "n"\n'
    front += '[parts.b]\nask = "?"\nanswer = "2 * a"'
    Path("bank/mine.md").write_text(question_text(front, "It is << n >>."), encoding="utf-8")
    Path("exam.toml").write_text('bank = "bank"\n[[questions]]\nid = "mine"', encoding="utf-8")
    (code,) = quizgen.generate("exam.toml", formats=["md"]).sheets
    issued = files_in("exam/sheets")
    Path("bank/mine.md").unlink()
    Path(f"exam/sheets/{code}.md").unlink()
    write_csv("answers.csv", [("sheet", "Q1a", "Q1b"), (code, "500", "1000")])
    assert [part.verdict for part in quizgen.grade("exam", "answers.csv").students[0].parts] == [
        "wrong",
        "follow_through",
    ]
    run("export", "exam", "--format", "md")
    assert files_in("exam/sheets") == issued


def test_an_issued_exam_is_never_overwritten(run, worked_exam):
    before = files_in(worked_exam)
    assert "never overwritten" in run("generate", "-o", worked_exam, status=1).stderr
    assert (
        "must not replace"
        in run("export", worked_exam, "--format", "json", "-o", worked_exam / "exam.db", status=1).stderr
    )
    assert files_in(worked_exam) == before


@pytest.mark.parametrize("out", ["exam", "."])
def test_an_interrupted_run_leaves_nothing_and_the_next_one_works(run, monkeypatch, out):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(generating, "write_documents", interrupt)
        run("generate", "-o", out, status=1)
    assert list(Path().iterdir()) == []
    run("generate", "--format", "md", "-o", out)
    assert {path.name for path in Path(out).iterdir()} >= {"exam.db", "sheets", "solutions", "answers.csv"}


def test_a_trial_tolerance_is_not_kept(run, worked_exam):
    write_csv("answers.csv", [("student", "Q1a"), ("00123", "0.97")])
    tried = quizgen.grade(worked_exam, "answers.csv", tolerance=0.01)
    assert [graded.students[0].parts[0].verdict for graded in (tried, quizgen.grade(worked_exam))] == [
        "correct",
        "wrong",
    ]


def test_init_writes_a_working_exam_and_keeps_what_is_there(run):
    run("init", "course")
    run("generate", "course/exam.toml", "--roster", "course/roster.csv", "--format", "md")
    assert len(read_csv("exam/answers.csv")) == len(read_csv("course/roster.csv"))
    assert "already exists" in run("init", "course", status=1).stderr


def test_the_demo_says_that_it_is_simulated_and_where_to_look(run):
    output = run("demo").stdout
    assert "simulated" in output
    places = [Path(line.split()[0]) for line in output.splitlines() if line.startswith("quizgen-demo")]
    assert len(places) >= 4
    assert all(place.is_file() for place in places)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("generate missing.toml", 1, "missing.toml: cannot be read"),
        ("generate --topic rock", 1, "Did you mean 'roc'?"),
        ("generate --format docx", 2, "'docx' is not one of"),
        ("generate --copies 2 --roster a.csv", 2, "not both"),
        ("grade nowhere", 1, "no exam.db here"),
        ("grade nowhere --tolerance -1", 2, "--tolerance"),
        ("export nowhere --format pfd", 2, "Did you mean 'pdf'?"),
        ("solve f1-scor", 1, "Did you mean 'f1-score'?"),
        ("solve f1-score --set tp=[1", 2, "NAME=VALUE"),
        ("solve f1-score --set tq=1", 1, "draws no 'tq'"),
    ],
)
def test_a_users_error_gets_a_message_and_its_exit_status(run, arguments, status, words):
    result = run(*arguments.split(), status=status)
    assert (words in result.stderr, result.stdout) == (True, ""), result.output
