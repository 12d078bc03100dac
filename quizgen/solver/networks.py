"""Convolution, pooling and attention."""

import sympy

from quizgen.solver import arguments as check
from quizgen.solver.arguments import Number, Numbers, Rows
from quizgen.solver.exact import dot, order_keys
from quizgen.solver.softmax import softmax

MAX_STRIDE = 100
MAX_PADDING = 10
MAX_PRODUCTS = 50_000


def convolve(image: Rows, kernel: Rows, stride: Number = 1, padding: Number = 0) -> Rows:
    """The feature map of one channel, with `padding` zeros on every side. The kernel is not flipped, and a
    window that would overhang the edge is left out."""
    image, kernel = check.rows(image, "image"), check.rows(kernel, "kernel")
    margin = (sympy.S.Zero,) * check.whole(padding, "padding", 0, MAX_PADDING)
    wide = tuple(margin + row + margin for row in image)
    blank = ((sympy.S.Zero,) * len(wide[0]),) * len(margin)
    weights = tuple(weight for row in kernel for weight in row)
    step = check.whole(stride, "stride", 1, MAX_STRIDE)
    windows = _windows(blank + wide + blank, len(kernel), len(kernel[0]), step)
    return tuple(tuple(dot(window, weights) for window in row) for row in windows)


def max_pool(image: Rows, size: Number) -> Rows:
    """The largest value in each `size` by `size` block. Blocks do not overlap, and incomplete ones are left
    out."""
    side = check.whole(size, "size", 1, MAX_STRIDE)
    windows = _windows(check.rows(image, "image"), side, side, side)
    return tuple(tuple(map(_largest, row)) for row in windows)


def attention_weights(query: Numbers, keys: Rows) -> Numbers:
    """The softmax of the query's dot product with each key, over the square root of their length. For a
    causal mask, give only the keys that the query may see."""
    query, keys = check.numbers(query, "query"), check.rows(keys, "keys")
    check.same_length(query=query, key=keys[0])
    return softmax(tuple(dot(query, key) for key in keys), sympy.sqrt(len(query)))


def _largest(values: Numbers) -> Number:
    keys = order_keys(values, "image")
    return values[keys.index(max(keys))]


def _windows(image: Rows, height: int, width: int, stride: int) -> list[list[Numbers]]:
    tops, lefts = range(0, len(image) - height + 1, stride), range(0, len(image[0]) - width + 1, stride)
    if not tops or not lefts:
        raise ValueError("The window must fit inside 'image'.")
    if len(tops) * len(lefts) * height * width > MAX_PRODUCTS:
        raise ValueError("That is too much to work out. Use a smaller image or a smaller window.")
    return [
        [tuple(x for row in image[top : top + height] for x in row[left : left + width]) for left in lefts]
        for top in tops
    ]
