"""released-answer-sheet.pdf is student 001's, printed by release 0.1.0 from the exam in format-1."""

import shutil

import numpy as np

import quizgen
from quizgen.paper.storage import load_printed
from quizgen.store.database import open_store
from quizgen.store.recording import stored_answers
from tests.paper.simulator import devices, students

CODE = "D4DTVFM"


def test_an_answer_sheet_printed_by_the_first_release_still_scans(data, tmp_path):
    folder = shutil.copytree(data / "format-1" / "exam", tmp_path / "exam")
    with open_store(folder) as store:
        (layout,) = load_printed(store).layouts[CODE].values()
    quizgen.export(folder, "scripts", students=["001"])
    random, meant, files = np.random.default_rng(1), {}, []
    for number, page in enumerate(layout, 1):
        hand = students.some_hand(
            *students.print_page(data / "released-answer-sheet.pdf", number), random, 0.8
        )
        hand.style = "fill"
        meant |= students.fill_page(hand, page, untidiness=0)
        files.append(tmp_path / f"{number}.jpg")
        files[-1].write_bytes(devices.capture(hand.paper, devices.Capture(turn=178), random))
    assert quizgen.scan(folder, *files).new_pages == len(layout)
    with open_store(folder) as store:
        answers = stored_answers(store, CODE)
    bubbled = {label: (x.text, "") for label, x in meant.items() if x.text and not x.slip}
    assert len(bubbled) > 5
    assert {label: (answers[label].text, answers[label].doubt) for label in bubbled} == bubbled
