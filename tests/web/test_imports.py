import io
import re

import quizgen
from tests.web.hall import SAM, ZOE, marked, words


def preview(hall, *rows):
    content = "\n".join(["student,Q1a,Q1b", *rows]).encode()
    return hall.desk("imports/preview", file=(io.BytesIO(content), "answers.csv"))


def confirm(hall, page, **form):
    return hall.desk("upload", previewed=re.search(r'name="previewed" value="(\w+)"', page.text)[1], **form)


def kept(hall):
    return sorted(path.read_text(encoding="utf-8") for path in hall.folder.glob("uploads/**/*.csv"))


def test_an_upload_is_previewed_stored_listed_and_undone(hall):
    hall.save(ZOE, Q1a="27/28")
    page = preview(hall, f"{ZOE},<b>1,2", "nobody,1,1")
    assert "1 student, 1 new answer, 1 replaced, 1 refused." in words(page)
    assert "Marks that fall" in words(page) and "&lt;b&gt;1" in page.text
    assert (quizgen.imports(hall.folder), kept(hall)) == ([], [])
    assert "Q1a 27/28 <b>1" in words(confirm(hall, page))
    assert "1. answers.csv" in words(hall.teacher.get("/desk/imports"))
    assert "was undone" in words(hall.desk("imports/1/undo"))
    assert marked(hall.folder, ZOE)["Q1a"].verdict == "correct"
    assert "Undone" in words(hall.teacher.get("/desk/imports"))
    assert "undone already" in words(hall.desk("imports/1/undo", 400))
    assert "expired" in words(hall.desk("upload", 400, previewed="0"))


def test_two_tutors_may_each_upload_an_answers_csv(hall):
    confirm(hall, preview(hall, f"{ZOE},1,2", f"{SAM},,"))
    confirm(hall, preview(hall, f"{ZOE},,", f"{SAM},1,2"))
    assert [marked(hall.folder, student)["Q1b"].typed for student in (ZOE, SAM)] == ["2", "2"]
    both = kept(hall)
    hall.desk("upload", file=(io.BytesIO(b"\x00\x01"), "answers.csv"))
    assert kept(hall) == both and len(both) == 2


def test_an_upload_can_be_stored_as_a_correction(hall):
    confirm(hall, preview(hall, f"{ZOE},1,2"))
    page = preview(hall, f"{SAM},1,2")
    assert "Store as a correction of import 1" in words(page)
    confirm(hall, page, corrects="1")
    assert [x.student.id for x in quizgen.grade(hall.folder).students if not x.absent] == [SAM]


def test_autosaves_are_not_rival_submissions(hall):
    for text in ("0", "0.9", "0.96"):
        hall.save(ZOE, Q1a=text)
    page = words(confirm(hall, preview(hall, f"{ZOE},27/28,")))
    assert "submissions" not in page and "Q1a 0.96 27/28" in page


def test_exported_links_replace_earlier_ones(hall):
    links = hall.folder / "links.csv"
    assert quizgen.export(hall.folder, "links", links).paths == (links,)
