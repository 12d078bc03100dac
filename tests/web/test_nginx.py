"""An exam through a real nginx with HTTPS, on loopback, with the manual's own configuration and command."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest

from tests.web.hall import ZOE, links, marked, server_process

MANUAL = (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8")
HOST = "exams.example.edu"  # never looked up: every connection is made to 127.0.0.1


def program(name):
    """CI sets QUIZGEN_REQUIRE_NGINX, so that this test cannot be skipped there."""
    if not (path := shutil.which(name) or shutil.which(name, path="/usr/sbin")):
        (pytest.fail if os.environ.get("QUIZGEN_REQUIRE_NGINX") else pytest.skip)(f"needs {name}: install it")
    return path


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextmanager
def nginx(folder, port, behind):
    """Runs the manual's server block, changing only its ports and files, and gives its certificate."""
    command, certificate, key = program("nginx"), folder / "site.crt", folder / "site.key"
    request = f"req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={HOST} -addext subjectAltName=DNS:{HOST}"
    subprocess.run([program("openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    (block,) = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
    for written, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{behind}",
        f"/etc/ssl/{HOST}.crt": f'"{certificate}"',
        f"/etc/ssl/private/{HOST}.key": f'"{key}"',
    }.items():
        assert block.count(written) == 1, written
        block = block.replace(written, here)
    scratch = "".join(f"{x}_temp_path {x};" for x in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {scratch}\n{block} }}",
        encoding="utf-8",
    )
    with subprocess.Popen([command, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            while not (folder / "nginx.pid").exists():  # written once it is listening
                assert process.poll() is None, (folder / "error.log").read_text(encoding="utf-8")
                time.sleep(0.05)
            yield certificate
        finally:
            process.terminate()


class Visitor:
    """Checks the certificate, keeps a cookie, follows redirects and says its origin, as a browser does."""

    def __init__(self, port, certificate):
        self.port, self.origin, self.cookie = port, f"https://{HOST}:{port}", ""
        self.tls = ssl.create_default_context(cafile=certificate)

    def send(self, address, body=None, kind="application/x-www-form-urlencoded", status=200):
        assert address.startswith(("/midterm/", f"{self.origin}/midterm/"))
        headers = {"Cookie": self.cookie.partition(";")[0]}
        if body is not None:
            headers |= {"Origin": self.origin, "Content-Type": kind}
        with closing(HTTPConnection(HOST, self.port)) as connection:
            plain = socket.create_connection(("127.0.0.1", self.port), 60)
            connection.sock = self.tls.wrap_socket(plain, server_hostname=HOST)
            connection.request("GET" if body is None else "POST", urlsplit(address).path, body, headers)
            response = connection.getresponse()
            text = response.read().decode(errors="replace")
        self.cookie = response.getheader("Set-Cookie", self.cookie)
        if location := response.getheader("Location"):
            return self.send(location, status=status)
        assert response.status == status, text
        return text


def test_an_exam_from_start_to_feedback_behind_the_manuals_proxy(worked_exam, tmp_path):
    port, behind = free_ports()
    url = re.search(r"quizgen serve midterm --port 8000 --url (\S+)", MANUAL)[1].replace(
        HOST, f"{HOST}:{port}"
    )
    (folder := tmp_path / "proxy").mkdir()
    with (
        nginx(folder, port, behind) as certificate,
        server_process(worked_exam, "--url", url, port=behind) as (_, desk),
    ):
        teacher, student = Visitor(port, certificate), Visitor(port, certificate)
        token = re.search(r'name="token" value="(\w+)"', teacher.send(desk))[1]
        assert "Secure" in teacher.cookie and "Path=/midterm/desk/" in teacher.cookie
        student.send("/midterm/desk/", status=403)

        def press(action, **form):
            return teacher.send(f"/midterm/desk/{action}", urlencode({"token": token, **form}))

        link = links(worked_exam)[ZOE]["link"]
        assert "has not opened" in student.send(link)
        press("times", zone="UTC", minutes=30)
        assert 'action="/midterm/desk/open"' in press("open", ask=1)
        press("open")
        page = student.send(re.search(r'action="([^"]+)"', student.send(link))[1], "")
        files = re.findall(r'(?:href|src)="([^"]*static[^"]+)"', page)
        assert "precision" in page and len(files) > 3 and all(map(student.send, files))
        typed = json.dumps({"Q1a": {"text": "27/28", "stamp": 1}})
        assert "27/28" in student.send(
            re.search(r'data-address="([^"]+)"', page)[1], typed, "application/json"
        )
        assert "with 1 answer." in student.send(f"{link}/hand-in", "")

        # nginx by itself refuses a body over 1 MB. This one has to reach quizgen, which wants a file in it.
        field = '--cut\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'.format
        body = field("token", "", token) + field("other", '; filename="x"', "x" * 2_000_000) + "--cut--\r\n"
        assert "class file" in teacher.send(
            "/midterm/desk/upload", body, "multipart/form-data; boundary=cut", 400
        )

        press("close")
        press("release")
        assert "Your result: 1 out of" in student.send(link)
        assert student.send(f"{link}/feedback.pdf").startswith("%PDF")
    assert marked(worked_exam, ZOE)["Q1a"].verdict == "correct"
    assert (folder / "access.log").read_bytes() == b""  # it would hold the links
