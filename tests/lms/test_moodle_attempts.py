"""The way back. The reports are laid out as Moodle 4.5 writes them, and the people are invented."""

import csv
import json
import re
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

import quizgen
from tests.lms.moodle_rules import read_moodle
from tests.lms.probes import decimal, variants_of

PEOPLE = {
    "ann": ["Lee", "Ann", "ann@example.edu"],
    "bo": ["Müller", "Bo", "bo@example.edu"],
    "cy": ["O'Neil", "Cy", "cy@example.edu"],
}
HEADER = [
    "Last name",
    "First name",
    "Email address",
    "Status",
    "Started",
    "Completed",
    "Duration",
    "Grade/10.00",
]
COLUMNS = ("Question", "Response")
SCORES = ", ".join(["0.5"] * 20)  # a line of a question that could pass for a row


class Quiz:
    """An exam that has been exported to Moodle. Each slot's variants are in the order of the sheets."""

    def __init__(self, data, *questions, copies=None):
        banks = [(data / name).as_posix() for name in ("lms-bank", "document-bank")]
        tables = "".join(f"[[questions]]\nid = '{name}'\n" for name in questions)
        Path("exam.toml").write_text(f"title = 'Quiz'\nbank = {banks}\n{tables}", encoding="utf-8")
        save("roster.csv", [HEADER[:3], *PEOPLE.values()])
        roster = None if copies else "roster.csv"
        quizgen.generate("exam.toml", "exam", roster=roster, copies=copies, seed=3, formats=())
        self.variants = variants_of(Path("exam"))
        exported = read_moodle(quizgen.export("exam", "moodle").paths[0])
        self.slots = [[x.code for x in exported if x.category.endswith(name)] for name in questions]

    def right(self, slot, sheet):
        keys = self.variants[self.slots[slot][sheet]].variant.keys
        return [decimal(key.answer.numbers[0], 3) for key in keys]

    def row(self, who, *replies, at="2:30 PM", status="Finished"):
        """Each reply is the sheet whose variant was drawn, and its boxes. Without any, they are right."""
        time = f"4 March 2020  {at}"
        is_finished = status == "Finished"
        cells = [*PEOPLE[who], status, time, *([time, "5 mins", "5.00"] if is_finished else "---")]
        for slot, (sheet, *boxes) in enumerate(replies):
            typed = enumerate(boxes or self.right(slot, sheet), 1)
            reply = "; ".join(f"part {number}: {box}" for number, box in typed).strip()
            cells += [f"Variant code: {self.slots[slot][sheet]}\n\n{SCORES}\n{SCORES} _____", reply]
        return cells

    def report(self, *rows, name="report.csv", columns=COLUMNS):
        numbers = range(1, 1 + (len(rows[0]) - len(HEADER)) // len(columns))
        return save(name, [[*HEADER, *(f"{x} {number}" for number in numbers for x in columns)], *rows])


def save(name, rows):
    with Path(name).open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return name


def verdicts(graded):
    return {x.student.id[:-12]: " ".join(part.verdict for part in x.parts) for x in graded.students}


def totals(*files):
    graded = quizgen.grade("exam", *files)
    assert not graded.problems
    return {x.student.id[:-12]: x.total for x in graded.students if not x.absent}


def dump():
    with closing(sqlite3.connect("exam/exam.db")) as connection:
        return list(connection.iterdump())


@pytest.fixture
def quiz(run, data):
    """Question 1 is worth 1 + 1 + 2 marks and question 2 is worth 1 + 1."""
    return Quiz(data, "f1-score", "cross-entropy")


def test_each_variant_is_found_by_its_code_and_marked_with_follow_through(quiz):
    tp, fn, fp = (quiz.variants[quiz.slots[0][2]].variant.values[name] for name in ("tp", "fn", "fp"))
    recall = Fraction(tp, tp + fn)
    slip = [
        "0.111",
        f"{tp}/{tp + fn}",
        decimal(2 * Fraction("0.111") * recall / (Fraction("0.111") + recall), 3),
    ]
    swapped = [decimal(recall, 3), "", f"{2 * tp}/{2 * tp + fp + fn}"]
    rows = [quiz.row("bo", (2, *swapped), (0, "", "")), quiz.row("ann", (2, *slip), (1,))]
    graded = quizgen.grade("exam", quiz.report(*rows, [*PEOPLE["cy"], *"-" * 9]))
    assert verdicts(graded) == {
        "ann": "wrong correct follow_through correct correct",
        "bo": "wrong blank correct blank blank",
    }
    assert graded.students[1].parts[0].mistake == "gave_recall"
    assert ([x.student.name for x in graded.absent], graded.problems, graded.notices) == (
        ["Cy O'Neil"],
        (),
        (),
    )


def test_every_kind_of_part_comes_back(run, data):
    quiz = Quiz(data, "every-kind", "logistic-boundary", "tree-terms")
    replies = []
    for slot in range(3):
        boxes = []
        for _, part, key in quiz.variants[quiz.slots[slot][1]].parts():
            if key.options:
                picks = (f"({chr(65 + at)}) {x.text}; so" for at, x in enumerate(key.options) if x.correct)
                boxes.append("; ".join(picks))
            elif part.kind == "list" and part.own.ordered:
                boxes += map(str, key.answer.numbers)
            else:
                boxes += [key.answer.exact, "99"][: 1 + (part.kind == "formula")]
        replies.append((1, *boxes))
    (result,) = quizgen.grade("exam", quiz.report(quiz.row("ann", *replies))).students
    assert {part.verdict for part in result.parts} == {"correct"}


def test_replies_that_cannot_be_trusted_go_to_review(run, data):
    quiz = Quiz(data, "logistic-boundary", "f1-score", "awkward")
    rows = quiz.row(
        "ann",
        (0, "", "1.5", "Something else"),
        (0, "1; part 2: 1", "", ""),
        (0, "", "", "0.333", *[""] * 6),
    )
    assert verdicts(quizgen.grade("exam", quiz.report(rows)))["ann"].split()[:8] == [
        *("review", "review"),  # a value without its formula, and an option without its letter
        *("review", "review", "review"),
        *("blank", "blank", "review"),  # rounded as Moodle asked
    ]


def test_importing_again_changes_nothing_and_the_latest_attempt_counts(quiz):
    early = quiz.row("ann", (0,), (0,), at="11:00 AM")
    late = quiz.row("ann", (1, "", "", ""), (2,), at="1:00 PM")
    graded = quizgen.grade("exam", quiz.report(late, early))
    assert graded.students[0].total == 2
    assert re.match("report.csv: row 2: .* several attempts", str(graded.notices[0]))
    before = dump()
    assert totals("report.csv") == totals(quiz.report(early, name="older.csv")) == {"ann": 2}
    assert dump() == before
    assert totals(quiz.report(early, late, quiz.row("ann", (0,), (0,), at="3:00 PM"))) == {"ann": 6}


def test_an_edited_report_replaces_what_it_said(quiz):
    right, wrong = quiz.row("ann", (1,), (1,)), quiz.row("ann", (1,), (1, "", ""))
    assert [totals(quiz.report(row))["ann"] for row in (right, wrong, right)] == [6, 4, 6]


def test_the_rest_of_the_job_works_afterwards(run, quiz):
    report = quiz.report(quiz.row("ann", (1, "0.1 or 0.2", "", ""), (2,)), quiz.row("bo", (0,), (2,)))
    assert "1 answer" in run("grade", "exam", report).stdout
    assert "0.1 or 0.2" in run("review", "exam", "--json").stdout
    run("export", "exam", "--format", "moodle-grades", status=1)
    run("override", "exam", "ann@example.edu", "Q1a", "0.5", "--reason", "Half right")
    run("regrade", "exam", "--drop", "Q2a", "--apply")
    assert totals(report) == {"ann": Fraction(3, 2), "bo": 5}
    assert "report.csv, row 2 (moodle)" in run("history", "exam", "ann@example.edu").stdout
    run("report", "exam")
    run("export", "exam", "--format", "moodle-grades")
    written = Path("exam/results/moodle-grades.csv").read_text(encoding="utf-8-sig").split()
    assert written[-2:] == ["ann@example.edu,1.5", "bo@example.edu,5"]
    done = quizgen.feedback("exam", formats=["md"], students=["ann@example.edu"])
    (feedback,) = done.folder.glob("*.md")
    assert quiz.right(0, 1)[2] in feedback.read_text(encoding="utf-8")
    run("add", "exam", "late1")
    again = {x.code for x in read_moodle(quizgen.export("exam", "moodle").paths[0])}
    assert again > quiz.variants.keys()


def test_a_corrected_key_reaches_variants_that_are_drawn_later(run, quiz):
    totals(quiz.report(quiz.row("ann", (1,), (1,))))  # which sets the first sheet aside
    (source,) = (Path(quizgen.__file__).parents[1] / "question_bank").glob("*/f1-score.md")
    text = source.read_text(encoding="utf-8")
    changed = re.sub(r'(\[parts\.f1\].*?\nanswer = )"[^"]*"', r'\1"precision * recall"', text, flags=re.S)
    Path("f1-score.md").write_text(
        changed.partition("[[examples]]")[0] + "+++\nText.\n## Solution\nNone.", "utf-8"
    )
    run("regrade", "exam", "--corrected", "f1-score.md", "--apply")
    precision, recall, _ = quiz.right(0, 0)
    product = decimal(Fraction(precision) * Fraction(recall), 3)
    assert totals(quiz.report(quiz.row("bo", (0, "", "", product), (0,)))) == {"ann": 4, "bo": 4}
    run("regrade", "exam", "--undo", "1", "--apply")
    assert totals() == {"ann": 6, "bo": 2}


def test_without_a_roster_moodle_says_who_is_in_the_class(run, data):
    quiz = Quiz(data, "f1-score", copies=2)
    assert totals(quiz.report(quiz.row("ann", (1,)))) == {"ann": 4}
    assert totals(quiz.report(*(quiz.row(who, (1,)) for who in PEOPLE))) == dict.fromkeys(PEOPLE, 4)
    assert not quizgen.grade("exam").absent
    (path,) = quizgen.export("exam", "moodle-grades").paths
    assert "cy@example.edu,4" in path.read_text(encoding="utf-8-sig")
    run("add", "exam", "--copies", "1")


def test_paper_and_moodle_answers_are_never_mixed(run, quiz):
    rows = list(csv.reader(Path("exam/answers.csv").read_text(encoding="utf-8-sig").splitlines()))
    totals(quiz.report(quiz.row("ann", (1,), (1,))))
    rows[2][3:] = [*quiz.right(0, 1), *quiz.right(1, 1)]
    assert totals(save("paper.csv", rows)) == {"ann": 6, "bo": 6}  # Ann's empty row is passed over
    rows[1][3] = "0.5"
    assert "Moodle attempt" in run("grade", "exam", save("paper.csv", rows), status=1).stderr
    by_email = save("other.csv", [["email", "Q1a"], ["ann@example.edu", "0.5"]])
    assert "Moodle attempt" in run("grade", "exam", by_email, status=1).stderr
    refusal = run("grade", "exam", quiz.report(quiz.row("bo", (0, "", "", ""), (0,))), status=1).stderr
    assert "already has answers" in refusal
    assert totals() == {"ann": 6, "bo": 6}


def test_a_replaced_sheet_is_neither_scanned_nor_printed_again(run, quiz):
    run("export", "exam", "--format", "md")
    run("export", "exam", "--format", "answer-sheets", "--student", "ann@example.edu", "-o", "ann.pdf")
    totals(quiz.report(quiz.row("ann", (1,), (1,))))
    assert "Moodle attempt" in run("scan", "exam", "ann.pdf", status=1).stderr
    run("add", "exam", "--roster", "roster.csv")
    assert not list(Path("exam").glob("answers-late*")) and totals() == {"ann": 6}


def test_rows_that_cannot_be_marked_are_named_and_the_rest_are_marked(run, quiz):
    stranger, foreign, uncoded = (quiz.row("bo", (0,), (0,)) for _ in range(3))
    stranger[:3] = ["Ng", "Di", "di@example.edu"]
    foreign[8], uncoded[10] = "Variant code: QG-AAAAAAAAAAAA", "Another question"
    rows = [
        stranger,
        foreign,
        uncoded,
        quiz.row("cy", (0,), (0,), status="In progress"),
        quiz.row("ann", (0,), (0,)),
    ]
    result = run(
        "grade", "exam", quiz.report(*([*row, "Discuss.", "Well"] for row in rows)), "--json", status=1
    )
    assert [(x["student"], x["total"]) for x in json.loads(result.stdout)["students"]] == [
        ("ann@example.edu", 6)
    ]
    for expected in (
        "row 2: 'di@example.edu' is not on the roster",
        "row 3: This exam has no variant QG-AAAAAAAAAAAA",
        "row 4: Question 2 has no variant code",
        "row 5: The attempt of Cy O'Neil was not submitted",
        "not in its marks: question 3",
    ):
        assert expected in " ".join(result.stderr.split())


def test_a_quiz_that_lacks_a_question_is_marked_out_of_the_rest(run, quiz):
    graded = quizgen.grade("exam", quiz.report(quiz.row("ann", (1,))))
    assert graded.students[0].out_of == 4 and "0 of cross-entropy" in graded.notices[0].message
    assert "out of 4" in quizgen.export("exam", "moodle-grades").notices[-1].message
    totals(quiz.report(quiz.row("bo", (1,), (1,))))
    assert "less than the others: ann" in run("export", "exam", "--format", "moodle-grades").stderr
    run("report", "exam")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (("Response", "Right answer"), "lacks the question text.*tick 'question text'"),
        (("Question", "Right answer"), "lacks the responses"),
        (("Frage", "Richtige Antwort"), "all three of the question text"),
    ],
)
def test_a_report_with_the_wrong_columns_says_what_to_tick(quiz, columns, message):
    graded = quizgen.grade("exam", quiz.report(quiz.row("ann", (0,), (0,)), columns=columns))
    assert re.search(message, graded.problems[0].message) and not graded.students


