"""Chooses a shape for each part and places the shapes on pages.

All the grids of an exam have the same columns, so none says anything about the sign or size of its own key.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from quizgen.kinds import KINDS
from quizgen.kinds.tolerance import accepts
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.model.sheet import Key, Sheet
from quizgen.model.slots import Slot, as_one, in_rows
from quizgen.paper.geometry import ANSWERS, Field, Layout, Shape
from quizgen.support.numbers import round_half_away

# The columns that a grid may have, besides the sign. With few steps, a wider grid tells little.
COLUMNS = (7, 9, 12)
_TOO_LONG = COLUMNS[-1] + 1
_FEW_CELLS = 4
_LARGE_PRINT = 1.3
_GAP_ACROSS, _GAP_DOWN = 3.5, 2.8


@dataclass(frozen=True, slots=True)
class Plan:
    shapes: Mapping[Item, Shape]
    overlong: tuple[Item, ...]  # on some sheets, the key of these goes in the dashed box


def plan_shapes(sheets: Iterable[Sheet], large_print: bool = False) -> Plan:
    """Returns a shape for every part of the exam, the same on every sheet."""
    parts: dict[Item, Part] = {}
    slots: dict[Item, Slot] = {}
    sizes: dict[Item, set[int]] = defaultdict(set)
    roomy: set[Item] = set()  # tables and lists of points that the usual box is too small for
    for sheet in sheets:
        for _, item, part, key in _parts(sheet):
            own = KINDS[part.kind].slots(part, key)
            parts[item], slots[item] = part, as_one(own)
            if len(own) > _FEW_CELLS or own[0].plot:
                slots[item] = Slot("prose", lines=len(in_rows(own)))
                roomy.add(item)
            sizes[item].add(_size_needed(slots[item], part, key))
    # A key that is too long keeps its grid, as a box would give its size away. One with no decimal cannot.
    grids = [
        item
        for item, part in parts.items()
        if slots[item].type == "number" and not (_must_be_exact(part) and _TOO_LONG in sizes[item])
    ]
    longest = max((size for item in grids for size in sizes[item] - {_TOO_LONG}), default=0)
    columns = next(columns for columns in COLUMNS if columns >= longest)
    undefined = any(parts[item].allow_undefined for item in grids)
    scale = _LARGE_PRINT if large_print else 1.0

    def shape(item: Item, slot: Slot) -> Shape:
        if item in grids:
            return Shape("number", columns, undefined, scale)
        if slot.type == "options":
            options = Shape("multiple" if slot.several else "choice", max(sizes[item]), scale=scale)
            if options.width <= ANSWERS.width:
                return options
        is_long = KINDS[parts[item].kind].is_marked_by_hand or item in roomy
        return Shape("written", max(slot.lines, 2) if is_long else 0, scale=scale)

    return Plan(
        {item: shape(item, slot) for item, slot in slots.items()},
        tuple(item for item in grids if _TOO_LONG in sizes[item]),
    )


def lay_out(sheet: Sheet, plan: Plan) -> Layout:
    """Places a sheet's answers in reading order: across, then down, then on the next page."""
    pages: list[list[Field]] = [[]]
    x = y = row_height = 0.0
    for label, item, _, _ in _parts(sheet):
        shape = plan.shapes[item]
        if round(x + shape.width, 2) > ANSWERS.width:
            x, y, row_height = 0.0, y + row_height + _GAP_DOWN, 0.0
        if round(y + shape.height, 2) > ANSWERS.height:
            pages.append([])
            x = y = row_height = 0.0
        pages[-1].append(Field(label, round(ANSWERS.x + x, 2), round(ANSWERS.y + y, 2), shape))
        x += shape.width + _GAP_ACROSS
        row_height = max(row_height, shape.height)
    return tuple(map(tuple, pages))


def _parts(sheet: Sheet) -> Iterator[tuple[str, Item, Part, Key]]:
    for question in sheet.questions:
        for label, part, key in question.parts():
            yield label, Item(question.entry, question.variant.question.id, part.name), part, key


def _must_be_exact(part: Part) -> bool:
    tolerance = part.tolerance
    return KINDS[part.kind].is_rounded and {tolerance.absolute, tolerance.relative} - {None} == {0}


def _size_needed(slot: Slot, part: Part, key: Key) -> int:
    """Counts the options of a choice, or the columns that a key takes when written as the sheet asks."""
    if slot.type != "number" or not key.answer.digits:
        return len(key.options)
    value = abs(key.answer.numbers[0])
    places = part.tolerance.places_for(value)
    rounded = round_half_away(value, places)
    if KINDS[part.kind].is_rounded and accepts(part.tolerance, value, rounded):
        return _columns(int(rounded), places)
    # Even a count may need a point: a tie counts as half a pair.
    exact = (places for places in range(_TOO_LONG) if (value * 10**places).denominator == 1)
    return _columns(int(value), next(exact, _TOO_LONG))


def _columns(whole: int, places: int) -> int:
    return min(_TOO_LONG, len(str(min(whole, 10**_TOO_LONG))) + (places + 1 if places > 0 else 0))
