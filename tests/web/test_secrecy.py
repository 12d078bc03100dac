import io
import json
import re

import pytest

import quizgen
from quizgen.documents.options import PrintOptions
from quizgen.web import server
from quizgen.web.security import MAX_REQUEST_BYTES, MAX_UPLOAD_BYTES
from tests.web.hall import SAM, ZOE, Hall, links, marked, words

MARKUP = "\"'><script>document.title='x'</script><img src=x onerror=alert(1)>{{ 7*7 }}"


def every_page(hall, student):
    pages = [hall.look(student, suffix).text for suffix in ("", "/check", "/feedback.pdf")]
    return "".join([*pages, hall.save(student).text, hall.students.get("/").text])


def test_no_key_or_solution_reaches_a_student_before_release(every_kind_exam, place, tmp_path):
    exported = quizgen.export(every_kind_exam, "json", tmp_path / "keys.json", students=[ZOE]).paths[0]
    parts = json.loads(exported.read_text(encoding="utf-8"))["sheets"][0]["questions"][0]["parts"]
    share, squares, fine = (part["value"] for part in parts[:3])
    secrets = [f"{share:.3f}", f"{squares:.0f}", f"{fine:.5f}", "overfitting", "Divide the part"]
    secrets += ["gives it away", "Odds have no bound", "Those are the odds", "Wrong"]
    with server.exam(place, every_kind_exam, PrintOptions(), print) as running:
        hall = Hall(every_kind_exam, running, [])
        seen = every_page(hall, ZOE)
        hall.desk("open")
        # A near miss, for which marking would suggest the key, and a named mistake.
        seen += hall.save(ZOE, Q1a=parts[0]["mistakes"]["odds"]["exact"], Q1e="overfiting", Q1g="A").text
        seen += every_page(hall, ZOE)
        hall.desk("close")
        seen += every_page(hall, ZOE) + hall.hand_in(ZOE).text
        hall.desk("open")
        seen += hall.hand_in(ZOE).text + every_page(hall, ZOE)
        hall.desk("close")
        hall.desk("release")
        released = hall.look(ZOE).text
    seen = re.sub(r"[0-9a-f]{10,}|base64,[^\"]+", "", seen)  # times and links may hold any digits
    assert [secret for secret in secrets if secret in seen] == []
    assert [secret for secret in secrets if secret not in released] == []


def test_right_and_wrong_answers_get_replies_of_the_same_shape(hall):
    def shown(student, text):
        reading = hall.save(student, Q1a=text).json["readings"]
        field = re.search(r'id="Q1a".*?id="Q1b"', hall.look(student).text, re.DOTALL)[0]
        return (json.dumps(reading) + field).replace(text, "X")

    assert shown(ZOE, "0.964") == shown(ZOE, "0.871") == shown(ZOE, "0.123")


def test_an_exam_server_offers_no_practice_and_no_files(hall):
    for path in (
        "/next",
        "/practice/f1-score/1",
        "/download",
        "/exam.db",
        "/links.csv",
        "/static/..%2Fbase.html",
    ):
        assert hall.students.get(path).status_code == 404


def test_a_link_opens_one_sheet_and_a_code_opens_none(hall):
    hall.save(SAM, Q1a="sam's answer")
    hall.save(ZOE, Q1a="zoe")
    assert not re.search(
        f"sam|{hall.code(SAM)}|{hall.path(SAM)}", words(hall.look(ZOE)) + hall.save(ZOE).text
    )
    for guess in (hall.code(SAM), SAM, hall.path(SAM)[7:-1], "' OR 1=1 --", "%25"):
        assert hall.students.get(f"/sheet/{guess}").status_code == 404
        assert hall.students.post(f"/sheet/{guess}/hand-in").status_code == 404
        typed = {"Q1a": {"text": "x", "stamp": 10**12}}
        assert hall.students.post(f"/sheet/{guess}/answers", json=typed).status_code == 404
    assert marked(hall.folder, SAM)["Q1a"].typed == "sam's answer"


def test_links_do_not_follow_from_the_seed(hall, tmp_path, data, place):
    roster = data / "class-files" / "roster.csv"
    twin = quizgen.generate(data / "exam.toml", tmp_path / "twin", roster=roster, seed=1, formats=()).folder
    with server.exam(place, twin, PrintOptions(), print):
        ours, theirs = links(hall.folder)[ZOE], links(twin)[ZOE]
    assert ours["sheet"] == theirs["sheet"] and ours["link"] != theirs["link"]
    assert re.search("/[0-9a-f]{32}$", ours["link"])


