"""Real question files, an exam made from them, and a reader for the page."""

import json
from html.parser import HTMLParser

SHARE = """+++
title = TITLE
topic = "shares"

[draw]
a = "integer(101, 400)"
b = "integer(501, 900)"

[parts.share]
ask = "What share of the << a + b >> cases is flagged?"
answer = "a / (a + b)"
mistakes.gave_odds.answer = "a / b"
mistakes.gave_odds.feedback = "Divide by all << a + b >> cases, not by $b$. <i>Odds</i> differ."

[parts.passed]
kind = "count"
ask = "How many more pass than are flagged?"
answer = "b - a"
+++
A filter flags << a >> cases and passes << b >>.

## Solution

Divide the part by the whole.
"""

CURVE = """+++
title = "Reading a curve"
topic = "curves"

[draw]
n = "integer(2, 900)"

[parts.verdict]
kind = "choice"
ask = "How good is this? << roc_curve([[0, 0], [0, 1], [1, 1]], small=true) >>"
options = [
  { text = "Perfect", correct = true },
  { text = "Useless", correct = false, why = "Only the diagonal is useless.", mistake = "corner_is_bad" },
]
+++
A model was tested on << n >> cases.

## Solution

The curve reaches the corner.
"""


def write_exam(folder, settings="", title="Shares", entries=('id = "share"', 'id = "curve"')):
    (folder / "bank").mkdir()
    for name, text in [("share", SHARE), ("share-again", SHARE), ("curve", CURVE)]:
        (folder / "bank" / f"{name}.md").write_text(
            text.replace("TITLE", json.dumps(title)), encoding="utf-8"
        )
    questions = "".join(f"[[questions]]\n{entry}\n" for entry in entries)
    (folder / "exam.toml").write_text(f'bank = "bank"\n{settings}\n{questions}', encoding="utf-8")
    return folder / "exam.toml"


def right(key):
    return key.answer.exact


def mistaken(key):
    return next(iter(key.mistakes.values())).exact if key.mistakes else "1"


class Page(HTMLParser):
    """The elements of a page, and the words of each section, by its id."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._words, self._section = [], {}, ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag in ("section", "header", "footer"):
            self._section = dict(attributes).get("id", tag)

    def handle_data(self, data):
        self._words[self._section] = self._words.get(self._section, "") + data

    def __getitem__(self, section):
        return " ".join(self._words[section].split())

    def values(self, attribute):
        return [attributes[attribute] for _, attributes in self.elements if attribute in attributes]
