"""The marking screen, through its forms. The exam is never opened online."""

import re
from contextlib import ExitStack
from fractions import Fraction

import pytest

import quizgen
from quizgen.documents.options import PrintOptions
from quizgen.reviewing import marking_queue
from quizgen.web import server
from tests.web.hall import ZOE, Hall, words
from tests.web.markers import PART, POINTS, invite, make_class, results, teacher

PINNED = 'id = "why-not-accuracy"\nset = { positives = 50, negatives = 950 }'
THREE = list(POINTS.values())


@pytest.fixture
def sat(tmp_path, data, place):
    with ExitStack() as stack:

        def sat(answers, *entries):
            folder, warnings = make_class(tmp_path, data, answers, *entries), []
            running = stack.enter_context(server.exam(place, folder, PrintOptions(), warnings.append))
            return Hall(folder, running, warnings)

        yield sat


def marks(hall, label="Q1b"):
    return {code: part.marks for code, part in results(hall.folder, label).items()}


def rubric_form(me, rows, **more):
    page = me.client.get(f"{me.address}/rubric")
    version = re.search(r'name="rubric_version" value="(\w+)"', page.text)[1]
    name, text, worth = ([row[at] for row in rows] for at in range(3))
    return me.post("/rubric", rubric_version=version, name=name, text=text, marks=worth, **more)


def test_the_screen_shows_the_sheets_own_numbers_and_no_name_or_mark(sat):
    me = teacher(sat(THREE[:1], PINNED))
    shown = words(me.open())
    assert THREE[0] in shown and "none of the 50 sick" in shown and "950 healthy" in shown
    assert "0.3 Key" in shown and "0.95" in shown
    assert "Name0" not in me.page.text and "s0x" not in me.page.text
    assert "item" not in me.form.fields and me.form.fields["marks"] == [""]
    assert "Invented Name0" in me.open(names=1).text


def test_nothing_is_marked_until_the_marker_says_so(sat):
    hall = sat(THREE)
    me = teacher(hall)
    me.open()
    first = me.sheet
    assert "Not saved" in words(me.save()) and me.sheet == first
    assert "out of 3" in words(me.save("missed", marks="4", comment="Kept."))
    assert me.form.fields["item"] == ["missed"] and me.form.fields["comment"] == "Kept."
    assert set(marks(hall).values()) == {None}
    me.save(item=[], marks="", none="on")
    assert marks(hall)[first] == 0 and me.sheet != first and "Kept." in me.page.text


def test_saves_are_undone_one_by_one(sat):
    hall = sat(THREE[:2])
    me = teacher(hall)
    me.open()
    first = me.sheet
    me.save("missed")
    second = me.sheet
    assert "Every answer is marked" in words(me.save("missed", "better"))
    me.open(sheet=first)
    me.save(marks="2.5")
    assert marks(hall) == {first: 2.5, second: 2}
    for sheet, expected in [(first, (1, 2)), (second, (1, None)), (first, (None, None))]:
        me.post("/undo")
        assert me.sheet == sheet and marks(hall) == dict(zip((first, second), expected, strict=True))
    assert "nothing to undo" in words(me.post("/undo"))


def test_identical_answers_share_a_decision_and_its_undoing(sat):
    hall = sat(["No idea.", "No  idea. ", "No idea.", "No idea!"], PINNED)
    me, other = teacher(hall), invite(hall, "Bo")
    me.open(sheet="s0x")
    other.open()
    assert other.answer == "No idea!"
    me.save("better")
    assert sorted(marks(hall).values(), key=str) == [1, 1, 1, None]
    me.post("/undo")
    assert set(marks(hall).values()) == {None}


def test_identical_answers_with_other_keys_share_only_on_request(sat):
    hall = sat(["It misses all 12."] * 3)
    me = teacher(hall)
    assert "2 identical answers with another key" in words(me.open())
    me.save("missed")
    assert list(marks(hall).values()).count(None) == 2
    me.save(none="on", twins=me.form.boxes["a"])
    assert sorted(marks(hall).values()) == [0, 0, 1]


def test_similar_answers_come_together_and_uneven_copies_are_listed(sat):
    answers = [f"{text} {text} {n}" for n in range(3) for text in THREE]
    me, met = teacher(sat(answers)), []
    me.open()
    while me.sheet:
        met.append(me.answer[:-2])
        me.save(marks="3" if me.answer == answers[0] else "1")
    assert met[0::3] == met[1::3] == met[2::3]
    copies = re.search(r'id="copies".*?</section>', me.page.text, re.DOTALL)[0]
    assert answers[0] in copies and answers[3] in copies and THREE[1] not in copies


