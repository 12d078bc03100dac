import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from quizgen.paper.scan.corners import locate_page
from quizgen.paper.scan.ink import measure_ink
from quizgen.paper.scan.reader import LoosePageError, read_page
from quizgen.paper.scan.responses import read_responses
from quizgen.paper.scan.types import HIDDEN_DOUBT, PrintedCode, PrintedLayouts
from quizgen.support.errors import QuizgenError
from tests.paper.specimen import ANSWERS, CODE, FIELDS, PAGE, PRINTED, bubble, filled, picture, scanned


def sure(responses):
    return {label: response.text for label, response in responses.items() if not response.doubt}


@pytest.mark.parametrize(
    "how",
    [
        {"turn": 92, "shrink": 0.85},
        {"turn": 187, "shading": 0.5, "shadow": 0.4},
        {"turn": 225, "surround": 0.1},
        {"turn": 270, "perspective": 0.25, "curl": 0.8, "surround": 0.2, "dpi": 200},
        {"threshold": 0.65, "dpi": 200},
        {"dpi": 100, "quality": 40},
    ],
)
def test_a_page_is_read_however_it_was_captured(how):
    assert sure(scanned(filled(), **how)) == ANSWERS


@pytest.mark.parametrize(
    "manner",
    [{"style": "tick"}, {"style": "partial"}, {"pencil": True, "darkness": 0.35}],
)
def test_any_consistent_way_of_marking_is_read(manner):
    assert sure(scanned(filled(**manner))) == ANSWERS


def test_crosses_are_read_unless_they_crowd_an_empty_bubble():
    read = sure(scanned(filled(style="cross")))
    assert read.items() <= ANSWERS.items()
    assert len(read) >= len(ANSWERS) - 1


def test_an_untouched_page_is_blank_throughout():
    assert sure(scanned(filled({}), specks=20)) == dict.fromkeys(ANSWERS, "")


@pytest.mark.parametrize(
    ("label", "slip", "reason"),
    [
        ("Q1a", "double", "Two bubbles"),
        ("Q3a", "double", "More than one option"),
        ("Q1a", "faint", "faint"),
        ("Q3b", "faint", "faint"),
        ("Q1b", "no bubbles", "above an empty grid"),
        ("Q2a", "missed column", "above a column"),
        ("Q1b", "corrected", "dashed box"),
        ("Q3b", "crossed out", "crossed out"),
        ("Q3a", "ringed", "ringed"),
    ],
)
def test_a_slip_goes_to_review_with_its_picture_and_disturbs_nothing_else(label, slip, reason):
    responses = scanned(filled(slips={label: slip}))
    assert reason in responses[label].doubt
    crop = Image.open(io.BytesIO(responses[label].picture))
    assert crop.format == "PNG"
    assert len(responses[label].picture) < 60_000
    assert sure(responses) == {other: text for other, text in ANSWERS.items() if other != label}


def test_a_cross_among_ticks_is_not_taken_for_another_tick():
    assert "crossed out" in scanned(filled(slips={"Q3b": "ruled out"}, style="tick"))["Q3b"].doubt


def test_a_rubbed_out_mark_is_doubted_and_the_other_is_offered():
    hand = filled(pencil=True, darkness=0.7)
    hand.rub_out(*bubble("Q3a", "D", 3), left=0.25)
    response = scanned(hand)["Q3a"]
    assert (response.text, "rubbed out" in response.doubt) == ("B", True)


def test_bubbles_that_make_no_number_are_doubted():
    hand = filled({})
    marks = {"Q1a": "1 5", "Q1b": "1.2.3", "Q1c": "."}
    for label, symbols in marks.items():
        for column, symbol in enumerate(symbols, 1):
            if symbol != " ":
                hand.mark(*bubble(label, symbol, column))
    responses = scanned(hand)
    assert all("do not make one number" in responses[label].doubt for label in marks)


def test_a_point_that_is_written_but_not_marked_does_not_make_a_whole_number():
    hand = filled({})
    hand.write(".", bubble("Q1a", ".", 1)[0], 57.4)
    hand.mark(*bubble("Q1a", "5", 2))
    assert "above a column" in scanned(hand)["Q1a"].doubt


def test_ink_in_a_write_in_box_goes_to_review():
    assert "handwritten" in scanned(filled({"Q4a": "1"}))["Q4a"].doubt


@pytest.mark.parametrize("light", [1.0, 0.1])
def test_a_covered_answer_is_not_taken_for_a_blank(light):
    hand = filled()
    hand.cover(5, 235, 10, 9, light)
    hand.cover(130, 228, 25, 25, light)
    responses = scanned(hand)
    assert responses["Q3a"].doubt == responses["Q4a"].doubt == HIDDEN_DOUBT


def test_one_corner_may_be_torn_off():
    hand = filled()
    hand.cover(-5, -5, 16, 16)
    assert sure(scanned(hand, turn=183)) == ANSWERS


def test_a_damaged_qr_code_is_made_good_by_the_printed_code():
    hand = filled()
    hand.cover(150, 11, 29, 20, 0.1)
    image = picture(hand, turn=180)
    with pytest.raises(LoosePageError):
        read_page(image, PRINTED)
    # The newer layout does not fit this page, which was printed from the older one.
    wider = tuple(replace(field, shape=replace(field.shape, scale=0.8)) for field in PAGE)
    printed = PrintedLayouts("E1", {CODE: {"NEWER": (wider,), **PRINTED.layouts[CODE]}})
    reading = read_page(image, printed, PrintedCode(CODE, 1))
    assert {response.label: response.text for response in reading.responses} == ANSWERS


def test_a_page_is_refused_where_it_does_not_belong():
    image = picture(filled())
    with pytest.raises(QuizgenError, match=f"{CODE}/1. belongs to another exam"):
        read_page(image, replace(PRINTED, exam="E2"))
    with pytest.raises(QuizgenError, match="another copy"):
        read_page(image, replace(PRINTED, layouts={}))
    with pytest.raises(QuizgenError, match=f"its QR code says {CODE}/1"):
        read_page(image, PRINTED, PrintedCode(CODE, 2))


def test_what_cannot_be_read_is_refused():
    image = picture(filled())
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (900, 700), np.uint8))
    half = image.crop((0, 0, image.width, image.height // 2))
    for unreadable in (
        noise,
        half,
        ImageOps.mirror(image),
        picture(filled(), blur=0.8),
        Image.new("L", (900, 1)),
    ):
        with pytest.raises(QuizgenError):
            read_page(unreadable, PRINTED)


def test_a_refused_page_is_named_by_its_code_where_that_can_be_read():
    image = picture(filled())
    with pytest.raises(QuizgenError, match=f"corners of {CODE}/1"):
        read_page(image.crop((0, 0, image.width, image.height // 2)), PRINTED)
    hand = filled()
    hand.cover(-2, 52, 195, 150)
    with pytest.raises(QuizgenError, match=f"bubbles of {CODE}/1"):
        read_page(picture(hand), PRINTED)


@pytest.mark.parametrize(("label", "text"), [("Q3a", "C"), ("Q3a", ""), ("Q4a", ""), ("Q1a", "0.00000")])
def test_a_page_may_hold_a_single_answer(label, text):
    [response] = read_responses(measure_ink(locate_page(picture(filled({label: text}))), (FIELDS[label],)))
    assert (response.text, response.doubt) == (text, "")


def test_bare_paper_is_no_page():
    hand = filled({})
    hand.paper[:] = 1
    assert read_page(picture(hand, specks=20, shading=0.2), PRINTED) is None
