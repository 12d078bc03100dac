"""An exam with written parts, from its file to its feedback. The students are invented."""

import csv
import re
import shutil
from xml.etree import ElementTree

import pypdfium2
import pytest
from click.testing import CliRunner

import quizgen
from quizgen.api.authoring import check
from quizgen.api.review import override, pending_groups, unmarked_answers
from quizgen.bank.exam_file import load_exam
from quizgen.cli import main
from quizgen.documents.options import PrintOptions
from quizgen.kinds import has_written_part
from quizgen.store import drafts
from quizgen.store.database import open_store
from quizgen.store.submissions import submissions_of
from quizgen.support.errors import QuizgenError
from quizgen.web import server
from tests.kinds.test_every_kind import RELEASED, save, words_of
from tests.kinds.test_written import TEXT
from tests.lms.canvas_rules import read_canvas
from tests.paper.simulator.exams import export_pages
from tests.web.hall import Hall, marked, words

EXAM = r"""
title = "Written"
bank = "bank"
[[questions]]
id = "why"
set = { positives = 40, negatives = 960 }
marks = 8
[[questions]]
ask = 'Why hold out "test" data, $\frac{1}{5}$ of it?'
model_answer = '''
Training scores flatter.

+++
Unseen data does not.'''
rubric.noise = { text = "Mentions overfitting.", marks = 1.5 }
"""
SECRETS = ("none of the 40 sick", "Every sick patient", "Training scores flatter", "Mentions overfitting")
HOSTILE = '</textarea><script>alert(1)</script> #panic("x") $\\bad{ ] *b* [a](http://x) {{ 7*7 }}'
PROSE = f"First, it misses them.\n\n# {HOSTILE}\n=1+1, ça va"


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    root = tmp_path_factory.mktemp("written")
    (root / "bank").mkdir()
    (root / "bank" / "why.md").write_text(TEXT, encoding="utf-8")
    (root / "exam.toml").write_text(EXAM, encoding="utf-8")
    people = [("id", "name", "email"), *((x, x.title(), f"{x}@example.edu") for x in ("ann", "bob"))]
    roster = save(root / "roster.csv", people)
    return quizgen.generate(root / "exam.toml", root / "exam", roster=roster, seed=1, formats=()).folder


@pytest.fixture
def folder(issued, tmp_path):
    return shutil.copytree(issued, tmp_path / "exam")


@pytest.fixture
def hall(folder):
    with (
        server.listening("127.0.0.1", 0, None) as place,
        server.exam(place, folder, PrintOptions(), print) as running,
    ):
        hall = Hall(folder, running, [])
        hall.desk("open")
        yield hall


def grade(folder, *rows, header=("student", "Q1a", "Q1b", "Q2a"), name="class.csv"):
    graded = quizgen.grade(folder, save(folder.parent / name, [header, *rows]))
    assert not graded.problems
    return graded


def secrets_in(text):
    return [secret for secret in SECRETS if secret in text]


@pytest.mark.parametrize("format", ["md", "html", "pdf"])
def test_solutions_have_the_model_answer_and_rubric_and_sheets_do_not(folder, format):
    quizgen.export(folder, format, out := folder.parent / "out", students=["ann"])
    sheet, solutions = (words_of(next((out / x).glob(f"*.{format}"))) for x in ("sheets", "solutions"))
    assert "Why hold out" in sheet and not secrets_in(sheet)
    assert secrets_in(solutions) == list(SECRETS)
    assert re.search(r"\+2\W+Every sick patient", solutions)  # the exam doubled this question's marks


@pytest.mark.parametrize(("number", "awaited"), [("0.5", "marking"), ("1 or 2", "review or marking")])
def test_the_report_says_what_answers_wait_for(folder, number, awaited):
    grade(folder, ("ann", number, "It misses them.", "-"))
    reported = quizgen.report(folder)
    assert f"Answers awaiting {awaited}:" in reported.notices[0].message
    page = reported.files[0].read_text(encoding="utf-8")
    assert f"your {awaited}," in page and f"Awaiting {awaited}<" in page


def test_the_suggested_marking_command_works_each_time(folder, run):
    grade(folder, ("ann", "0.5", "It misses them.", "-"))
    for name in ("marking.xlsx", "marking-2.xlsx"):
        assert f"-o {name}" in run("grade", folder).stdout
        assert f"rows to {name}" in run("mark", folder, "-o", name).stdout


