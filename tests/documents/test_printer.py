import base64
import re
import zlib
from dataclasses import replace
from fractions import Fraction
from html import unescape

import pypdfium2
import pytest
from markdown_it import MarkdownIt

from quizgen.documents.hints import part_hint, tolerance_sentence
from quizgen.documents.layouts import Layouts
from quizgen.documents.printer import Printer
from quizgen.documents.wording import load_wording
from quizgen.generation.render import write_question, write_solution
from quizgen.marking.amendments import Amendment, amended
from quizgen.marking.mark import mark_sheet
from quizgen.model.question import Tolerance
from quizgen.model.results import Item
from quizgen.model.submission import Override, Response
from quizgen.support.errors import QuizgenError
from tests.documents.printing import exam_of, pages, sheet_of

FORMATS = ("pdf", "md", "html")
AWKWARD = [
    '#panic("x") $a$ *b* _c_ @d <e> `f` // g \\ ] "',
    "<script>alert(1)</script> &amp; [a](http://b) | ~~c~~",
    "../../etc/passwd {{ 7*7 }} {page} %s",
]


def visible(content, form):
    """The words that a reader sees, with single spaces."""
    if form == "pdf":
        return " ".join(pages(content))
    html = content.decode()
    if form == "md":
        html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(html)
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", html)).split())


def everything(content, form):
    """All that is in the file: text, alt text, metadata and markup, but not the coordinates of drawings."""
    if form != "pdf":
        pictures = re.findall(rb'base64,([^"]*)', content)
        return b"".join([re.sub(rb'base64,[^"]*', b"", content), *map(base64.b64decode, pictures)]).decode()
    objects = re.sub(rb"(?s)stream\r?\n(x.*?)endstream", lambda found: _metadata(found[1]), content)
    plain = re.findall(rb"\(((?:\\.|[^\\)])*)\)", objects) + re.findall(rb"(?s)<x:xmpmeta.*xmpmeta>", objects)
    coded = re.findall(rb"<FEFF([0-9A-F]*)>", objects)
    strings = [text.decode("latin-1") for text in plain]
    return " ".join(
        [*pages(content), *strings, *(bytes.fromhex(x.decode()).decode("utf-16-be") for x in coded)]
    )


def _metadata(stream):
    data = zlib.decompressobj().decompress(stream)
    return data if b"xmpmeta" in data else b""


@pytest.fixture(scope="module")
def printed():
    exam = exam_of("every-kind", "short", paper={"formula_sheet": True})
    sheet = sheet_of(exam)
    return sheet, Printer(exam).files(sheet, FORMATS).files


@pytest.mark.parametrize("form", FORMATS)
def test_a_sheet_has_all_that_an_exam_paper_needs(printed, form):
    sheet, files = printed
    text = visible(files[f"sheets/{sheet.code}.{form}"], form)
    for words in (
        *("Midterm", "Learning 101", "4 March", "Time allowed: 50 minutes", "Total: 8.5 marks"),
        *("Ada Example", "s42", sheet.code, "No phones.", "3 decimal places", "To 5 decimal places"),
        *("Q1g", "1.5 marks", "Choose all that apply", "Formula sheet"),
    ):
        assert words in text


@pytest.mark.parametrize("form", FORMATS)
def test_the_solutions_hold_every_key_and_the_sheet_holds_none(printed, form):
    sheet, files = printed
    share, squares, fine = write_solution(sheet.questions[0]).keys[:3]
    secrets = [share.plain, squares.plain, fine.plain, "overfitting", "Those are the odds"]
    secrets += ["Odds have no bound", "Divide the part", "The curve that gives it away"]
    paper, solutions = (everything(files[f"{x}/{sheet.code}.{form}"], form) for x in ("sheets", "solutions"))
    assert [secret for secret in secrets if secret not in solutions] == []
    assert [secret for secret in secrets if secret in paper] == []


def test_markdown_has_its_own_pictures_beside_it_and_no_others(printed):
    sheet, files = printed
    for folder, count in (("sheets", 4), ("solutions", 5)):
        linked = re.findall(r"\]\((figures/.*?)\)", files[f"{folder}/{sheet.code}.md"].decode())
        assert {f"{folder}/{name}" for name in linked} == {x for x in files if x.startswith(f"{folder}/fig")}
        assert len(linked) == count


def test_html_is_one_file(printed):
    sheet, files = printed
    html = files[f"solutions/{sheet.code}.html"].decode()
    assert {address[:5] for address in re.findall(r'(?:src|href)="(.*?)"', html)} == {"data:"}
    assert not re.search(r"<script|url\(|@import", html)
    assert "<mfrac" in html


