"""Shows rows in a notebook, as a table that takes the notebook's own style."""

from collections.abc import Mapping, Sequence
from html import escape

_MOST_ROWS = 60


def html_table(caption: str, rows: Sequence[Mapping[str, object]]) -> str:
    lines = ["".join(f"<th>{escape(name)}</th>" for name in rows[0])] if rows else [""]
    lines += ["".join(f"<td>{_cell(x)}</td>" for x in row.values()) for row in rows[:_MOST_ROWS]]
    head, *body = (f"<tr>{line}</tr>" for line in lines)
    cut = f" The first {_MOST_ROWS} of {len(rows):,} rows are shown." if len(rows) > _MOST_ROWS else ""
    # These classes keep MathJax from taking a typed $ for maths.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption + cut)}</p>'
        f"<table><thead>{head}</thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _cell(value: object) -> str:
    return "" if value is None else f"{value:g}" if isinstance(value, float) else escape(str(value))
