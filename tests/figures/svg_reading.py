"""Reads a figure back from its SVG, as a student with a ruler would."""

import re
from xml.etree import ElementTree

from quizgen.documents.layouts import Layouts
from quizgen.documents.pictures import picture_bytes

LAYOUTS = Layouts()
NAMESPACE = "{http://www.w3.org/2000/svg}"


def svg(figure):
    return picture_bytes(figure, LAYOUTS).decode()


def words(figure):
    """Each piece of text, with its x and its baseline."""
    texts = ElementTree.fromstring(svg(figure)).iter(f"{NAMESPACE}text")
    return [(text.text, float(text.get("x")), float(text.get("y"))) for text in texts]


def where(figure, wanted):
    (found,) = [(x, y) for text, x, y in words(figure) if text == wanted]
    return found


def shapes(figure, role):
    """The corners of each shape. A circle has the two ends of its diameter."""
    return [_corners(path) for found, paths in figure.layout["shapes"] if found == role for path in paths]


def box(corners):
    xs, ys = zip(*corners, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def centre(corners):
    left, top, right, bottom = box(corners)
    return (left + right) / 2, (top + bottom) / 2


def _corners(path):
    steps = [
        (kind, [float(n) for n in rest.split()]) for kind, rest in re.findall(r"([MLAa])([-\d. ]+)", path)
    ]
    corners = [tuple(numbers[-2:]) for kind, numbers in steps if kind != "a"]
    if steps[1][0] == "a":
        corners.append((corners[0][0] + steps[1][1][-2], corners[0][1]))
    return corners