def test_a_dry_run_counts_written_answers_and_suggests_no_command(folder, run):
    rows = save(folder.parent / "class.csv", [("student", "Q1b", "Q2a"), ("ann", "It misses them.", "-")])
    said = run("grade", folder, rows, "--dry-run").stdout
    assert "1 written answer would await marking." in said and "quizgen mark" not in said


def test_long_rubric_marks_fit_beside_their_text(tmp_path):
    (exam := tmp_path / "exam.toml").write_text(
        '[[questions]]\nask = "Why?"\nmodel_answer = "So."\n'
        'rubric.a = { text = "Quotes noise.", marks = 13.33 }\nrubric.b = { text = "Names data." }\n',
        encoding="utf-8",
    )
    folder = quizgen.generate(exam, tmp_path / "exam", seed=1, formats=("pdf",)).folder
    for path in (next((folder / "solutions").glob("*.pdf")), quizgen.export(folder, "key").paths[0]):
        with pypdfium2.PdfDocument(path) as pdf:
            text = pdf[0].get_textpage()
            last_digit = text.get_charbox(text.search("13.33").get_next()[0] + 4)
            first_letter = text.get_charbox(text.search("Quotes").get_next()[0])
        assert last_digit[2] < first_letter[0] and last_digit[3] == pytest.approx(first_letter[3], abs=2)


def test_a_question_whose_rubric_cannot_reach_its_marks_is_not_issued(tmp_path, data):
    text = (data / "why-not-accuracy.md").read_text(encoding="utf-8")
    (tmp_path / "short.md").write_text(text.replace("marks = 3", "marks = 20"), encoding="utf-8")
    exam = {"title": "Test", "questions": [{"id": "short"}]}
    with pytest.raises(QuizgenError, match="its items give 3 of the part's 20 marks"):
        quizgen.generate(exam, tmp_path / "exam", banks=[tmp_path], formats=())


def test_a_one_off_whose_rubric_cannot_reach_its_marks_is_refused(tmp_path):
    entry = '[[questions]]\nask = "Why?"\nmodel_answer = "So."\nmarks = 5\nrubric.a.text = "Noise."\n'
    (exam := tmp_path / "exam.toml").write_text(entry + "rubric.a.marks = 3", encoding="utf-8")
    with pytest.raises(QuizgenError, match=r"questions\[1\].marks: the rubric's items add up to less"):
        load_exam(exam)
    for marks in (5, 6, -1):  # exact, capped, and a deduction from full marks
        exam.write_text(entry + f"rubric.a.marks = {marks}", encoding="utf-8")
        load_exam(exam)


def test_no_page_or_question_that_a_student_is_sent_has_them(hall, folder):
    pages = [hall.look("ann"), hall.save("ann", Q1b="Hm."), hall.look("ann", "/check"), hall.hand_in("ann")]
    texts = [x.text for x in (*pages, hall.look("ann"))]
    texts += [words_of(quizgen.export(folder, "answer-sheets").paths[0])]
    package = read_canvas(quizgen.export(folder, "canvas").paths[0])
    texts += [item.html for group in package.groups for item in group.items]
    for essay in essays(folder):
        texts += [essay.findtext(f"{x}/text") for x in ("name", "questiontext", "responsetemplate")]
    assert not secrets_in(" ".join(texts))


@pytest.mark.parametrize("large_print", [False, True])
def test_a_scanned_box_waits_for_a_person_even_if_it_looks_empty(folder, large_print):
    pages = export_pages(folder, folder.parent / "blank.pdf", large_print=large_print)
    boxes = [field.shape for page in pages for field in page.fields if field.label != "Q1a"]
    assert len(boxes) == 4 and all(not x.bubbles and x.width > 180 and x.height > 48 for x in boxes)
    graded = quizgen.scan(folder, pages[0].pdf).graded
    assert [[part.verdict for part in x.parts] for x in graded.students] == [
        ["blank", "review", "review"]
    ] * 2
    assert (pending_groups(folder), unmarked_answers(folder)) == ((), 4)


