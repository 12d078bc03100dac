import json

import quizgen
from quizgen.documents import export as documents
from tests.documents.one_glyph_font import one_glyph_font
from tests.documents.printing import pages

RARE = "\U00030edd"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_any_number_of_processes_gives_the_same_bytes(worked_exam, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_PDFS_WORTH_A_PROCESS", 1)
    for jobs in (1, 2):
        quizgen.export(worked_exam, "pdf", tmp_path / f"jobs-{jobs}", jobs=jobs)
    assert len(contents(tmp_path / "jobs-1")) == 8
    assert contents(tmp_path / "jobs-1") == contents(tmp_path / "jobs-2")


def test_each_sheet_of_the_print_file_starts_on_a_new_leaf(run, tmp_path):
    run("generate", "--questions", 1, "--copies", 3, "--format", "pdf", "-o", "quiz")
    codes = [
        sheet["code"] for sheet in json.loads(run("export", "quiz", "--format", "json").stdout)["sheets"]
    ]
    run("export", "quiz", "--format", "print")
    merged = (tmp_path / "quiz" / "print.pdf").read_bytes()
    sheets = [pages((tmp_path / "quiz" / "sheets" / f"{code}.pdf").read_bytes()) for code in codes]
    assert pages(merged) == [page for (only_page,) in sheets for page in (only_page, "")]
    run("export", "quiz", "--format", "print", "-o", "again.pdf")
    assert (tmp_path / "again.pdf").read_bytes() == merged


def test_the_key_lists_every_sheet_with_its_answers(run, worked_exam, monkeypatch):
    monkeypatch.setattr(documents, "_KEYS_AT_ONCE", 3)
    run("export", worked_exam, "--format", "key")
    text = " ".join(pages((worked_exam / "answer-key.pdf").read_bytes()))
    for sheet in json.loads(run("export", worked_exam, "--format", "json").stdout)["sheets"]:
        assert sheet["code"] in text
        assert sheet["student"] in text
    assert text.count("0.964 (27/28)") == 4


def test_a_folder_of_fonts_cures_a_missing_character(run, tmp_path):
    (tmp_path / "class.csv").write_text(f"id,name\n7,Ana {RARE}\n8,Bo\n", encoding="utf-8")
    warned = run(
        "generate", "--questions", 1, "--roster", "class.csv", "--format", "pdf", "-o", "quiz"
    ).stderr
    assert warned.count("No font has") == 1
    assert "student 7" in warned
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "rare.ttf").write_bytes(one_glyph_font(RARE))
    assert not run("export", "quiz", "--format", "pdf", "--fonts", "fonts").stderr
    assert sum(b"OneGlyph" in pdf for pdf in contents(tmp_path / "quiz" / "sheets").values()) == 1


def test_a_file_exported_to_a_folder_keeps_its_usual_name(worked_exam, tmp_path):
    (out := tmp_path / "out").mkdir()
    for format, name in {"json": "keys.json", "xlsx": "marks.xlsx", "moodle": "moodle.xml"}.items():
        assert quizgen.export(worked_exam, format, out).paths == (out / name,)
        assert (out / name).is_file()


def test_a_repeated_format_option_adds_to_the_list(run, tmp_path):
    run("generate", "--topic", "f1", "-o", tmp_path / "both", "--format", "md", "--format", "html,md")
    assert {path.suffix for path in (tmp_path / "both/sheets").glob("*.*")} == {".md", ".html"}
