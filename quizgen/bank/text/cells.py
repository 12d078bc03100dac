"""Keeps the cells of a data file from being taken for Markdown, maths or fields when they are printed."""

import re
from collections.abc import Iterator

from quizgen.formula.evaluate import Scope
from quizgen.formula.values import Value
from quizgen.model.question import Question

_MARKUP = re.compile(r"[\\`*_\[\]{}<>&$|~#%]")
_LIST_OR_RULE = re.compile(r"^([0-9]+(?=[.)](?: |$))|(?=[-+=]))")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


class Cells:
    """The texts that one variant has drawn from data files.

    Formulas and figures need them as they are. They may be split and joined on the way to the page, so they
    are known there by their words.
    """

    def __init__(self, question: Question, scope: Scope) -> None:
        files, graph = question.data_rows, question.graph
        drawn = [
            x for x in question.draws if files and files.keys() & graph.dependencies([graph.formulas[x]])
        ]
        self._cells = {text for name in drawn for text in _texts(scope[name])}
        words = {word for cell in self._cells for word in cell.split() if _MARKUP.search(word)}
        longest_first = sorted(words, key=len, reverse=True)
        self._words = re.compile("|".join(map(re.escape, longest_first))) if words else None
        self._markup = set(_texts((dict(question.stories), dict(question.data)))) if words else set()

    def trust(self, markup: Value) -> Value:
        """Notes a text that quizgen wrote, such as a table, in which any cells are escaped already."""
        if self._words:
            self._markup.update(_texts(markup))
        return markup

    def as_text(self, value: Value) -> Value:
        """Returns a value with what came from cells escaped for Markdown."""
        if not self._cells:
            return value
        if type(value) is tuple:
            return tuple(map(self.as_text, value))
        if type(value) is not str:
            return value
        if value in self._cells:
            return _LIST_OR_RULE.sub(r"\1\\", _escaped(value))
        if self._words is None or value in self._markup:
            return value
        return self._words.sub(lambda word: _escaped(word[0]), value)

    def in_maths(self, latex: str) -> str:
        """Returns working in which the cells that it quotes cannot end the maths."""
        for text in (x for cell in self._cells for x in (cell, *cell.split()) if _MARKUP.search(x)):
            latex = latex.replace(f"\\text{{{text}}}", f"\\text{{{_MARKUP.sub(' ', text)}}}")
        return latex


def _texts(value: Value) -> Iterator[str]:
    if type(value) is str:
        yield value
    elif type(value) in (tuple, dict):
        for item in value.values() if type(value) is dict else value:
            yield from _texts(item)