def essays(folder, **options):
    root = ElementTree.parse(quizgen.export(folder, "moodle", **options).paths[0]).getroot()
    return root.findall("question[@type='essay']")


@pytest.mark.parametrize("numbers_first", [True, False])
def test_a_cell_that_the_teacher_left_empty_waits_and_displaces_nothing(folder, numbers_first):
    files = {"numbers.csv": "student,Q1a\nann,0.96\n", "words.csv": "student,Q1b,Q2a\nann,It misses them.,\n"}
    for name in files if numbers_first else reversed(files):
        (path := folder.parent / name).write_text(files[name], encoding="utf-8")
        (ann,) = quizgen.grade(folder, path).students
        assert (ann.pending, unmarked_answers(folder)) == (2, 2)
    assert [part.typed for part in ann.parts] == ["0.96", "It misses them.", ""]


def test_totals_are_provisional_until_every_answer_is_marked(folder):
    ann, bob = grade(folder, ("ann", "0.96", PROSE, "x" * 12_000), ("bob", "0.5 or 1", "-", "-")).students
    assert [x.typed for x in ann.parts[1:]] == [PROSE, "x" * 12_000]
    assert (ann.total, ann.pending, bob.pending) == (2, 2, 1)
    assert ([x.typed for x in pending_groups(folder)], unmarked_answers(folder)) == (["0.5 or 1"], 2)
    override(folder, "bob", "Q1a", 0, "Two answers.")
    for label in ("Q1b", "Q2a"):
        with pytest.raises(QuizgenError, match="not final"):
            quizgen.export(folder, "moodle-grades")
        assert "provisional" in (folder / "results" / "marks.csv").read_text(encoding="utf-8-sig")
        override(folder, "ann", label, 1, "Marked.")
    assert [(x.total, x.pending) for x in quizgen.grade(folder).students] == [(4, 0), (0, 0)]
    quizgen.export(folder, "moodle-grades")


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_form_export_keeps_paragraphs_whatever_they_hold(folder, delimiter):
    essay = 'Well; "it depends", I think.\nbob,1,2,3\nann;x;y;z\n\nQ1a: 0.5\n' + "More, and more. " * 500
    with (path := folder.parent / "form.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [
                ("Timestamp", "Email address", "Q1a. Accuracy", "Q1b. Why?", "Q2a. Hold out"),
                ("2020-03-04 10:00:00", "ann@example.edu", "0.96", essay, "Ask bob@example.edu"),
                ("2020-03-04 10:05:00", "bob@example.edu", "0.96", "Short.", essay),
            ]
        )
    graded = quizgen.grade(folder, path)
    typed = [[part.typed.strip() for part in x.parts[1:]] for x in graded.students]
    assert (graded.problems, typed) == (
        (),
        [[essay.strip(), "Ask bob@example.edu"], ["Short.", essay.strip()]],
    )


def test_markup_in_an_answer_stays_text(hall, folder):
    long = "\n".join(f"Line {n} of a very long answer, which runs over pages." for n in range(170))
    hall.save("ann", Q1b=PROSE, Q2a=long)
    pages = [hall.look("ann"), hall.look("ann", "/check")]
    hall.desk("close", confirmed="1")
    hall.desk("release", confirmed="1")
    pages += [hall.look("ann"), hall.teacher.get(f"/desk/sheets/{hall.code('ann')}")]
    for page in pages:
        assert HOSTILE in words(page) and "<script>alert" not in page.text
    quizgen.feedback(folder, formats=["md", "html", "pdf"], students=["ann"])
    stem = folder / "results" / "feedback" / hall.code("ann")
    for suffix in (".html", ".pdf"):
        text = words_of(stem.with_suffix(suffix)).replace(" ", "")
        assert HOSTILE.replace("\\", "").replace(" ", "") in text and "Line169" in text
    quizgen.report(folder)
    for path in (stem.with_suffix(".md"), stem.with_suffix(".html"), folder / "results" / "report.html"):
        assert not re.search(r"(?<!\\)<script>alert", path.read_text(encoding="utf-8"))
    assert not re.search(r"(?m)^(> )?# .*textarea|[^\\]\[a\]\(", stem.with_suffix(".md").read_text("utf-8"))


