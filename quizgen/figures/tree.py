"""The decision tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from quizgen.figures import arguments as check
from quizgen.figures.figure import Figure
from quizgen.figures.tree_layout import Node, draw_tree

_MOST_NODES = 40
_MOST_BRANCHES = 8
_KEYS = {"text", "name", "branches"}


def decision_tree(tree: object, *, plain: object = False, alt: object = None) -> Figure:
    """A tree of up to 40 nodes, drawn downwards, or from left to right if it would be too wide.

    A leaf is its text. A decision is `["Windy?", if_yes, if_no]`, or `["Outlook", {"sun": ..., "rain": ...}]`
    to label its branches. Either can also be `{"text": ..., "name": "A", "branches": {...}}`, where the
    optional `name` is printed in the node so that a question can refer to it. `plain` draws
    leaves like any other node, for a question that asks which they are.
    """
    root = _Reader().node(tree, "")
    said = f"A tree diagram that starts at {_called(root)}. {' '.join(_describe(root, ()))}".strip()
    return draw_tree(root, check.flag(plain, "plain")).figure("tree", check.alt(alt, said))


@dataclass
class _Reader:
    nodes: int = 0

    def node(self, value: object, edge: str) -> Node:
        self.nodes += 1
        if self.nodes > _MOST_NODES:
            raise ValueError(f"A tree can have at most {_MOST_NODES} nodes.")
        text, name, branches = _fields(value)
        subtrees = check.named(branches, "branches", lambda subtree, _: subtree, _MOST_BRANCHES)
        children = tuple(self.node(subtree, label) for label, subtree in subtrees.items())
        return Node(check.text(text, "text"), check.text(name, "name"), edge, children)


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


def _called(node: Node) -> str:
    return " ".join(filter(None, (node.name, node.text and f'"{node.text}"'))) or "an empty box"


def _describe(node: Node, route: tuple[str, ...]) -> Iterator[str]:
    """Avoids the words root, leaf, parent and child, which a question may be asking for."""
    if node.children:
        # The same test may stand in two places, so an unnamed node is told apart by the way to it.
        reached = f" (reached by {', then '.join(route)})" if route and not node.name else ""
        arrows = "; ".join(f"{child.edge or 'an arrow'} leads to {_called(child)}" for child in node.children)
        yield f"From {_called(node)}{reached}: {arrows}."
    for child in node.children:
        yield from _describe(child, (*route, child.edge))