def test_two_markers_never_get_the_same_answer_until_a_claim_lapses(sat, monkeypatch):
    hall, now = sat(THREE[:2]), [0]
    monkeypatch.setattr(marking_queue, "clock", lambda: now[0])
    ann, bo, cy = (invite(hall, name) for name in ("Ann", "Bo", "Cy"))
    for each in (ann, bo, cy):
        each.open()
    assert {ann.sheet, bo.sheet} == set(marks(hall)) and cy.sheet is None
    now[0] += marking_queue.CLAIM_SECONDS - 1
    assert ann.client.post(f"{ann.address}/hold", data={"sheet": ann.sheet}).status_code == 204
    now[0] += 2
    cy.open()
    assert cy.sheet == (lapsed := bo.sheet)
    cy.save("missed")
    assert "Cy has marked this answer" in words(bo.save("baseline", "better"))
    assert bo.form.fields["item"] == ["missed"] and marks(hall)[lapsed] == 1
    bo.save("baseline", "better")
    assert "marked again since" in words(cy.post("/undo"))
    assert results(hall.folder)[lapsed].hand_mark.marker == "Bo"
    assert "Bo 2 over 1" in words(hall.teacher.get("/desk/marking"))


def test_a_change_by_a_command_shows_at_once(sat, tmp_path):
    hall = sat([THREE[0], None])
    me = teacher(hall)
    me.open()
    (tmp_path / "late.csv").write_text("student,Q1b\ns0x,Rewritten.\ns1x,Late.\n", encoding="utf-8")
    quizgen.grade(hall.folder, tmp_path / "late.csv")
    assert "Not saved" in words(me.save("missed")) and me.answer == "Rewritten."
    me.save("better")
    assert me.answer == "Late."


def test_earlier_marks_follow_a_rubric_after_a_preview(sat):
    hall = sat(THREE)
    me, bo = teacher(hall), invite(hall, "Bo")
    me.open()
    first = me.sheet
    me.save("missed")
    bo.open()
    rows = [("missed", "Every sick patient is missed.", "2"), ("", "Rambles.", "-0.5"), ("", "", "")]
    preview = words(rubric_form(me, rows))
    assert "1 answer would go from 1 to 2" in preview and marks(hall)[first] == 1
    assert "Make “Every sick patient is missed” worth 2 marks; it was worth 1 mark." in preview
    assert "Add “Rambles”, a deduction of 0.5 marks." in preview and "would get only" not in preview
    preview = words(rubric_form(me, [("missed", "Misses them.", "0.5")]))
    assert "Reword “Every sick patient is missed” as “Misses them”." in preview
    assert "would get only 2.5 out of 3." in preview
    assert "Nothing was changed" in words(rubric_form(me, [("", "<< nope >>", "1")], apply=1))
    rubric_form(me, rows, apply=1)
    assert marks(hall)[first] == 2
    second = bo.sheet
    assert "the rubric has just changed" in words(bo.save("missed")) and "Rambles." in bo.page.text
    bo.save("missed", bo.form.boxes["4"])
    assert marks(hall)[second] == Fraction(3, 2)
    assert "2 marks would change" in words(rubric_form(me, [], undo=1))
    rubric_form(me, [], undo=1, apply=1)
    assert marks(hall)[first] == marks(hall)[second] == 1


def test_any_part_takes_method_marks_and_a_comment(sat):
    hall = sat(THREE[:2])
    me = teacher(hall)
    me.open("why-not-accuracy.accuracy")
    first = me.sheet
    me.save(marks="0.5", comment="Right method.")
    second = me.sheet
    me.save()
    assert me.sheet is None and marks(hall, "Q1a") == {first: 0.5, second: 0}
    parts = results(hall.folder, "Q1a")
    assert parts[first].hand_mark.comment == "Right method." and parts[second].hand_mark is None
    rubric_form(me, [("", "Counts the healthy.", "0.25")], apply=1)
    me.open("why-not-accuracy.accuracy", sheet=second)
    me.save(me.form.boxes["1"])
    assert marks(hall, "Q1a")[second] == 0.25


def test_a_paper_script_is_found_by_its_code_and_reaches_marks_csv(sat):
    hall = sat([THREE[0], None])
    bo, code = invite(hall, "Bo"), hall.code("s1x")
    assert "No sheet" in words(bo.open(sheet="s1x"))
    bo.open(sheet=code.lower())
    bo.save(marks="2.25")
    bo.client.get(bo.home)
    assert marks(hall)[code] == 2.25 and "2.25" in (hall.folder / "results" / "marks.csv").read_text("utf-8")


