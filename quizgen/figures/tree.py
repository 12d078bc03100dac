"""Draws a decision tree in levels, with subtrees as close together as their outlines allow.

"Along" is the direction from a parent to its children, and "across" is the other. Branches are drawn with
right angles, so each label has its child's lane to itself and cannot meet another.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from quizgen.figures import arguments as check
from quizgen.figures.drawing import (
    BOLD_WIDTH,
    LINE_HEIGHT,
    Box,
    Drawing,
    Position,
    block_size,
    text_width,
    wrap,
)
from quizgen.figures.figure import Figure

_MAX_NODES = 40
_MAX_BRANCHES = 8
_KEYS = {"text", "name", "branches"}


@dataclass(frozen=True, slots=True)
class _Node:
    text: str
    name: str
    edge: str  # the label of the branch that leads here
    children: tuple["_Node", ...]


class _Style(NamedTuple):
    sideways: bool
    size: float
    line_width: float
    gap: float  # between neighbours
    stem: float = 8  # from a parent to the fork
    lead: float = 5  # from the fork to a label
    arrow: float = 10  # from a label to the child
    plain: bool = False  # whether leaves look like other nodes

    def turn(self, pair: Position) -> Position:
        """Converts (across, along) to (x, y), or back."""
        return (pair[1], pair[0]) if self.sideways else pair


# From the most comfortable to the most compact.
_STYLES = (
    _Style(False, 10, 95, 16),
    _Style(False, 9, 70, 6),
    _Style(False, 9, 52, 6),
    _Style(False, 8.5, 95, 4, 4, 3, 8),
    _Style(False, 8, 45, 4, 4, 3, 8),
    _Style(True, 9, 80, 6),
    _Style(True, 8, 45, 4),
    _Style(False, 7.5, 25, 3, 4, 3, 8),
    _Style(True, 7.5, 25, 3, 4, 3, 8),
)


def decision_tree(tree: object, *, plain: object = False, alt: object = None) -> Figure:
    """A tree of up to 40 nodes, drawn downwards, or from left to right if it would be too wide.

    A leaf is its text. A decision is `["Windy?", if_yes, if_no]`, or `["Outlook", {"sun": ..., "rain": ...}]`
    to label its branches. Either can also be `{"text": ..., "name": "A", "branches": {...}}`, where the
    optional `name` is printed in the node so that a question can refer to it. `plain` draws
    leaves like any other node, for a question that asks which they are.
    """
    root = _Reader().node(tree, "")
    sentences = f"A tree diagram that starts at {_node_name(root)}. {' '.join(_describe(root, ()))}".strip()
    return _draw_tree(root, check.flag(plain, "plain")).figure("tree", check.alt(alt, sentences))


@dataclass
class _Reader:
    nodes: int = 0

    def node(self, value: object, edge: str) -> _Node:
        self.nodes += 1
        if self.nodes > _MAX_NODES:
            raise ValueError(f"A tree can have at most {_MAX_NODES} nodes.")
        text, name, branches = _fields(value)
        subtrees = check.named(branches, "branches", lambda subtree, _: subtree, _MAX_BRANCHES)
        children = tuple(self.node(subtree, label) for label, subtree in subtrees.items())
        return _Node(check.text(text, "text"), check.text(name, "name"), edge, children)


def _fields(node: object) -> tuple[object, object, object]:
    match node:
        case Mapping() if node and node.keys() <= _KEYS:
            return node.get("text", ""), node.get("name", ""), node.get("branches", {})
        case [text, Mapping() as branches]:
            return text, "", branches
        case [text, if_yes, if_no]:
            return text, "", {"yes": if_yes, "no": if_no}
        case Mapping() | tuple() | list():
            raise ValueError(
                "A node of 'tree' must be text, [text, if_yes, if_no], [text, {label: node}], "
                "or a table with the keys 'text', 'name' and 'branches'."
            )
    return node, "", {}


def _node_name(node: _Node) -> str:
    return " ".join(filter(None, (node.name, node.text and f'"{node.text}"'))) or "an empty box"


def _describe(node: _Node, route: tuple[str, ...]) -> Iterator[str]:
    """Yields a sentence for each decision, avoiding root, leaf, parent and child, which may be asked for."""
    if node.children:
        # The same test may stand in two places, so an unnamed node is told apart by the way to it.
        reached = f" (reached by {', then '.join(route)})" if route and not node.name else ""
        arrows = "; ".join(
            f"{child.edge or 'an arrow'} leads to {_node_name(child)}" for child in node.children
        )
        yield f"From {_node_name(node)}{reached}: {arrows}."
    for child in node.children:
        yield from _describe(child, (*route, child.edge))


@dataclass(slots=True)
class _Placed:
    node: _Node
    lines: list[str]
    label: list[str]
    box: Position  # sizes, as (across, along)
    label_box: Position
    children: list["_Placed"]
    offset: float = 0  # across, from the parent
    outline: list[Position] = field(default_factory=list)  # the subtree's extent across, at each level


def _draw_tree(root: _Node, plain: bool) -> Drawing:
    """Draws in the first style that fits the page, or else the last."""
    for style in _STYLES:
        drawing, placed = Drawing(), _place(root, style)
        _draw(drawing, placed, 0, _levels(placed, style), style._replace(plain=plain))
        if drawing.fits():
            break
    return drawing


def _place(node: _Node, style: _Style) -> _Placed:
    lines = ([node.name] if node.name else []) + wrap(node.text, style.line_width, style.size)
    label = wrap(node.edge, style.line_width, style.size - 0.5)
    width, height = block_size(lines or [""], style.size)
    width = max(width, BOLD_WIDTH * text_width(node.name, style.size))
    box = style.turn((max(width + style.size + 1, 22), height + 7))
    children = [_place(child, style) for child in node.children]
    placed = _Placed(node, lines, label, box, style.turn(block_size(label, style.size - 0.5)), children)
    below: list[Position] = []
    for child in children:
        clearances = (
            taken[1] - wanted[0] + style.gap for taken, wanted in zip(below, child.outline, strict=False)
        )
        child.offset = max(clearances, default=0)
        moved = [(low + child.offset, high + child.offset) for low, high in child.outline]
        below = [((old or new)[0], (new or old)[1]) for old, new in zip_longest(below, moved)]
    middle = _middle(children)
    for child in children:
        child.offset -= middle
    half = max(box[0], placed.label_box[0]) / 2
    placed.outline = [(-half, half), *((low - middle, high - middle) for low, high in below)]
    return placed


def _middle(children: list[_Placed]) -> float:
    """Returns a parent's offset: over the middle child if there is one, so that its branch runs straight."""
    if len(children) % 2:
        return children[len(children) // 2].offset
    return children[-1].offset / 2 if children else 0


class _Level(NamedTuple):
    fork: float  # where, along, the branches to this level part
    start: float  # where its boxes begin


def _levels(root: _Placed, style: _Style) -> list[_Level]:
    levels, row = [_Level(0, 0)], [root]
    while children := [child for placed in row for child in placed.children]:
        fork = levels[-1].start + max(placed.box[1] for placed in row) + style.stem
        levels.append(
            _Level(fork, fork + style.lead + max(child.label_box[1] for child in children) + style.arrow)
        )
        row = children
    return levels


def _draw(drawing: Drawing, placed: _Placed, across: float, levels: list[_Level], style: _Style) -> None:
    start, length = levels[0].start, placed.box[1]
    for child in placed.children:
        _draw_branch(drawing, child, (across, start + length), levels[1], style)
        _draw(drawing, child, across + child.offset, levels[1:], style)
    box = Box.around(style.turn((across, start + length / 2)), *style.turn(placed.box))
    if placed.children or style.plain:
        drawing.rectangle("decision", box)
    else:
        drawing.rectangle("leaf", box, rounding=7)
    line_height = style.size * LINE_HEIGHT
    for index, line in enumerate(placed.lines):
        y = box.centre[1] + (index - (len(placed.lines) - 1) / 2) * line_height
        role = "heading" if index == 0 and placed.node.name else "label"
        drawing.text(line, (box.centre[0], y), style.size, role=role)


def _draw_branch(drawing: Drawing, child: _Placed, origin: Position, level: _Level, style: _Style) -> None:
    across, tip = origin[0] + child.offset, level.start
    middle, half = (level.fork + style.lead + tip - style.arrow) / 2, child.label_box[1] / 2
    half += 1 if half and style.sideways else 0
    before = [origin, (origin[0], level.fork), (across, level.fork), (across, middle - half)]
    after = [(across, middle + half), (across, tip - 4)]
    head = [(across - 2.2, tip - 5), (across + 2.2, tip - 5), (across, tip)]
    drawing.lines("branch", [[style.turn(position) for position in line] for line in (before, after)])
    drawing.lines("arrow", [[style.turn(position) for position in head]], closed=True)
    drawing.text(child.label, style.turn((across, middle)), style.size - 0.5, role="branch-label")
