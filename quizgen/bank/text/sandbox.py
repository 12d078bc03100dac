"""Compiles question text with Jinja.

Jinja's sandbox hides Python's internals but sets no limit on time or memory. So only a small part of its
language is allowed, and each operation in that is rewritten as a call to `run`, which the caller supplies
and which works on formula values, exactly and within the variant's budget.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from quizgen.formula.values import FormulaError, from_literal
from quizgen.model.question import Text

RUN = "_run"
FIELD = re.compile(r"<[<%#]")


class _Sandbox(ImmutableSandboxedEnvironment):
    def call(self, context: Context, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """Calls `run` and nothing else, which is stricter and quicker than Jinja's own checks."""
        if function is not context.parent[RUN]:
            raise SecurityError("a question's text can call only quizgen's own functions")
        options.pop("_loop_vars", None)  # Jinja's own addition
        return function(*arguments, **options)


_ENVIRONMENT = _Sandbox(*("<%", "%>", "<<", ">>", "<#", "#>"), undefined=StrictUndefined, optimized=False)
_ENVIRONMENT.globals.clear()
_LONE_TAG = re.compile(r"^[ \t]*(<[%#](?:(?![%#]>).)*?)(-?[%#]>)[ \t]*\n", re.MULTILINE)
_LOOP_FACTS = {"index", "index0", "first", "last", "length"}
_COMPARISONS = {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "lteq": "<=",
    "gt": ">",
    "gteq": ">=",
    "in": "in",
    "notin": "not in",
}
_UNTOUCHED = (
    *(nodes.Template, nodes.TemplateData, nodes.If, nodes.Assign, nodes.Keyword),
    *(nodes.CondExpr, nodes.And, nodes.Or, nodes.Not),
)


@dataclass(frozen=True, slots=True)
class Compiled:
    template: Template
    names: dict[str, int]  # each value it uses, and the first line on which it does
    calls: tuple[tuple[str, int], ...]  # each function it calls, with the line


def error_at(text: Text, line: int, message: str) -> FormulaError:
    error = FormulaError(message)
    error.place = text.place or f"line {text.first_line + line - 1}"
    return error


@lru_cache(maxsize=4096)
def compile_text(text: Text) -> Compiled:
    # A tag alone on its line leaves no blank line. Jinja's trim_blocks would also join paragraphs.
    source = _LONE_TAG.sub(r"\1\n\2", text.source)
    try:
        rewriter = _Rewriter(text)
        tree = rewriter.visit(_ENVIRONMENT.parse(source))
        tree.set_environment(_ENVIRONMENT)
        used = sorted(meta.find_undeclared_variables(tree) - {RUN})
        names = {name: rewriter.first_use[name] for name in used if name in rewriter.first_use}
        return Compiled(_ENVIRONMENT.from_string(tree), names, tuple(rewriter.calls))
    except TemplateSyntaxError as error:
        cure = "Check each << >> and <% %>. Comprehensions belong under [let], and ^ is written **."
        raise error_at(text, error.lineno, f"{(error.message or '').rstrip('.')}. {cure}") from None
    except (RecursionError, SyntaxError, MemoryError, ValueError):
        raise error_at(
            text, 1, "the text is nested too deeply, or a number is too long. Simplify it."
        ) from None


class _Rewriter(NodeTransformer):
    def __init__(self, text: Text) -> None:
        self.text = text
        self.first_use: dict[str, int] = {}
        self.calls: list[tuple[str, int]] = []

    def _refuse(self, node: nodes.Node, what: str) -> FormulaError:
        cure = "Use only << values >>, functions, if, for and set."
        return error_at(self.text, node.lineno, f"{what} cannot be used in a question. {cure}")

    def _run(self, node: nodes.Node, operation: str, *arguments: nodes.Node | str | None) -> nodes.Call:
        given = [self.visit(x) if isinstance(x, nodes.Node) else nodes.Const(x) for x in arguments]
        constants = [nodes.Const(node.lineno), nodes.Const(operation)]
        return nodes.Call(nodes.Name(RUN, "load"), [*constants, *given], [], None, None, lineno=node.lineno)

    def generic_visit(self, node: nodes.Node, *args: object, **kwargs: object) -> nodes.Node:
        if isinstance(node, _UNTOUCHED):
            return super().generic_visit(node)
        if isinstance(node, nodes.BinExpr):
            return self._run(node, "calculate", node.operator, node.left, node.right)
        if isinstance(node, nodes.UnaryExpr):
            return self._run(node, "calculate", node.operator, nodes.Const(0), node.node)
        raise self._refuse(node, f"'{type(node).__name__.lower()}'")

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        node.nodes = [x if isinstance(x, nodes.TemplateData) else self._run(x, "show", x) for x in node.nodes]
        return node

    def visit_For(self, node: nodes.For) -> nodes.Node:
        if node.recursive:
            raise self._refuse(node, "a recursive loop")
        size = nodes.Const(sum(1 for _ in node.find_all(nodes.Node)))
        items, node.iter = self._run(node, "loop", node.iter, size), nodes.Const(0)
        super().generic_visit(node)
        node.iter = items
        return node

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name.startswith("_") or node.name in ("self", "loop"):
            raise self._refuse(node, f"'{node.name}'")
        self.first_use.setdefault(node.name, node.lineno)
        return node

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        if node.value is None:
            raise self._refuse(node, "'none'")
        try:
            value = from_literal(node.value)
        except FormulaError as error:
            raise error_at(self.text, node.lineno, str(error)) from None
        if type(value) is not Fraction:
            return nodes.Const(value, lineno=node.lineno)
        return self._run(node, "calculate", "/", nodes.Const(value.numerator), nodes.Const(value.denominator))

    def visit_List(self, node: nodes.List | nodes.Tuple) -> nodes.Node:
        return self._run(node, "list", *node.items)

    def visit_Tuple(self, node: nodes.Tuple) -> nodes.Node:
        return self.visit_List(node) if node.ctx == "load" else super().generic_visit(node)

    def visit_Dict(self, node: nodes.Dict) -> nodes.Node:
        return self._run(node, "table", *(side for pair in node.items for side in (pair.key, pair.value)))

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return self._run(node, "concatenate", *node.nodes)

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        links = (x for link in node.ops for x in (_COMPARISONS[link.op], link.expr))
        return self._run(node, "compare", node.expr, *links)

    def visit_Getattr(self, node: nodes.Getattr) -> nodes.Node:
        if isinstance(node.node, nodes.Name) and node.node.name == "loop" and node.attr in _LOOP_FACTS:
            return node
        return self._run(node, "item", node.node, node.attr)

    def visit_Getitem(self, node: nodes.Getitem) -> nodes.Node:
        if isinstance(node.arg, nodes.Slice):
            return self._run(node, "slice", node.node, node.arg.start, node.arg.stop, node.arg.step)
        return self._run(node, "item", node.node, node.arg)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        if not isinstance(node.node, nodes.Name):
            raise self._refuse(node, "a method")
        return self._function(node, node.node.name, node.args)

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        name = "len" if node.name == "length" else node.name
        return self._function(node, name, [node.node, *node.args] if node.node else node.args)

    def _function(
        self, node: nodes.Call | nodes.Filter, name: str, arguments: list[nodes.Expr]
    ) -> nodes.Node:
        if node.dyn_args or node.dyn_kwargs:
            raise self._refuse(node, "'*' before an argument")
        self.calls.append((name, node.lineno))
        call = self._run(node, "call", name, *arguments)
        call.kwargs = [self.visit(keyword) for keyword in node.kwargs]
        return call