def test_a_sample_is_marked_twice_blind_by_another_marker(sat):
    hall = sat(THREE)
    me, ann, bo = teacher(hall), invite(hall, "Ann"), invite(hall, "Bo")
    hall.desk(f"marking/{PART}/sample", size=2)
    ann.open()
    while ann.sheet:
        ann.save("missed", comment=f"On {ann.sheet}.")
    bo.open()
    seconds = []
    for items in (["missed"], ["missed", "better", "baseline"]):
        seconds.append(code := bo.sheet)
        assert f"On {code}." not in bo.client.get(f"{bo.address}/answers").text + bo.open(sheet=code).text
        assert "item" not in bo.form.fields and "Ann" not in bo.page.text
        bo.save(*items)
    assert bo.sheet is None and set(marks(hall).values()) == {1}
    assert "1 of 2 agree" in words(me.open())
    twice = re.search(r'id="twice".*?</section>', me.page.text, re.DOTALL)[0]
    assert seconds[1] in twice and seconds[0] not in twice


def test_a_markers_link_reaches_no_names_settings_or_other_pages(sat):
    hall = sat(THREE, 'id = "why-not-accuracy"\n[[questions]]\nid = "f1-score"')
    bo, code = invite(hall, "Bo", entry=0), hall.code("s0x")
    bo.open()
    bo.save("missed")
    secret, reached = bo.home.split("/")[2], set()
    private = re.compile(f"Name[0-9]|s[0-9]x|example.org|/desk/|/sheet/|{hall.token}|[Ff]1.score")
    for rule in hall.app.url_map.iter_rules():
        for part in (PART, "f1-score.f1"):
            values = {"secret": secret, "part": part, "code": code, "action": "release", "format": "csv"}
            path = rule.build({name: values.get(name, "1") for name in rule.arguments})[1]
            method = "POST" if "POST" in rule.methods else "GET"
            fields = {"names": 1, "every": 1, "sheet": code, "token": secret, "marks": "1"}
            page = bo.client.open(path, method=method, query_string=fields, data=fields)
            assert not private.search(page.text), path
            if rule.rule.startswith("/desk"):
                assert page.status_code == 403, path
            elif "secret" in rule.arguments and page.status_code != 404 and method == "GET":
                reached.add(path.removeprefix(bo.home))
            elif "part" in rule.arguments and part != PART:
                assert page.status_code == 404, path
    assert reached == {"", f"/{PART}", f"/{PART}/answers"}
    assert bo.client.post(f"{bo.address}/rubric").status_code == 404


def test_a_withdrawn_link_stops_and_its_marks_stand(sat):
    hall = sat(THREE[:2])
    me, bo = teacher(hall), invite(hall, "Bo")
    assert "has a link already" in words(hall.desk("marking/markers/add", 400, name=" bo"))
    bo.open()
    bo.save("missed")
    held = bo.sheet
    hall.desk("marking/markers/withdraw", name="Bo")
    assert bo.save("missed").status_code == bo.client.get(bo.home).status_code == 404
    me.open()
    assert me.sheet == held and set(marks(hall).values()) == {1, None}


def test_markup_stays_text(sat):
    markup = '</textarea><img src=x> "**b**" $x$ {{ 7*7 }}'
    hall = sat([markup, markup + "!", "Another."])
    me, bo = teacher(hall), invite(hall, markup)
    pages = [bo.open(sheet=hall.code("s0x")), bo.save("missed", comment=markup)]
    pages += [me.open(sheet="s1x"), me.save("missed", "better"), me.open(sheet="s0x")]
    assert me.answer == me.form.fields["comment"] == markup
    pages += [rubric_form(me, [("missed", "<img src=x>", "2")], **more) for more in ({}, {"apply": 1})]
    pages += [me.client.get(path) for path in (me.home, f"{me.address}/answers", f"{me.address}/rubric")]
    for page in pages:
        assert page.status_code == 200 and "&lt;img src=x&gt;" in page.text and "<img src=x" not in page.text


def test_every_kind_of_part_can_be_given_a_mark(every_kind_exam, place):
    with server.exam(place, every_kind_exam, PrintOptions(), print) as running:
        me = teacher(Hall(every_kind_exam, running, []))
        for part in re.findall(r'href="/desk/marking/([^/"]+)"', me.client.get(me.home).text):
            me.open(part, sheet=ZOE)
            assert me.save(marks="50%").status_code == 200
    (zoe,) = quizgen.grade(every_kind_exam).students
    assert zoe.total == zoe.out_of / 2
