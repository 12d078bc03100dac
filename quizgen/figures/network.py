"""Draws a small layered network."""

import math
from collections.abc import Sequence
from itertools import pairwise

from quizgen.figures import arguments as check
from quizgen.figures.drawing import SMALL_TEXT_SIZE, TEXT_SIZE, Box, Drawing, Position, text_width, wrap
from quizgen.figures.figure import Figure

_MAX_LAYERS = 5
_MAX_UNITS = 8
_MAX_WEIGHTS = 12  # between two layers; more cannot be told apart

_Edge = tuple[Position, Position]
_Texts = Sequence[Sequence[str]]


def network_diagram(
    layers: object,
    weights: object = None,
    *,
    biases: object = None,
    titles: object = None,
    alt: object = None,
) -> Figure:
    """A fully connected network of 2 to 5 layers, each a count of up to 8 units or a list of their names.

    `weights` has a matrix for each layer after the first, with a row for each of its units, as in
    `matmul(W, x)`, and at most 12 entries. `biases` has a list for each of those layers. An entry is a number
    or short text, and `""` prints nothing. `titles` heads the layers.
    """
    names = [_units(layer) for layer in check.items(layers, "layers", _MAX_LAYERS, 2)]
    heads = check.texts(titles, "titles", len(names)) if titles is not None else ("",) * len(names)
    matrices, offsets = _weights(weights, names), _biases(biases, names)
    radius = max(11, *(text_width(name, TEXT_SIZE) / 2 + 3 for layer in names for name in layer))
    across = min(2 * radius + (95 if matrices else 55), (370 - 2 * radius) / (len(names) - 1))
    down = 2 * radius + (46 if matrices else 22 if offsets else 8)
    if across < 2 * radius + 40:
        raise ValueError("The units' names are too long. Shorten them.")
    centres = [
        [(column * across, (row - (len(layer) - 1) / 2) * down) for row in range(len(layer))]
        for column, layer in enumerate(names)
    ]
    drawing = Drawing()
    for column, (sources, targets) in enumerate(pairwise(centres)):
        edges = [_shortened(source, target, radius) for target in targets for source in sources]
        drawing.lines("edge", edges)
        if len(edges) <= _MAX_WEIGHTS:  # more would blot together
            drawing.lines("arrow", map(_arrowhead, edges), closed=True)
        if matrices:
            _draw_weights(drawing, edges, [weight for row in matrices[column] for weight in row])
    for layer, spots in zip(names, centres, strict=True):
        for name, centre in zip(layer, spots, strict=True):
            drawing.circle("unit", centre, radius)
            drawing.text(name, centre)
    for layer, spots in zip(offsets, centres[1:], strict=False):
        for bias, (x, y) in zip(layer, spots, strict=True):
            if bias:
                _draw_label(drawing, f"bias {bias}", (x, y + (radius + 8) * (1 if y > 0 else -1)))
    top = drawing.bounds.top
    for column, head in enumerate(heads):
        lines = wrap(head, across - 12, TEXT_SIZE)
        drawing.text(lines, (column * across, top - 4 - 6 * len(lines)), role="heading")
    return drawing.figure("network", check.alt(alt, _describe(names, heads, matrices, offsets)))


def _units(layer: object) -> Sequence[str]:
    if isinstance(layer, tuple | list):
        return [check.text(name, "layers[...]") for name in check.items(layer, "layers[...]", _MAX_UNITS)]
    return [""] * check.whole(layer, "layers[...]", 1, _MAX_UNITS)


def _weights(weights: object, names: _Texts) -> list[_Texts]:
    if weights is None:
        return []
    matrices: list[_Texts] = []
    for at, matrix in enumerate(check.items(weights, "weights", len(names) - 1, len(names) - 1)):
        columns, rows = len(names[at]), len(names[at + 1])
        if rows * columns > _MAX_WEIGHTS:
            raise ValueError(f"At most {_MAX_WEIGHTS} weights fit between two layers. Print a matrix.")
        listed = check.items(matrix, f"weights[{at}]", rows, rows)
        matrices.append([check.texts(row, f"weights[{at}][...]", columns) for row in listed])
    return matrices


