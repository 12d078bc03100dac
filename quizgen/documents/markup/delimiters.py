"""Rewrites maths that Markdown would otherwise cut up, or take for text."""

import re
from collections.abc import Iterator

_INLINE = r"(?<![\\\d])\$[^\s$][^$\n]*(?<![\s\\])\$(?!\d)"
_CODE = r"(?P<fence>(?<!`)`++|(?<!~)~~~++).*?(?P=fence)"
_MATHS = re.compile(
    rf"{_CODE}|!\[(?:\\.|[^\\\[\]])*\]|\\[\\$]|\$\$(?P<display>.+?)\$\$|{_INLINE}"
    r"|\\\((?P<round>(?:(?!\\[()]).)+)\\\)|\\\[(?P<square>(?:(?!\\[\[\]]).|\\\\\[)+)\\\]",
    re.DOTALL,
)
_STARTS_BLOCK = re.compile(r"\n[ \t>]*(?=[-+*#=|]|\d+[.)])")
_RULE = re.compile(r"[ \t>]*(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|?\s*")
# In `| $5 | $10 |` the dollars are money, and the bar between them ends a cell.
_SURELY_MATHS = re.compile(r"(?<![\\\d])\$(?![\s\d.,]*\|)[^\s$][^$]*(?<![\s\\])\$(?!\d)")


def with_safe_maths(markdown: str) -> str:
    """Returns the text with all its maths between dollars, where no list or table can break it."""
    if "\\(" in markdown or "\\[" in markdown or "$$" in markdown:
        markdown = _MATHS.sub(_in_dollars, markdown)
    if "|" not in markdown or "$" not in markdown:
        return markdown
    lines = markdown.split("\n")
    for at, columns in _table_rows(lines):
        row = _SURELY_MATHS.sub(_spell_out_bars, lines[at])
        lines[at] = re.sub(_INLINE, _spell_out_bars, row) if len(_cells(row)) > columns else row
    return "\n".join(lines)


def overlong_row(markdown: str) -> str | None:
    """Returns a row with more cells than its table has columns. Markdown drops those in silence."""
    if "|" not in markdown:
        return None
    written = re.sub(r"(?ms)^ *(```|~~~).*?\1", "", markdown)
    lines = with_safe_maths(written).split("\n")
    return next(
        (lines[at].strip() for at, width in _table_rows(lines) if any(_cells(lines[at])[width:])), None
    )


def _in_dollars(match: re.Match[str]) -> str:
    if match["round"]:
        return f"${' '.join(match['round'].split())}$"
    # \[1\] is how Markdown writes plain square brackets.
    is_display = match["square"] and re.search(r"[\\^_=\n]", match["square"])
    display = match["square"] if is_display else match["display"]
    return f"$${_STARTS_BLOCK.sub(' ', display)}$$" if display else match[0]


def _spell_out_bars(maths: re.Match[str]) -> str:
    """Writes each bar in a formula as a command, since a bar would end the table's cell."""
    return maths[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")


def _table_rows(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Yields the position of each row of each table, and how many columns its table has."""
    columns = 0
    for at, line in enumerate(lines):
        if not columns and at and "|" in lines[at - 1] and _RULE.fullmatch(line):
            columns = len(_cells(line))
            yield at - 1, columns
        elif not line.strip(" \t>"):
            columns = 0
        elif columns:
            yield at, columns


def _cells(row: str) -> list[str]:
    inside = re.sub(r"^\||(?<!\\)\|$", "", row.lstrip(" \t>").rstrip())
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", inside)]