def test_the_browser_takes_ten_thousand_characters_and_refuses_more(hall, folder):
    assert hall.save("ann", Q1b="😀" * 10_000).status_code == 200
    assert "10,000" in hall.save("ann", Q1b="x" * 10_001).json["error"]
    assert "1,000" in hall.save("ann", Q1a="1" * 1_001).json["error"]
    assert marked(folder, "ann")["Q1b"].typed == "😀" * 10_000


def test_line_breaks_survive_a_form_and_a_teachers_file(hall, folder):
    form = {"stamp": "5", "was-Q1b": "", "Q1b": "One.\r\n\r\nTwo."}
    assert hall.students.post(hall.path("ann"), data=form).status_code == 303
    assert marked(folder, "ann")["Q1b"].typed == "One.\n\nTwo."
    grade(folder, ("ann", "", "Three.\r\n  Four.", ""))
    assert ">\nThree.\n  Four.</textarea>" in hall.look("ann").text


def test_typing_keeps_a_few_drafts_and_what_was_deleted(hall, folder, monkeypatch):
    def kept():
        with open_store(folder) as store:
            return [len(x.submission.responses[0].text) for x in submissions_of(store, hall.code("ann"))]

    monkeypatch.setattr(drafts, "SECONDS_BETWEEN_DRAFTS", 10**12)
    text = "".join(f"word{n:05} " for n in range(1_000))
    for length in (*range(250, 10_001, 250), 9_950):
        hall.save("ann", Q1b=text[:length])
    assert kept() == [9_950]
    hall.save("ann", Q1b="y" * 9_950)
    assert kept() == [9_950, 9_950]
    monkeypatch.setattr(drafts, "SECONDS_BETWEEN_DRAFTS", 1e-9)
    monkeypatch.setattr(drafts, "now", lambda: "2999-01-01T00:00:00+00:00")
    hall.save("ann", Q1b="y" * 9_951)
    assert kept() == [9_950, 9_950, 9_951]
    assert marked(folder, "ann")["Q1b"].typed == "y" * 9_951


@pytest.mark.parametrize("templates", [None, RELEASED], ids=["built-in", "released"])
def test_moodle_gets_essays_with_notes_for_the_marker(folder, templates):
    mixed, single = essays(folder, templates=templates)
    assert [x.findtext("defaultgrade") for x in (mixed, single)] == ["8", "1.5"]
    assert mixed.findtext("responsetemplate/text").split() == ["[a]", "[b]"]
    notes = mixed.findtext("graderinfo/text")
    assert "0.96" in notes and SECRETS[0] in notes and (templates or SECRETS[1] in notes)


@pytest.mark.parametrize(
    ("reply", "typed", "verdicts"),
    [
        ("[a] 0.96\n\n[b] See [a].\nIt misses.", ["0.96", "See [a].\nIt misses."], ["correct", "review"]),
        ("[a] 24/25 [b] It misses.", ["24/25", "It misses."], ["correct", "review"]),
        ("[a] \n\n[b]", ["", ""], ["blank", "blank"]),
        ("-", ["", ""], ["blank", "blank"]),
        ("0.96, and it misses.", ["0.96, and it misses."] * 2, ["review", "review"]),
        ("It misses. [a] 0.96 [b]", ["It misses. [a] 0.96 [b]"] * 2, ["review", "review"]),
    ],
)
def test_moodles_essays_come_back(folder, reply, typed, verdicts):
    codes, time = [f"Variant code: {x.findtext('idnumber')}" for x in essays(folder)], "4 March 2020  2:30 PM"
    header = ["Last name", "First name", "Email address", "Status", "Started", "Completed", "Grade/10.00"]
    header += ["Question 1", "Response 1", "Question 2", "Response 2"]
    row = ["Ann", "", "ann@example.edu", "Finished", time, time, "Not yet graded", codes[0], reply, codes[1]]
    (ann,) = grade(folder, [*row, "[a] part 1: as typed"], header=header).students
    assert [x.typed for x in ann.parts] == [*typed, "[a] part 1: as typed"]
    assert [x.verdict for x in ann.parts] == [*verdicts, "review"]


def exam_of(tmp_path, entry):
    (tmp_path / "exam.toml").write_text(f"[[questions]]\n{entry}", encoding="utf-8")
    return load_exam(tmp_path / "exam.toml")


