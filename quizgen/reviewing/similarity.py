"""Compares written answers by their spelling: the cosine of TF-IDF over runs of 3 to 5 characters.

This orders answers and finds near copies. It cannot tell right from wrong, so it never gives a mark.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

NEAR_COPY = 0.8

_BITS = 12  # runs are hashed into 4,096 columns, which blurs a cosine by about 0.02
_RARITY_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK = 2_000  # texts compared at once, which bounds the memory


def similar_order(texts: Sequence[str]) -> list[int]:
    """Returns the texts' positions in a chain, each followed by the most similar of those that are left."""
    vectors, order = _vectors(texts), []
    for start in range(0, len(texts), _BLOCK):
        block = vectors[start : start + _BLOCK]
        cosines = block @ block.T
        at = int(cosines.sum(axis=1).argmax())  # the most typical answer is the best one to begin with
        for _ in block:
            order.append(start + at)
            cosines[:, at] = -np.inf
            at = int(cosines[at].argmax())
    return order


def near_copies(texts: Sequence[str], groups: Sequence[object]) -> list[tuple[int, int]]:
    """Pairs each text with its nearest copy in another group, if it has one. The closest pairs come first."""
    vectors, numbers = _vectors(texts), {group: number for number, group in enumerate(groups)}
    group = np.array([numbers[x] for x in groups])
    pairs: dict[tuple[int, int], float] = {}
    for start in range(0, len(texts), _BLOCK):
        cosines = vectors[start : start + _BLOCK] @ vectors.T
        cosines[group[start : start + _BLOCK, None] == group] = 0
        for at, row in enumerate(cosines, start):
            if row[other := int(row.argmax())] >= NEAR_COPY:
                pairs[min(at, other), max(at, other)] = float(row[other])
    return sorted(pairs, key=lambda pair: -pairs[pair])


def _vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """Returns a row of length 1 for each text, or of length 0 for a blank one."""
    runs = [np.unique(_runs(text), return_counts=True) for text in texts]
    holders = np.zeros(1 << _RARITY_BITS, np.int32)
    for hashes, _ in runs:
        holders[hashes] += 1
    vectors = np.zeros((len(texts), 1 << _BITS), np.float32)
    for vector, (hashes, counts) in zip(vectors, runs, strict=True):
        weights = (1 + np.log(counts)) * (1 + np.log((1 + len(texts)) / (1 + holders[hashes])))
        signs = 1 - 2 * (hashes & 1)  # so that runs which share a column cancel out on average
        vector[:] = np.bincount(hashes >> (_RARITY_BITS - _BITS), weights * signs, 1 << _BITS)
        vector /= np.linalg.norm(vector) or 1
    return vectors


def _runs(text: str) -> NDArray[np.int64]:
    """Returns a hash of every run of 3, 4 and 5 characters, whatever the capitals and spacing."""
    padded = f" {' '.join(text.casefold().split())} "
    letters = np.frombuffer(padded.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)
    hashes, found = letters * _MIXER, []
    for length in range(2, 6):
        hashes = (hashes[:-1] + letters[length - 1 :]) * _MIXER
        found.append(hashes >> np.uint64(64 - _RARITY_BITS))
    return np.concatenate(found[1:]).astype(np.int64)
