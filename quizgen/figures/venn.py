"""Draws a Venn diagram of two sets."""

import math
from functools import cache
from itertools import product

from quizgen.figures import arguments as check
from quizgen.figures.drawing import TEXT_SIZE, Box, Drawing, Position, block_size, svg_arc, svg_point, wrap
from quizgen.figures.figure import Figure

_RADIUS = 62
_OFFSET = 33  # of each circle's centre from the middle
_CROSSING = math.sqrt(_RADIUS**2 - _OFFSET**2)
_HALF_WIDTH = 150
_MAX_DOTS = 30
_DOT_PITCH = 9
_CENTRES = {"left": (-62.0, 0.0), "both": (0.0, 0.0), "right": (62.0, 0.0), "outside": (122.0, 36.0)}


def venn_diagram(
    left: object,
    both: object,
    right: object,
    outside: object = None,
    *,
    names: object = ("Relevant", "Retrieved"),
    universe: object = "",
    dots: object = False,
    shade: object = (),
    alt: object = None,
) -> Figure:
    """Two overlapping sets, with a count or short text in each region: only the left, both, only the right
    and, if given, neither. The circles are not to scale.

    `names` labels the two sets, and `universe` the box round them. `dots` draws each count as up to 30 dots.
    `shade` lists regions to fill, from `"left"`, `"both"`, `"right"` and `"outside"`.
    """
    contents = {"left": left, "both": both, "right": right} | (
        {} if outside is None else {"outside": outside}
    )
    sets, whole = check.texts(names, "names", 2), check.text(universe, "universe")
    listed = (shade,) if isinstance(shade, str) else check.items(shade, "shade", 4, 0)
    shaded = [check.choice(region, "shade", tuple(_CENTRES)) for region in listed]
    drawing = Drawing()
    _draw_sets(drawing, sets, whole, shaded, boxed=outside is not None or bool(whole) or "outside" in shaded)
    places = {
        "left": f"in {sets[0]} only",
        "both": "in both",
        "right": f"in {sets[1]} only",
        "outside": "outside both",
    }
    sentences = [
        f"Venn diagram{f' of {whole}' if whole else ''} with overlapping sets {sets[0]} and {sets[1]}."
    ]
    fill = _draw_dots if check.flag(dots, "dots") else _draw_text
    for region, content in contents.items():
        where = places[region]
        sentences.append(f"{where[0].upper()}{where[1:]}: {fill(drawing, region, content)}.")
    sentences += [f"The region {where} is shaded." for region, where in places.items() if region in shaded]
    return drawing.figure("venn", check.alt(alt, " ".join(sentences)))


def _draw_sets(drawing: Drawing, sets: tuple[str, ...], whole: str, shaded: list[str], boxed: bool) -> None:
    headings = [wrap(name, 120, TEXT_SIZE) for name in sets]
    heights = [block_size(heading, TEXT_SIZE)[1] for heading in headings]
    frame = Box(-_HALF_WIDTH, -_RADIUS - 11 - max(heights), _HALF_WIDTH, _RADIUS + 10)
    if boxed:
        drawing.rectangle("shaded" if "outside" in shaded else "plain", frame)
        drawing.rectangle("universe", frame)
        drawing.text(whole, (frame.left, frame.top - 8), anchor="start", role="heading")
    top, bottom = (0, -_CROSSING), (0, _CROSSING)
    outlines = {
        "left": svg_arc(_RADIUS, bottom, large=True, clockwise=False) + svg_arc(_RADIUS, top),
        "both": svg_arc(_RADIUS, bottom) + svg_arc(_RADIUS, top),
        "right": svg_arc(_RADIUS, bottom, large=True) + svg_arc(_RADIUS, top, clockwise=False),
    }
    for region, outline in outlines.items():
        role = "shaded" if region in shaded else "plain"
        drawing.path(role, f"M{svg_point(top)}{outline}Z", Box.around((0, 0), 0, 2 * _CROSSING))
    for side, role, heading, height in zip(
        (-1, 1), ("left-set", "right-set"), headings, heights, strict=True
    ):
        drawing.circle(role, (side * _OFFSET, 0), _RADIUS)
        x = max(_OFFSET + 12, block_size(heading, TEXT_SIZE)[0] / 2 + 8)
        drawing.text(heading, (side * x, -_RADIUS - 4 - height / 2), role="heading")


def _draw_text(drawing: Drawing, region: str, content: object) -> str:
    text, size = check.text(content, region), TEXT_SIZE + 1
    lines = wrap(text, 50, size)
    width, height = block_size(lines, size)
    if width > 52 or height > 4 * size:
        raise ValueError(f"'{region}' is too long to fit in its region. Shorten it.")
    drawing.text(lines, _CENTRES[region], size)
    return text or "blank"


def _draw_dots(drawing: Drawing, region: str, content: object) -> str:
    count = check.whole(content, region, 0, _MAX_DOTS)
    for position in _dot_places(region)[:count]:
        drawing.circle("dot", position, 2.3)
    return f"{count} dot{'' if count == 1 else 's'}"


@cache
def _dot_places(region: str) -> list[Position]:
    """Returns positions in rows and columns, for easy counting, from the region's middle outwards."""
    x, y = _CENTRES[region]
    lattice = [(x + i * _DOT_PITCH, y + j * _DOT_PITCH) for i, j in product(range(-7, 8), repeat=2)]
    inside = [position for position in lattice if _region_of(position) == region]
    return sorted(
        inside, key=lambda position: (math.hypot(position[0] - x, 0.75 * (position[1] - y)), position)
    )


def _region_of(position: Position) -> str | None:
    """Returns the region that holds a position, or None if a dot there would be close to a line."""
    depths = [_RADIUS - math.dist(position, (side * _OFFSET, 0)) for side in (-1, 1)]
    if min(map(abs, depths)) < 5.5 or abs(position[0]) > _HALF_WIDTH - 6 or abs(position[1]) > _RADIUS + 4:
        return None
    return (("outside", "right"), ("left", "both"))[depths[0] > 0][depths[1] > 0]