def test_a_pdf_is_tagged_with_alt_text_and_always_the_same(printed):
    sheet, files = printed
    pdf = files[f"sheets/{sheet.code}.pdf"]
    assert b"/StructTreeRoot" in pdf
    assert all(x in everything(pdf, "pdf") for x in ("pdfuaid", "A curve that bends once", "a^2 + b^2"))
    again = Printer(exam_of("every-kind", "short", paper={"formula_sheet": True})).paper(sheet, ["pdf"])
    assert list(again.files.values()) == [pdf]


@pytest.mark.parametrize(
    ("paper", "size"),
    [({}, (595, 842)), ({"size": "letter"}, (612, 792)), ({"large_print": True}, (595, 842))],
    ids=["a4", "letter", "large print"],
)
def test_pages_are_numbered_and_nothing_is_torn_or_runs_off(paper, size):
    exam = exam_of("every-kind", *["short"] * 5, "tall", paper=paper)
    sheet = sheet_of(exam, "Wolfeschlegelsteinhausenbergerdorff " * 3)
    files = Printer(exam).files(sheet, ["pdf"]).files
    texts = pages(files[f"sheets/{sheet.code}.pdf"])
    for number, text in enumerate(texts, 1):
        assert f"Sheet code {sheet.code} Page {number} of {len(texts)}" in text
        counts = {text.count(words) for words in ("A short one", "Opening words", "Tuesday", "Double the")}
        assert len(counts) == 1
    for pdf in files.values():
        assert len(re.findall(r"row \d+", " ".join(pages(pdf)))) == 70
        with pypdfium2.PdfDocument(pdf) as document:
            for page in document:
                assert tuple(map(round, page.get_size())) == size
                left, bottom, right, top = zip(
                    *(x.get_bounds() for x in page.get_objects(max_depth=1)), strict=True
                )
                assert min(*left, *bottom, size[0] - max(right), size[1] - max(top)) > 25


@pytest.mark.parametrize("awkward", AWKWARD)
def test_names_titles_and_answers_stay_text(awkward):
    exam = exam_of("short", paper={"title": f"T {awkward}", "course": f"C {awkward}"})
    sheet = sheet_of(exam, f"N {awkward}")
    printer = Printer(exam)
    result = mark_sheet(sheet, {"Q1a": Response("Q1a", f"A {awkward}")})
    files = printer.files(sheet, FORMATS).files | printer.feedback(sheet, result, FORMATS, False).files
    for form in FORMATS:
        for folder, starts in (("sheets", "TCN"), ("solutions", "TCN"), ("results/feedback", "TCNA")):
            text = visible(files[f"{folder}/{sheet.code}.{form}"], form).replace(" ", "")
            assert all(start + awkward.replace(" ", "") in text for start in starts)


def test_a_name_that_no_font_has_is_reported_with_its_cure():
    exam = exam_of("short")
    printer = Printer(exam)
    (notice,) = printer.files(sheet_of(exam, "Ana \U00030edd"), ["pdf"]).notices
    assert all(words in str(notice) for words in ("Ana", "student s42", "U+30EDD", "Install a font"))
    greek = printer.paper(sheet_of(exam, "Ζωή Иванова Nguyễn"), ["pdf"])
    assert not greek.notices
    assert "Ζωή Иванова Nguyễn" in pages(*greek.files.values())[0]


@pytest.mark.parametrize("form", FORMATS)
def test_feedback_says_what_was_typed_and_what_went_wrong(form):
    exam = exam_of("every-kind")
    sheet = sheet_of(exam)
    odds = sheet.questions[0].variant.keys[0].mistakes["odds"].exact
    typed = {"Q1a": odds, "Q1b": "12 or 13", "Q1c": "5*3"}
    override = Override(sheet.code, "Q1c", "a private reason", "5*3", Fraction(1))
    result = mark_sheet(sheet, {x: Response(x, text) for x, text in typed.items()}, {"Q1c": override})
    files = Printer(exam).feedback(sheet, result, [form], practice=False).files
    text = visible(files[f"results/feedback/{sheet.code}.{form}"], form)
    for words in ("1 out of 7.5", "provisional", f"You wrote: {odds}", "Those are the odds", "Not answered"):
        assert words in text
    assert re.search(r"You wrote: 5\*3.{1,3}Read as: [^A-Z]*15", text)
    assert "Divide the part" in text
    assert "Your teacher decided" in text
    assert "private reason" not in text


def test_feedback_on_a_dropped_part_says_that_it_is_not_counted():
    exam = exam_of("short")
    sheet = sheet_of(exam)
    result = mark_sheet(sheet, {"Q1a": Response("Q1a", "12 or 13")})
    dropped = replace(
        result, parts=(replace(result.parts[0], marks=Fraction(0), out_of=Fraction(0)),), pending=0
    )
    (text,) = Printer(exam).feedback(sheet, dropped, ["html"], False).files.values()
    assert b"Not counted" in text
    assert b"To be checked" not in text


