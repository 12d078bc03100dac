"""Similarity, distance, nearest neighbours and clustering."""

from itertools import combinations

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Labels, Number, Numbers, Rows
from quizgen.solver.exact import dot, order_keys, ratio, total

# Comparing every pair of points takes time that grows with the cube of this.
MAX_POINTS = 30


def cosine_similarity(a: Numbers, b: Numbers) -> Number:
    """The cosine of the angle between two vectors. Undefined if either is all zeros."""
    a, b = check.numbers(a, "a"), check.numbers(b, "b")
    check.same_length(a=a, b=b)
    return ratio(dot(a, b), sympy.sqrt(dot(a, a) * dot(b, b)))


def jaccard_similarity(a: Labels, b: Labels) -> Number:
    """Of the different items in either list, the share that are in both."""
    first, second = set(check.class_labels(a, "a")), set(check.class_labels(b, "b"))
    return ratio(len(first & second), len(first | second))


def distance(a: Numbers, b: Numbers, p: Number = 2) -> Number:
    """The distance between two points: Euclidean, or Manhattan if `p` is 1."""
    a, b = check.numbers(a, "a"), check.numbers(b, "b")
    check.same_length(a=a, b=b)
    gaps = tuple(x - y for x, y in zip(a, b, strict=True))
    return total(map(abs, gaps)) if check.whole(p, "p", 1, 2) == 1 else sympy.sqrt(dot(gaps, gaps))


def nearest_points(points: Rows, query: Numbers) -> Numbers:
    """The positions, from 0, of up to 30 points in order of Euclidean distance from the query, nearest
    first. Tied points keep their order."""
    points, query = _points(points, "points"), check.numbers(query, "query")
    check.same_length(point=points[0], query=query)
    keys = order_keys(tuple(_squared_distance(point, query) for point in points), "points")
    return tuple(map(sympy.Integer, sorted(range(len(points)), key=keys.__getitem__)))


def k_means_step(points: Rows, centres: Rows) -> Rows:
    """The centres after each has moved to the mean of the points that are nearest to it. A tied point goes
    to the earlier centre, and a centre with no points stays where it is."""
    points, centres = _points(points, "points"), _points(centres, "centres")
    check.same_length(point=points[0], centre=centres[0])
    clusters: list[list[Numbers]] = [[] for _ in centres]
    for point in points:
        clusters[nearest_points(centres, point)[0]].append(point)
    return tuple(
        tuple(total(column) / len(cluster) for column in zip(*cluster, strict=True)) or centre
        for cluster, centre in zip(clusters, centres, strict=True)
    )


def inertia(points: Rows) -> Number:
    """The sum of the squared distances of one cluster's points from their mean."""
    points = _points(points, "points")
    # From the pairs, with no mean, so that it shares no step with the key that it confirms.
    return total(_squared_distance(a, b) for a, b in combinations(points, 2)) / len(points)


def merge_heights(distances: Rows, linkage: str) -> Numbers:
    """The distance at each merge of agglomerative clustering, from a symmetric table of distances.
    `linkage` is `"single"` or `"complete"`. Of tied pairs, the earliest merges first."""
    table = _points(distances, "distances")
    if table != tuple(zip(*table, strict=True)):
        raise ValueError("'distances' must be square and symmetric.")
    if linkage not in ("single", "complete"):
        raise ValueError("""'linkage' must be "single" or "complete".""")
    size, cells = len(table), tuple(cell for row in table for cell in row)
    keys, link = order_keys(cells, "distances"), min if linkage == "single" else max
    # For each pair of clusters, the cell that holds their distance. A cluster is named by its first point.
    between = {frozenset((a, b)): a * size + b for a, b in combinations(range(size), 2)}
    left, heights = set(range(size)), []
    while between:
        pair = min(between, key=lambda each: keys[between[each]])
        heights.append(cells[between.pop(pair)])
        kept, gone = sorted(pair)
        left.remove(gone)
        for other in left - {kept}:
            joined = frozenset((kept, other))
            between[joined] = link(
                between[joined], between.pop(frozenset((gone, other))), key=keys.__getitem__
            )
    return tuple(heights)


def _squared_distance(a: Numbers, b: Numbers) -> Number:
    gaps = tuple(x - y for x, y in zip(a, b, strict=True))
    return dot(gaps, gaps)


def _points(values: Rows, name: str) -> Rows:
    points = check.rows(values, name)
    if max(len(points), len(points[0])) > MAX_POINTS:
        raise ValueError(f"'{name}' can have at most {MAX_POINTS} rows and {MAX_POINTS} columns.")
    return points
