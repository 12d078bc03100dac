"""The few image filters that reading a scan needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]


def paper_white(image: Image.Image, block: int, reach: int) -> Array:
    """Returns how bright bare paper is in each `block` of pixels, as if there were no ink.

    A maximum and then a minimum removes marks up to `2 * reach` blocks wide, but leaves the edge of a
    shadow where it is.
    """
    coarse = np.asarray(image.reduce(block))
    return _window_filter(local_max(coarse, reach), reach, np.minimum)


def enlarge(coarse: Array, block: int, size: tuple[int, int], method: Image.Resampling) -> Array:
    """Scales an array with a value for each `block` of pixels back up to `size`."""
    box = (0, 0, size[0] / block, size[1] / block)
    return np.asarray(Image.fromarray(coarse).resize(size, method, box))


def local_max(values: Array, reach: int) -> Array:
    return _window_filter(values, reach, np.maximum)


def local_mean(values: Array, reach: int) -> Array:
    total: Array = _window_filter(values, reach, np.add)
    return total / (2 * reach + 1) ** 2


def _window_filter(values: Array, reach: int, combine: np.ufunc) -> Array:
    """Combines each value with all those within `reach` of it, across and down."""
    height, width = values.shape
    padded = np.pad(values, reach, mode="edge")
    rows = padded[:height].copy()
    for shift in range(1, 2 * reach + 1):
        combine(rows, padded[shift : shift + height], out=rows)
    result = rows[:, :width].copy()
    for shift in range(1, 2 * reach + 1):
        combine(result, rows[:, shift : shift + width], out=result)
    return result


def nearest_pixels(values: Array, x: Array, y: Array) -> Array:
    """Returns the values at the nearest pixels. A point outside the picture takes the nearest edge."""
    height, width = values.shape
    picked: Array = values[y.astype(np.intp).clip(0, height - 1), x.astype(np.intp).clip(0, width - 1)]
    return picked
