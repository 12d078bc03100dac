"""A teacher's wording reaches marking's notes and the students' pages."""

import re
from pathlib import Path

from quizgen.documents.layouts import Layouts
from quizgen.documents.wording import load_wording
from quizgen.model.slots import Phrase, built_in_wording, in_english
from quizgen.support.resources import TEMPLATES

RELEASED = Path(__file__).parents[1] / "data" / "released-templates" / "wording.toml"


def test_a_released_wording_file_falls_back_for_the_keys_that_it_lacks():
    wording = load_wording(Layouts({"wording.toml": RELEASED.read_text(encoding="utf-8")}))
    assert wording["web"]["hand_in"] == "Hand in"


def test_a_note_is_translated_whole_and_the_english_is_untouched():
    own = '[note]\nrounded = "Aus {labels}."\nboth = "{first} und {second}"'
    labels = Phrase("note", "both", {"first": "1a", "second": "1b"})
    note = Phrase("note", "rounded", {"labels": labels})
    assert note.text(load_wording(Layouts({"wording.toml": own}))) == "Aus 1a und 1b."
    assert in_english(note) == "Worked from the rounded 1a and 1b."


def test_every_text_that_a_page_or_script_names_exists():
    files = [path for path in (TEMPLATES / "web").rglob("*") if path.suffix in (".html", ".js")]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    named = set(re.findall(r"\bwords\.(\w+)\.(?!get\()(\w+)", text))
    assert named
    assert not [(table, key) for table, key in named if key not in built_in_wording()[table]]
