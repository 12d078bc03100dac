import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from flask import Flask, Response
from waitress import wasyncore

from quizgen.documents.options import PrintOptions
from quizgen.online.controls import open_exam
from quizgen.store.database import open_store
from quizgen.web import server
from tests.web.hall import ZOE, links, marked, server_process


def send(link, method="GET", body=None, **headers):
    address = urlsplit(link)
    with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
        connection.request(method, address.path, body, {"Content-Type": "application/json", **headers})
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_a_killed_server_loses_nothing_and_a_stopped_one_leaves_one_file(worked_exam):
    with server_process(worked_exam) as (process, desk):
        with open_store(worked_exam) as store:
            open_exam(store)
        link = links(worked_exam)[ZOE]["link"]
        assert send(link + "/answers", "POST", json.dumps({"Q1a": {"text": "27/28", "stamp": 1}}))[0] == 200
        assert send(link, "POST", **{"Content-Length": str(10**9)})[0] == 413  # before any of it is read
        process.kill()
    with server_process(worked_exam, port=urlsplit(link).port) as (_, same_desk):
        assert same_desk == desk
        assert 'value="27/28"' in send(link)[1]
    if sys.platform != "win32":  # where a process cannot be asked to stop, only killed
        assert [path.name for path in worked_exam.glob("exam.db*")] == ["exam.db"]
        assert (worked_exam / "exam.db").read_bytes()[18] == 1  # the header's mark of a rollback journal
    assert marked(worked_exam, ZOE)["Q1a"].verdict == "correct"


def test_behind_a_proxy_links_pages_and_cookies_use_the_public_address(worked_exam):
    public = "https://exams.example.edu/ml"
    with (
        server.listening("127.0.0.1", 0, "https://Exams.example.edu:443/ml/") as place,
        server.exam(place, worked_exam, PrintOptions(), print) as running,
    ):
        client, link = running.app.test_client(), links(worked_exam)[ZOE]["link"]
        assert link.startswith(f"{public}/sheet/")
        entered = client.get(running.desk.removeprefix(public), base_url=public)
        assert entered.location == "/ml/desk/"
        assert "Secure" in entered.headers["Set-Cookie"] and "Path=/ml/desk/" in entered.headers["Set-Cookie"]
        assert 'href="/ml/static/' in client.get("/", base_url=public).text
        # A proxy that does not pass the Host header on.
        origin = {"Origin": "https://exams.example.edu"}
        assert client.post(link.removeprefix(public) + "/answers", json={}, headers=origin).status_code == 200


def test_wrong_starts_are_explained(run, worked_exam, place):
    port = place.listener.getsockname()[1]
    assert "Try another --port" in run("serve", worked_exam, "--port", port, status=1).output
    assert "no exam.db" in run("serve", "nowhere", "--port", 0, status=1).output
    assert "for practice" in run("serve", worked_exam, "--bank", ".", status=2).output
    assert "never been served" in run("export", worked_exam, "--format", "links", status=1).output


@pytest.mark.parametrize(
    "url", ["exams.example.edu", "ftp://x", "https://x:port", "https://x/?a", "https://"]
)
def test_a_public_address_must_be_one(run, url):
    assert "not a web address" in run("serve", "--url", url, "--port", 0, status=1).output


def fetched(app, place, path, **headers):
    """One GET, answered by waitress as quizgen sets it up."""
    running = server.make_server(app, place)
    connection = HTTPConnection(*place.listener.getsockname(), timeout=60)

    def get():
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()

    with closing(connection), ThreadPoolExecutor() as pool:
        reply = pool.submit(get)
        while not reply.done():
            wasyncore.loop(timeout=0.05, use_poll=True, map=running._map, count=1)
    running.task_dispatcher.shutdown()
    for channel in list(running.active_channels.values()):
        channel.handle_close()
    wasyncore.close_all(running._map)
    return reply.result()


def test_a_reply_larger_than_every_buffer_arrives_whole(place):
    """The worker cannot send this alone, and waits for the main loop to help."""
    app, pieces = Flask("large"), [letter * 12_000_000 for letter in "abc"]
    app.get("/")(lambda: Response(pieces))
    assert len(fetched(app, place, "/")[1]) == sum(map(len, pieces))


def test_behind_a_proxy_a_missing_slash_does_not_lead_off_https(worked_exam):
    with (
        server.listening("127.0.0.1", 0, "https://exams.example.edu/ml") as place,
        server.exam(place, worked_exam, PrintOptions(), print) as running,
    ):
        response, _ = fetched(running.app, place, "/ml/desk", Host="exams.example.edu")
    assert response.getheader("Location") == "https://exams.example.edu/ml/desk/"