def test_every_route_of_the_desk_is_shut_to_a_student(hall):
    secret = hall.path(ZOE).rpartition("/")[2]
    values = {"code": hall.code(ZOE), "label": "Q1a", "secret": secret, "action": "release", "format": "csv"}
    rules = [rule for rule in hall.app.url_map.iter_rules() if rule.rule.startswith("/desk")]
    assert len(rules) > 15
    for rule in rules:
        path = rule.build({name: values.get(name, "1") for name in rule.arguments})[1]
        method = "POST" if "POST" in rule.methods else "GET"
        assert hall.students.open(path, method=method, data={"token": hall.token}).status_code == 403, path


def test_replaced_secrets_stop_working(hall):
    old, other = hall.path(ZOE), hall.app.test_client()
    hall.save(ZOE, Q1a="kept")
    hall.desk(f"sheets/{hall.code(ZOE)}/replace-link")
    assert hall.students.get(old).status_code == 404 and "kept" in hall.look(ZOE).text
    other.get(hall.desk_path)
    hall.desk("replace-secret")
    assert [other.get(path).status_code for path in ("/desk/", hall.desk_path)] == [403, 403]
    assert hall.teacher.get("/desk/").status_code == 200


def test_signing_out_shuts_the_desk(hall):
    hall.desk("leave")
    assert hall.teacher.get("/desk/").status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_cross_site_post_is_refused(hall, headers):
    assert hall.teacher.post("/desk/close", data={"token": hall.token}, headers=headers).status_code == 403
    assert hall.students.post(hall.path(ZOE) + "/hand-in", headers=headers).status_code == 403
    assert hall.save(ZOE).json["state"] == "open"


def test_a_desk_form_needs_its_token(hall):
    assert hall.teacher.post("/desk/close").status_code == 403
    assert hall.teacher.post("/desk/close", data={"token": "é"}).status_code == 403
    assert hall.save(ZOE).json["state"] == "open"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("other.example", 421),
        ("localhost.other.example:80", 421),
        ("[", 421),
        ("[::1]:8000", 200),
        ("127.0.0.1", 200),
    ],
)
def test_a_foreign_host_is_refused(hall, host, status):
    assert hall.app.test_client(use_cookies=False).get("/", headers={"Host": host}).status_code == status


def test_oversized_and_malformed_requests_are_refused(hall):
    path = hall.path(ZOE)
    assert hall.save(ZOE, Q1a="9" * MAX_REQUEST_BYTES).status_code == 413
    assert hall.students.post(path, data={"Q1a": "9" * MAX_REQUEST_BYTES}).status_code == 413
    assert "Shorten" in hall.save(ZOE, Q1a="9" * 1001).json["error"]
    assert hall.save(ZOE, Q9z="1").status_code == hall.save(ZOE, 2**63, Q1a="1").status_code == 400
    for body in (b"[", b"[]", b'{"Q1a": 1}', b'{"\xff": 1}', b"[" * 100_000):
        assert (
            hall.students.post(path + "/answers", data=body, content_type="application/json").status_code
            == 400
        )
    assert hall.students.post(path + "/answers", data="{}", content_type="text/plain").status_code == 415
    large = hall.teacher.post(
        "/desk/upload",
        input_stream=io.BytesIO(bytes(MAX_UPLOAD_BYTES + 1)),
        content_type="multipart/form-data",
    )
    assert large.status_code == 413
    assert not quizgen.grade(hall.folder).students


def test_no_page_can_be_cached_or_pass_its_address_on(hall):
    replies = [
        hall.look(ZOE),
        hall.save(ZOE),
        hall.students.get("/sheet/x"),
        hall.teacher.get(hall.desk_path),
    ]
    replies += [hall.teacher.get(f"/desk/{page}") for page in ("", "links.csv", "marks.csv", "report")]
    for reply in replies:
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["Referrer-Policy"] == "strict-origin"
        assert "default-src 'none'" in (policy := reply.headers["Content-Security-Policy"])
        assert not re.search("script-src[^;]*unsafe", policy)
    assert "HttpOnly" in replies[3].headers["Set-Cookie"]


def test_typed_text_stays_text_on_every_page(hall):
    hall.save(ZOE, Q1a=MARKUP)
    pages = [hall.look(ZOE), hall.look(ZOE, "/check"), hall.teacher.get("/desk/review")]
    pages.append(hall.students.post(hall.path(ZOE), data={"stamp": 0, "was-Q1a": "", "Q1a": MARKUP + "!"}))
    pages.append(hall.desk(f"sheets/{hall.code(ZOE)}/parts/Q1a", marks="0", reason=MARKUP))
    hall.desk("close")
    hall.desk("release")
    for page in (*pages, hall.look(ZOE)):
        assert "&lt;script&gt;" in page.text and "7*7" in page.text
        assert "<script>" not in page.text and "<img src=x" not in page.text
    assert marked(hall.folder, ZOE)["Q1a"].typed == MARKUP