def _biases(biases: object, names: _Texts) -> _Texts:
    if biases is None:
        return []
    listed = check.items(biases, "biases", len(names) - 1, len(names) - 1)
    return [check.texts(layer, f"biases[{at}]", len(names[at + 1])) for at, layer in enumerate(listed)]


def _along(edge: _Edge, share: float) -> Position:
    (x, y), (to_x, to_y) = edge
    return x + share * (to_x - x), y + share * (to_y - y)


def _shortened(start: Position, end: Position, by: float) -> _Edge:
    share = by / math.dist(start, end)
    return _along((start, end), share), _along((start, end), 1 - share)


def _arrowhead(edge: _Edge) -> list[Position]:
    tip, (x, y) = edge[1], _along(edge, 1 - 5 / math.dist(*edge))
    across, up = (tip[1] - y) / 3, (x - tip[0]) / 3
    return [tip, (x + across, y + up), (x - across, y - up)]


def _label_box(text: str, centre: Position) -> Box:
    return Box.around(centre, text_width(text, SMALL_TEXT_SIZE) + 3, SMALL_TEXT_SIZE + 1)


def _draw_label(drawing: Drawing, text: str, centre: Position) -> None:
    drawing.rectangle("backing", _label_box(text, centre))
    drawing.text(text, centre, SMALL_TEXT_SIZE)


def _draw_weights(drawing: Drawing, edges: Sequence[_Edge], weights: Sequence[str]) -> None:
    """Writes each weight on its edge, where it is furthest from the other edges and weights."""
    taken: list[Box] = []
    for edge, weight in zip(edges, weights, strict=True):
        if weight:
            others = [other for other in edges if other != edge]
            boxes = [_label_box(weight, _along(edge, share / 40)) for share in range(6, 33)]
            free = [box for box in boxes if not any(map(box.overlaps, taken))]
            if not free:
                raise ValueError("The weights are too long to fit on their edges. Round them.")
            taken.append(max(free, key=lambda box: min([8, *(_clearance(box, x) for x in others)])))
            _draw_label(drawing, weight, taken[-1].centre)


def _clearance(box: Box, edge: _Edge) -> float:
    """Returns how far a box is from an edge's line, which is negative if the line crosses it."""
    (x, y), (to_x, to_y) = edge
    across, up, (centre_x, centre_y) = to_y - y, x - to_x, box.centre
    reach = abs(across) * (box.right - centre_x) + abs(up) * (box.bottom - centre_y)
    return (abs(across * (centre_x - x) + up * (centre_y - y)) - reach) / math.dist(*edge)


def _describe(names: _Texts, heads: Sequence[str], matrices: Sequence[_Texts], biases: _Texts) -> str:
    called = [
        [name or f"unit {row} of layer {column}" for row, name in enumerate(layer, 1)]
        for column, layer in enumerate(names, 1)
    ]
    sentences = ["A network in which every unit feeds every unit of the next layer."]
    for column, (head, layer) in enumerate(zip(heads, names, strict=True)):
        units = ", ".join(called[column]) if any(layer) else f"{len(layer)} unit{'s' * (len(layer) > 1)}"
        sentences.append(f"Layer {column + 1}{f' ({head})' * bool(head)}: {units}.")
        for row, unit in enumerate(called[column] if column else ()):
            weights = zip(matrices[column - 1][row] if matrices else (), called[column - 1], strict=False)
            facts = [f"weight {weight} from {source}" for weight, source in weights if weight]
            if biases and biases[column - 1][row]:
                facts.append(f"bias {biases[column - 1][row]}")
            if facts:
                sentences.append(f"Into {unit}: {', '.join(facts)}.")
    return " ".join(sentences)
