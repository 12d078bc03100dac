"""Imports Moodle XML and marks replies by Moodle's documented rules. It shares no code with the writer."""

import html
import re
from dataclasses import dataclass
from xml.etree import ElementTree

FIELD_START = re.compile(r"\{(\d*):(NUMERICAL|SHORTANSWER|MULTICHOICE_V|MULTIRESPONSE):")
NUMBER = r"-?\d+(?:\.\d+)?"


@dataclass
class Alternative:
    credit: float
    answer: str
    feedback: str


@dataclass
class Field:
    weight: int
    kind: str
    alternatives: list

    def match(self, typed):
        """The first alternative that fits what was typed."""
        return next((x for x in self.alternatives if self._fits(x.answer, typed)), None)

    def _fits(self, answer, typed):
        if self.kind == "SHORTANSWER":
            pieces = [re.escape(x.replace(r"\*", "*")) for x in re.split(r"(?<!\\)\*+", answer.strip())]
            return re.fullmatch(".*".join(pieces), typed.strip(), re.I)
        if not (number := re.match(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", typed)):
            return False
        centre, tolerance = map(float, answer.split(":"))
        return abs(float(number[0]) - centre) <= tolerance + 1e-14 * max(tolerance, abs(centre), 1e-14)

    def credit(self, reply):
        """`reply` is what was typed, or the positions of the options that were chosen."""
        if isinstance(reply, str):
            return found.credit if (found := self.match(reply)) else 0
        credits = [x.credit for x in self.alternatives]
        if self.kind == "MULTIRESPONSE":
            total = sum(x for x in credits if x > 0)
            are_stated = any(x not in (0, 1) for x in credits)
            credits = [x / total if x > 0 else x if are_stated else -1 / total for x in credits]
            return max(0, sum(credits[at] for at in reply))
        (at,) = reply
        return credits[at]


@dataclass
class Cloze:
    category: str
    name: str
    code: str
    text: str  # with {#1} in place of the first field, and so on
    fields: list
    files: dict
    solution: str
    solution_files: dict


def split_unescaped(text, separators):
    """A separator ends nothing after a backslash or an ampersand."""
    return re.split(rf"(?<![\\&])(?<!&amp;)[{separators}]", text, maxsplit=1)


def stored(text):
    return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")


def parse_fields(text):
    fields = []
    while start := FIELD_START.search(text):
        inside, after = split_unescaped(text[start.end() :], "}")
        alternatives = []
        while inside:
            written, inside = [*split_unescaped(inside, "~"), ""][:2]
            credit = re.match(rf"=|%({NUMBER})%|", written)
            answer, feedback = [*split_unescaped(written[credit.end() :], "#"), ""][:2]
            assert answer.strip()
            assert start[2] != "NUMERICAL" or re.fullmatch(f"{NUMBER}:{NUMBER}", answer)
            share = 1 if credit[0] == "=" else float(credit[1] or 0) / 100
            alternatives.append(Alternative(share, stored(answer), stored(feedback)))
        assert any(x.credit == 1 for x in alternatives)
        fields.append(Field(int(start[1] or 1), start[2], alternatives))
        text = f"{text[: start.start()]}{{#{len(fields)}}}{after}"
    return text, fields


def read_moodle(path):
    questions, category = [], None
    for element in ElementTree.parse(path).getroot():
        if element.get("type") == "category":
            category = element.findtext("category/text")
            continue
        text, fields = parse_fields(element.findtext("questiontext/text"))
        assert element.get("type") == ("cloze" if fields else "essay")
        files, solution_files = (
            {x.get("name"): x.text for x in element.iterfind(f"{name}/file")}
            for name in ("questiontext", "generalfeedback")
        )
        name, solution = element.findtext("name/text"), element.findtext("generalfeedback/text")
        code = element.findtext("idnumber")
        questions.append(Cloze(category, name, code, text, fields, files, solution, solution_files))
    return questions


def fields_by_letter(question):
    """Which fields stand under each part's letter, as a student sees it."""
    _, *pieces = re.split(r"<strong>(?:\(|&#40;)([a-z])\)</strong>", question.text)
    return {
        letter: [question.fields[int(n) - 1] for n in re.findall(r"\{#(\d+)\}", text)]
        for letter, text in zip(pieces[::2], pieces[1::2], strict=True)
    }
