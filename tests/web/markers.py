"""An invented class that has answered a written part on paper, and the people who mark it."""

import csv
import re
import shutil
from html import unescape
from html.parser import HTMLParser

import quizgen

PART = "why-not-accuracy.why"
POINTS = {
    "baseline": "Always saying healthy already scores well.",
    "missed": "None of the sick patients is found.",
    "better": "I would report recall and precision.",
}


def make_class(folder, data, answers, entries='id = "why-not-accuracy"'):
    """Returns an exam in which s0, s1 and so on have these answers to Q1b, and a wrong Q1a."""
    (folder / "bank").mkdir()
    shutil.copy(data / "why-not-accuracy.md", folder / "bank")
    (folder / "exam.toml").write_text(f'title = "Midterm"\n[[questions]]\n{entries}\n', encoding="utf-8")
    people = [(f"s{n}x", f"Invented Name{n}", f"mail{n}@example.org") for n in range(len(answers))]
    files = {
        "roster.csv": [("id", "name", "email"), *people],
        "answers.csv": [
            ("student", "Q1a", "Q1b"),
            *((who[0], "0.3", text) for who, text in zip(people, answers, strict=True) if text is not None),
        ],
    }
    for name, rows in files.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    made = quizgen.generate(
        folder / "exam.toml",
        folder / "midterm",
        roster=folder / "roster.csv",
        banks=[folder / "bank"],
        seed=1,
        formats=(),
    )
    assert not quizgen.grade(made.folder, folder / "answers.csv").problems
    return made.folder


def results(folder, label="Q1b"):
    """One part's result on each sheet, as the command line has it."""
    return {x.sheet: part for x in quizgen.grade(folder).students for part in x.parts if part.label == label}


class _Form(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.fields, self.boxes = {}, {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        x = dict(attributes)
        if tag == "input" and x.get("type") == "checkbox":
            self.boxes[x["data-key"]] = x.get("value")
        if tag == "input" and (x.get("type") != "checkbox" or "checked" in x):
            self.fields.setdefault(x["name"], []).append(x.get("value", "on"))


class Marker:
    """Someone at the marking screen, who sends its form as a browser would."""

    def __init__(self, client, home, token=""):
        self.client, self.home, self.token = client, home, token

    def open(self, part=PART, **query):
        self.address = f"{self.home}/{part}"
        return self._see(self.client.get(self.address, query_string=query, follow_redirects=True))

    def save(self, *items, **fields):
        return self.post("", **self.form.fields | ({"item": list(items)} if items else {}) | fields)

    def post(self, action, **fields):
        data = fields | {"token": self.token}
        return self._see(self.client.post(self.address + action, data=data, follow_redirects=True))

    def _see(self, page):
        self.page = page
        found = re.search(r'<form class="card" id="decision".*?</form>', page.text, re.DOTALL)
        self.form = _Form(found[0] if found else "")
        self.sheet = self.form.fields["sheet"][0] if found else None
        if found:
            self.form.fields["comment"] = unescape(re.search(r">\n([^<]*)</textarea>", found[0])[1])
            self.answer = unescape("".join(re.findall(r'class="script" dir="auto">([^<]*)', page.text)))
        return page


def teacher(hall):
    return Marker(hall.teacher, "/desk/marking", hall.token)


def invite(hall, name, **form):
    page = hall.desk("marking/markers/add", name=name, **form)
    return Marker(hall.app.test_client(), re.findall(r"/marker/\w+/marking", page.text)[-1])
