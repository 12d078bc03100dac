"""An exam in progress, and the people in it."""

import csv
import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from itertools import count
from urllib.parse import urlsplit

import quizgen

ZOE, SAM, JOSE, ANN = "00123", "00124", "00125", "10126"
_stamps = count(1)


def links(folder):
    with (folder / "links.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"].lstrip("'"): row for row in csv.DictReader(file)}


def marked(folder, student):
    """A student's parts by label, as the command line marks them."""
    (result,) = [result for result in quizgen.grade(folder).students if result.student.id == student]
    return {part.label: part for part in result.parts}


def words(response):
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Hall:
    """Students and the teacher each have their own client, with no network between."""

    def __init__(self, folder, running, warnings):
        self.folder, self.app, self.warnings = folder, running.app, warnings
        self.desk_path = urlsplit(running.desk).path
        self.students, self.teacher = self.app.test_client(), self.app.test_client()
        desk = self.teacher.get(self.desk_path, follow_redirects=True)
        self.token = re.search(r'name="token" value="(\w+)"', desk.text)[1]

    def path(self, student):
        return urlsplit(links(self.folder)[student]["link"]).path

    def code(self, student):
        return links(self.folder)[student]["sheet"]

    def look(self, student, suffix=""):
        return self.students.get(self.path(student) + suffix, follow_redirects=True)

    def save(self, student, stamp=None, **texts):
        typed = {label: {"text": text, "stamp": stamp or next(_stamps)} for label, text in texts.items()}
        return self.students.post(self.path(student) + "/answers", json=typed)

    def hand_in(self, student):
        return self.students.post(self.path(student) + "/hand-in")

    def desk(self, action, status=200, **form):
        response = self.teacher.post(
            f"/desk/{action}", data={"token": self.token, **form}, follow_redirects=True
        )
        assert response.status_code == status, words(response)
        return response


@contextmanager
def server_process(*arguments, port=0):
    """A real `quizgen serve` on loopback, and the first address that it prints."""
    command = [sys.executable, "-m", "quizgen", "serve", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process, re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.terminate()
            process.communicate()
