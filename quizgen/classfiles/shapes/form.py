"""One student's plain text form: `Sheet: CODE`, then a line such as `Q1a: 0.75` for each part."""

import re
from dataclasses import replace

from quizgen.classfiles.cells import is_email
from quizgen.classfiles.headings import Role, label_in, role_of
from quizgen.classfiles.matching import Directory
from quizgen.classfiles.shapes.collector import Collector, Intake, no_such_part, one_response, resolve
from quizgen.classfiles.tables.table import Table

_ANSWER = re.compile(
    r"(?:[-*] )?\**(?P<label>q ?\d{1,4} ?(?:\([a-z]\)|[a-z])?|\d{1,3}[a-z](?=[:)]))"
    r"(?:\*\*)?(?:\s*[:：=)](?:\*\*)?|\.?\s|$)(?P<text>.*)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"(?P<key>[^:：=]{1,40})[:：=](?P<text>.*)")
_OWNER = ("code", "id", "student", "email", "name")
_LINE_END = re.compile(r"\r\n?|\n")


def read_form(table: Table, directory: Directory) -> Intake | None:
    fields, answers = _parse(table.text, directory)
    if not answers:
        return None
    collector = Collector(table, directory)
    if len(set(codes := fields.get("code", []))) > 1:
        collector.refuse("", f"This file names {len(codes)} sheets. Put each student's form in its own file.")
        return collector.finish(one_typist=True)
    first = {role: texts[0] for role, texts in fields.items()}
    student = first.get("id") or first.get("student", "")
    if code := collector.sheet(
        "", (first.get("code", ""), student, first.get("email", ""), first.get("name", ""))
    ):
        labels = directory.labels(code)
        given: dict[str, list[str]] = {}
        for number, written, lines in answers:
            if label := resolve(written, labels):
                given.setdefault(label, []).append("\n".join(lines).strip())
            else:
                collector.refuse(f"line {number}", no_such_part(written, labels))
        collector.add(f"line {answers[0][0]}", code, (one_response(*answer) for answer in given.items()))
    return replace(collector.finish(one_typist=True), is_form=True)


def _role(field: re.Match[str], directory: Directory, is_among_answers: bool) -> Role | None:
    """Returns what a line such as `Student: 00123` gives. Above the answers, any key will do."""
    role, text = role_of(field["key"]), field["text"].strip(" \t*")
    if role in _OWNER or is_among_answers or (text.isdecimal() and len(text) < 4):
        return role
    return "email" if is_email(text) else directory.kind_of(text)


def _parse(text: str, directory: Directory) -> tuple[dict[str, list[str]], list[tuple[int, str, list[str]]]]:
    """Returns what the form says about its owner, and each answer's line number, label and lines."""
    fields: dict[str, list[str]] = {}
    answers: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(map(str.strip, _LINE_END.split(text)), 1):
        if not line or line.startswith("#"):
            continue
        if (answer := _ANSWER.fullmatch(line)) and (label := label_in(answer["label"])):
            answers.append((number, label.text, [answer["text"]]))
        elif (field := _FIELD.fullmatch(line)) and (role := _role(field, directory, bool(answers))) in _OWNER:
            if value := field["text"].strip(" \t*"):
                fields.setdefault(str(role), []).append(value)
        elif answers:  # an answer that runs on is kept whole, for the marker to judge
            answers[-1][2].append(line)
    return fields, answers
