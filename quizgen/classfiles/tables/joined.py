"""Follows the headers further down a table that was joined from several files."""

from collections.abc import Sequence

from quizgen.classfiles.headings import label_in, simplify


class Headers:
    """The first header of a table, against which later ones are matched."""

    def __init__(self, cells: Sequence[str]) -> None:
        self._keys = _keys(cells)
        labels = [label.text for cell in cells if (label := label_in(cell))]
        spellings = [*filter(None, cells), *labels, *(label[1:] for label in labels if label[-1].isalpha())]
        self._spellings = {x for text in spellings for x in (text, text.lower(), text.upper(), text.title())}

    def order(self, cells: Sequence[str]) -> list[int | None] | None:
        """Returns where a later header has each column of the first, or None if the row is no header.

        A student's row has an id, a time or an address, so no answers can make it pass for one.
        """
        if self._spellings.isdisjoint(cells):
            return None
        places = {key: at for at, key in enumerate(_keys(cells)) if key[0]}
        others = [
            cells[at] for key, at in places.items() if key not in self._keys and not label_in(cells[at])
        ]
        shared = len(places.keys() & self._keys)
        if shared < max(2, len(others) + 1) or any(x.isdigit() or x == "@" for x in "".join(others)):
            return None
        return [places.get(key) for key in self._keys]

    def new_labels(self, cells: Sequence[str]) -> list[str]:
        """Returns the parts for which only the later header has a column."""
        return [
            key[0]
            for key, x in zip(_keys(cells), cells, strict=True)
            if label_in(x) and key not in self._keys
        ]


def _keys(cells: Sequence[str]) -> list[tuple[str, int]]:
    """Returns what each heading means, and how many before it mean the same."""
    seen: dict[str, int] = {}
    keys = []
    for cell in cells:
        label = label_in(cell)
        meaning = label.text if label and label.distance < 2 else simplify(cell)
        seen[meaning] = seen.get(meaning, -1) + 1
        keys.append((meaning, seen[meaning]))
    return keys