def test_columns_may_have_been_moved(quiz):
    rows = [[*HEADER, "Question 1", "Response 1", "Question 2", "Response 2"], quiz.row("ann", (1,), (2,))]
    assert totals(save("moved.csv", [row[::-1] for row in rows])) == {"ann": 6}


def test_a_report_of_every_try_is_refused(quiz):
    first, last = quiz.row("ann", (0,), (0,)), quiz.row("ann", (0,), (0, "", ""))
    first[3] = last[2] = ""
    assert "'Last try'" in quizgen.grade("exam", quiz.report(first, last)).problems[0].message


def test_a_report_in_another_language(quiz):
    header = [
        "Nachname",
        "Vorname",
        "E-Mail-Adresse",
        "Status",
        "Begonnen",
        "Beendet",
        "Dauer",
        "Bewertung/10,00",
    ]
    rows = [[*header, "Frage 1", "Antwort 1", "Richtige Antwort 1"]]
    for who, grade, boxes in (
        ("ann", "0,00", ["", "", ""]),
        ("ann", "5,00", quiz.right(0, 1)),
        ("bo", "-", []),
    ):
        reply = "; ".join(f"Teil {n}: {x.replace('.', ',')}" for n, x in enumerate(boxes, 1))
        cells = [
            "Beendet",
            "4. März 2020 14:00",
            "4. März 2020 14:30",
            "",
            grade,
            quiz.slots[0][1],
            reply,
            "1",
        ]
        rows.append([*PEOPLE[who], *cells])
    assert totals(save("bericht.csv", rows)) == {"ann": 4}
    (problem,) = quizgen.grade("exam", save("ohne.csv", [[*row[:8], row[9]] for row in rows])).problems
    assert "the question text" in problem.message


