from itertools import permutations

import pytest

from quizgen.model.submission import Response
from quizgen.paper.geometry import Field, PageId, Shape
from quizgen.paper.scan.collate import collate
from quizgen.paper.scan.types import HIDDEN_DOUBT, PageReading, Scan

FIRST, SECOND = (Field(label, 0, 50, Shape("choice", 4)) for label in ("Q1a", "Q2a"))
LAYOUTS = {"NEW": ((FIRST, SECOND),), "OLD": ((FIRST,), (SECOND,))}


def scan(text, doubt=""):
    reading = PageReading(PageId("E1", "K7M3PXD", "OLD", 1), (Response("Q1a", text, doubt),))
    return Scan(text + doubt, "scans.pdf", "page 1", reading)


@pytest.mark.parametrize(
    ("scans", "text", "doubt"),
    [
        ([scan("A"), scan("A")], "A", ""),
        ([scan("A"), scan("", HIDDEN_DOUBT)], "A", ""),
        ([scan("", HIDDEN_DOUBT)], "", HIDDEN_DOUBT),
        ([scan(""), scan("B", "Faint.")], "B", "Faint."),
        ([scan("A"), scan("")], "A", "Scans of this page disagree"),
    ],
)
def test_scans_of_one_page_come_to_the_same_in_any_order(scans, text, doubt):
    for order in permutations(scans):
        [(_, response)] = collate(order, LAYOUTS).answers
        assert (response.text, response.doubt.partition(":")[0]) == (text, doubt)


def test_missing_pages_are_counted_in_the_layout_that_was_scanned():
    assert collate([scan("A")], LAYOUTS).missing == {2: ("Q2a",)}
