"""A small class, driven through the real commands."""

import csv
import json
import shutil
from fractions import Fraction
from pathlib import Path

BANK = Path(__file__).parents[1] / "data" / "regrade-bank"
ONE_QUESTION = '[[questions]]\nid = "shares"\n'
PINNED = ONE_QUESTION + "set = { a = 20, b = 60 }\n"


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write_rows(path, rows, encoding="utf-8", delimiter=","):
    with Path(path).open("w", encoding=encoding, newline="") as stream:
        writer = csv.DictWriter(stream, list({key: 0 for row in rows for key in row}), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


class Course:
    """The exam `e`, issued to s1 to s6 in the working folder."""

    def __init__(self, run, exam=ONE_QUESTION):
        self.run = run
        self._files = 0
        shutil.copytree(BANK, "bank")
        shutil.copy("bank/shares.md", "bank/twin.md")
        Path("exam.toml").write_text(f'bank = "bank"\n{exam}', encoding="utf-8")
        write_rows("class.csv", [{"id": f"s{n}", "email": f"s{n}@example.edu"} for n in range(1, 7)])
        run("generate", "exam.toml", "--roster", "class.csv", "--seed", 1, "--format", "md", "-o", "e")

    def sheets(self):
        keys = json.loads(self.run("export", "e", "--format", "json").stdout)
        return {sheet["student"]: sheet for sheet in keys["sheets"]}

    def values(self, student):
        values = self.sheets()[student]["questions"][0]["values"]
        return Fraction(values["a"]), Fraction(values["b"])

    def part(self, student, name):
        return next(part for part in self.sheets()[student]["questions"][0]["parts"] if part["name"] == name)

    def letter(self, student, words):
        options = self.part(student, "claims")["options"]
        return next("ABC"[at] for at, text in enumerate(options) if words in text)

    def answer(self, **students):
        """Each student's answers, by label."""
        self._files += 1
        rows = [
            {"student": who, "part": label, "answer": its[label]}
            for who, its in students.items()
            for label in its
        ]
        write_rows(name := f"answers{self._files}.csv", rows)
        self.run("grade", "e", name)

    def graded(self, *options):
        students = json.loads(self.run("grade", "e", "--json", *options).stdout)["students"]
        return {
            result["student"]: result | {part["label"]: part for part in result["parts"]}
            for result in students
        }

    def marks(self, label):
        return {who: result[label]["marks"] for who, result in self.graded().items()}

    def pending(self):
        return json.loads(self.run("review", "e", "--json").stdout)["groups"]

    def regrade(self, *arguments, status=0):
        return self.run("regrade", "e", *arguments, "--apply", status=status)

    def corrected(self, old, new):
        text = Path("bank/shares.md").read_text(encoding="utf-8")
        assert old in text
        Path("fixed").mkdir(exist_ok=True)
        Path("fixed/shares.md").write_text(text.replace(old, new), encoding="utf-8")
        return "fixed/shares.md"