def test_variant_codes_never_change(run, data):
    """Questions that are already in Moodle carry them."""
    pinned = "set = { a = 7 }"
    banks = (data / "lms-bank").as_posix()
    Path("exam.toml").write_text(
        f"bank = '{banks}'\n[[questions]]\nid = 'awkward'\n{pinned}", encoding="utf-8"
    )
    quizgen.generate("exam.toml", "exam", copies=1, seed=1, formats=())
    assert list(variants_of(Path("exam"))) == ["QG-72N364IUW6IL"]


@pytest.mark.parametrize("copies", [None, 3])
def test_undoing_a_report_brings_back_the_earlier_attempt_and_then_the_issued_sheet(run, data, copies):
    quiz = Quiz(data, "f1-score", "cross-entropy", copies=copies)
    states = [quizgen.grade("exam"), quizgen.grade("exam", quiz.report(quiz.row("ann", (0,), (1,))))]
    retake = quiz.report(quiz.row("ann", (2,), (0, "", ""), at="3:30 PM"), name="retake.csv")
    (imported,) = quizgen.grade("exam", retake).imports
    assert [(x.before, x.after) for x in imported.fallen] == [(6, 4)]
    for number in (2, 1):
        undone, before = quizgen.undo_import("exam", number), states.pop()
        assert (undone.students, undone.absent) == (before.students, before.absent)
    assert totals(retake) == {"ann": 4}