@pytest.mark.parametrize(
    ("entry", "place"),
    [
        ('ask = "Why?"\nlines = 0', "questions[1].lines"),
        ('ask = "Why?"\ncount = 2', "questions[1].count"),
        ('ask = "Why << n >>?"', "questions[1].ask"),
        ('ask = "Why?"\nid = "f1-score"', "questions[1]"),
        ('ask = "Why?"\nid = "a b"', "questions[1].id"),
        ('ask = "Why?"\ntitle = 2027-03-04', "questions[1].title"),
        ('ask = "Why?"\nrubric.a = { marks = 1 }', "questions[1].rubric.a"),
        ('model_answer = "So."', "questions[1]"),
        ('id = "f1-score"\nwritten = true', "questions[1]"),
    ],
)
def test_a_fault_in_a_one_off_is_placed_in_the_exam_file(tmp_path, entry, place):
    with pytest.raises(QuizgenError) as caught:
        exam_of(tmp_path, entry)
    assert caught.value.problem.file.endswith("exam.toml")
    assert caught.value.problem.place.partition(",")[0] == place


@pytest.mark.parametrize(("key", "expected"), [("", False), ("written = true", True)])
def test_a_topic_has_written_questions_only_on_request(tmp_path, key, expected):
    (entry,) = exam_of(tmp_path, f'topic = "roc"\n{key}').entries
    assert set(map(has_written_part, entry.questions)) == {expected}


@pytest.mark.parametrize(
    ("old", "new", "faults", "warnings"),
    [
        ("", "", [], []),
        ("marks = 3", "marks = 4", ["parts.why.rubric"], []),
        ("marks = 3", "marks = 2", [], ["parts.why.rubric"]),
        ("Every sick", "$\\\\nosuch{1}$", ["parts.why.rubric.missed"], []),
        ("Report recall", "$\\\\nosuch{1}$", ["parts.why"], []),
        ("model_answer", "# model_answer", [], ["parts.why"]),
    ],
)
def test_check(tmp_path, old, new, faults, warnings):
    fixed = re.sub(r"(?s)\[draw\].*?(?=\[parts.why)", "", TEXT.replace(old, new))
    (tmp_path / "why.md").write_text(re.sub("<<.*?>>", "9", fixed), encoding="utf-8")
    (checked,) = check(banks=[tmp_path], draws=12)
    assert ([x.place for x in checked.faults], [x.place for x in checked.warnings]) == (faults, warnings)


def test_in_practice_a_student_writes_and_then_marks_it(issued, tmp_path):
    with server.listening("127.0.0.1", 0, None) as place:
        app = server.practice(place, [issued.parent / "bank"], PrintOptions(), tmp_path / "p.db", print)
        client, path = app.test_client(), "/practice/why/1"

        def post(suffix="", **form):
            return words(client.post(path + suffix, data=form, follow_redirects=True))

        page = words(client.get(path))
        sick, healthy = map(int, re.search(r"screens (\d+) sick patients and (\d+)", page).groups())
        assert "Every sick" not in page + post("/ticks", Q1b="missed") + post(Q1a="0", Q1b=PROSE)
        assert "10,000" in post(Q1b="x" * 10_001)
        page = post(Q1a=f"{healthy}/{sick + healthy}", Q1b=PROSE)
        assert HOSTILE in page and f"none of the {sick} sick" in page and "mark it yourself" in page
        assert "3 of 4" in post("/ticks", Q1b=["missed", "better", "better", "unknown"])
        assert "4 of 4" in post("/ticks", Q1b=["missed", "better", "baseline"])
        assert "recent score 75%" in words(client.get("/"))  # (a) was wrong at the first try


def test_a_practice_sheet_says_how_to_mark_it(tmp_path, issued):
    folder = quizgen.generate(issued.parent / "exam.toml", tmp_path / "own", seed=1, formats=()).folder
    (tmp_path / "answers.txt").write_text("Q1a: 0.96\nQ1b: It misses them.\nAll of them.\nQ2a:\n", "utf-8")
    result = CliRunner().invoke(main, ["grade", str(folder), str(tmp_path / "answers.txt")])
    assert "All of them." in result.output
    assert SECRETS[0] in result.output and SECRETS[1] in result.output
    assert "1 written answer for you to mark" in result.output and "to decide" not in result.output