def test_own_wording_and_templates_take_the_place_of_the_built_in():
    own = {
        "wording.toml": '[paper]\nlanguage = "de"\nquestion = "Aufgabe {number}"\npage = "S. {page}/{pages}"',
        "markdown/sheet.md": "Nur {{ paper.code }}",
        "typst/solutions.typ": '#import "crest.typ": crest\n#crest',
        "typst/crest.typ": "#let crest = [Wappen]",
    }
    exam = exam_of("short", templates=own)
    sheet = sheet_of(exam)
    files = Printer(exam).files(sheet, FORMATS).files
    assert files[f"sheets/{sheet.code}.md"].decode() == f"Nur {sheet.code}"
    (page,) = pages(files[f"sheets/{sheet.code}.pdf"])
    assert all(words in page for words in ("Aufgabe 1", "S. 1/1", "Sheet code"))
    assert pages(files[f"solutions/{sheet.code}.pdf"]) == ["Wappen"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("wording.toml", '[paper]\nqestion = "x"', "paper.qestion: There is no such key. Did you mean"),
        ("wording.toml", '[paper]\nquestion = "{number.real}"', "can only be {number}"),
        ("wording.toml", '[paper]\nname = "{"', "remove the braces"),
        ("wording.toml", "[paper", "not valid TOML"),
        ("typst/pieces.typ", "\n{% if %}", "typst/pieces.typ: line 2"),
        ("typst/sheet.typ", "{{ 1 / 0 }}", "typst/sheet.typ: division by zero"),
        ("typst/sheet.typ", "{{ questions[0].parts[0].answer }}", "has no attribute 'answer'"),
        ("typst/sheet.typ", "\n\n#nonsense()", "main.typ:3"),
        ("typst/sheet.typ", '#read("../../pyproject.toml")', "Typst could not"),
    ],
)
def test_a_faulty_template_is_named(name, text, message):
    exam = exam_of("short", templates={name: text})
    with pytest.raises(QuizgenError, match=re.escape(message)):
        Printer(exam).files(sheet_of(exam), ["pdf"])


@pytest.mark.parametrize(
    ("tolerance", "words"),
    [
        (Tolerance(2), "to 2 decimal places.* smaller than 0,01, give 2 significant figures.* Use a comma"),
        (Tolerance(3), "round only at the end"),
        (Tolerance(absolute=Fraction(0)), "^Give numbers exactly, [^.]*. Use a comma"),
        (Tolerance(0), "nearest whole number.* smaller than 1, give 2 significant"),
        (Tolerance(figures=4), "to 4 significant figures"),
        (Tolerance(absolute=Fraction(1, 2000), relative=Fraction(1, 100)), "within 0,0005 or 1% of"),
    ],
)
def test_the_instructions_state_the_rule_in_force(tolerance, words):
    assert re.search(words, tolerance_sentence(tolerance, load_wording(Layouts()), ","))


def test_the_instructions_give_way_to_the_parts():
    wording, usual, other = load_wording(Layouts()), Tolerance(), Tolerance(figures=2)
    alike, mixed, unused = (
        tolerance_sentence(usual, wording, ",", parts) for parts in ([usual], [usual, other], [other])
    )
    assert "3 decimal places" in alike
    assert "its own rounding" not in alike
    assert re.search("3 decimal places.* its own rounding", mixed)
    assert (
        unused
        == "Keep spare digits in your working, and round only at the end. Use a comma as the decimal mark."
    )


def test_a_part_states_its_rule_only_if_the_instructions_do_not():
    share = write_question(sheet_of(exam_of("every-kind")).questions[0]).parts[0]
    wording = load_wording(Layouts())
    assert part_hint(share, Tolerance(), wording) == ""
    assert part_hint(share, None, wording).startswith("To 3 decimal places.")


def test_maths_that_cannot_be_printed_is_refused_with_its_place():
    exam = exam_of("short", paper={"instructions": r"Use $\nonsense$."})
    with pytest.raises(QuizgenError, match=r'^instructions: .*unknown command "\\nonsense"'):
        Printer(exam).files(sheet_of(exam), ["md"])


def test_feedback_gives_a_marking_note_in_the_teachers_wording():
    exam = exam_of("short", templates={"wording.toml": '[note]\ncredited = "Volle Punkte."'})
    item = Item(0, exam.entries[0].questions[0].id, exam.entries[0].questions[0].parts[0].name)
    exam = amended(exam, [Amendment("credit", (item,))])
    sheet = sheet_of(exam)
    result = mark_sheet(sheet, {"Q1a": Response("Q1a", "12")})
    (text,) = Printer(exam).feedback(sheet, result, ["html"], False).files.values()
    assert b"Volle Punkte." in text
    assert result.parts[0].note == "Everyone has full marks for this part."