def test_a_submitted_attempt_is_marked(quiz):
    row = quiz.row("ann", (0,), (0,))
    row[3], row[7] = "Submitted", "-"
    assert totals(quiz.report(row)) == {"ann": 6}


def translated(quiz, *rows):
    header = ["Apelido", "Nome", "Endereço", "Estado", "Iniciada", "Terminada", "Duração", "Nota/10,00"]
    slots = ["Pergunta 1", "Resposta 1", "Resposta correta 1"]
    return save("relatorio.csv", [[*header, *slots], *([*row, "1"] for row in rows)])


def test_namesakes_stay_apart_in_any_language(run, data):
    quiz = Quiz(data, "f1-score", copies=2)
    rows = [quiz.row("ann", (0,)), quiz.row("bo", (1,))]
    rows[1][1] = "Ann"
    graded = quizgen.grade("exam", translated(quiz, *rows))
    assert [(x.student.name, x.student.email) for x in graded.students] == [
        ("Ann Lee", "ann@example.edu"),
        ("Ann Müller", "bo@example.edu"),
    ]


def test_one_unread_time_puts_a_students_attempts_in_the_order_of_rows(quiz):
    early, late = quiz.row("ann", (0, "7", "7", "7")), quiz.row("ann", (1,))
    early[4:6], late[4:6] = ["27 février 2020 14:00"] * 2, ["4 mars 2020 14:00"] * 2
    assert totals(translated(quiz, early, late)) == {"ann": 4}
