"""The few image filters that reading needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]


def paper_white(image: Image.Image, block: int, reach: int) -> Array:
    """How bright bare paper is in each `block` of pixels, with marks up to `2 * reach` blocks wide wiped off.

    A maximum and then a minimum removes ink but leaves the edge of a shadow where it is.
    """
    coarse = np.asarray(image.reduce(block))
    return _filtered(local_max(coarse, reach), reach, np.minimum)


def enlarged(coarse: Array, block: int, size: tuple[int, int], method: Image.Resampling) -> Array:
    box = (0, 0, size[0] / block, size[1] / block)
    return np.asarray(Image.fromarray(coarse).resize(size, method, box))


def local_max(values: Array, reach: int) -> Array:
    return _filtered(values, reach, np.maximum)


def local_mean(values: Array, reach: int) -> Array:
    total: Array = _filtered(values, reach, np.add)
    return total / (2 * reach + 1) ** 2


def _filtered(values: Array, reach: int, combine: np.ufunc) -> Array:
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


def pick(values: Array, x: Array, y: Array) -> Array:
    """The values at the nearest pixels. A point outside the picture takes the nearest edge."""
    height, width = values.shape
    picked: Array = values[y.astype(np.intp).clip(0, height - 1), x.astype(np.intp).clip(0, width - 1)]
    return picked
