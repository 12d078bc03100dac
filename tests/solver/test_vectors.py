"""Distances, clusters, regression and networks, on shapes that the bank's questions do not use."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.signal import correlate2d
from scipy.spatial import distance
from scipy.special import softmax
from sklearn.linear_model import Ridge

from quizgen.solver import distances, networks, regression
from tests.solver.exact_values import assert_close, call

seeds = pytest.mark.parametrize("seed", range(5))


def table(seed, *shape):
    return np.random.default_rng(seed).integers(-50, 51, shape) / 10


@seeds
def test_distances(seed):
    points = table(seed, 6, 3)
    a, b = points[:2].tolist()
    assert_close(call(distances.cosine_similarity, a, b), 1 - distance.cosine(a, b))
    assert_close(call(distances.distance, a, b), distance.euclidean(a, b))
    assert_close(call(distances.distance, a, b, 1), distance.cityblock(a, b))
    assert_close(call(distances.nearest_points, points.tolist(), a), distance.cdist([a], points)[0].argsort())
    assert_close(call(distances.inertia, points.tolist()), 6 * points.var(axis=0).sum())


@seeds
@pytest.mark.parametrize("method", ["single", "complete"])
def test_merge_heights(seed, method):
    between = np.random.default_rng(seed).permutation(36) + 1
    heights = call(distances.merge_heights, distance.squareform(between).tolist(), method)
    assert_close(heights, linkage(between, method)[:, 2])


@seeds
@pytest.mark.parametrize("penalty", [0, 2.5])
def test_least_squares(seed, penalty):
    inputs, targets = table(seed, 8, 4), table(seed + 9, 8)
    weights = call(regression.least_squares, inputs.tolist(), targets.tolist(), penalty)
    assert_close(weights, Ridge(alpha=penalty, fit_intercept=False).fit(inputs, targets).coef_)


@seeds
def test_networks(seed):
    image, kernel, query = table(seed, 7, 5), table(seed + 9, 2, 3), table(seed + 19, 5)
    expected = correlate2d(np.pad(image, 1), kernel, mode="valid")[::2, ::2]
    assert_close(call(networks.convolve, image.tolist(), kernel.tolist(), 2, 1), expected)
    blocks = image[:6, :4].reshape(3, 2, 2, 2)
    assert_close(call(networks.max_pool, image.tolist(), 2), blocks.max(axis=(1, 3)))
    weights = call(networks.attention_weights, query.tolist(), image.tolist())
    assert_close(weights, softmax(image @ query / np.sqrt(5)))


def test_ties_and_cases_with_no_answer():
    assert_close(call(distances.k_means_step, [[1], [0]], [[0], [2]]), [[0.5], [2]])
    assert_close(call(distances.jaccard_similarity, ["a", "a", "b"], ["b", "c"]), 1 / 3)
    assert_close(call(distances.cosine_similarity, [0, 0], [1, 2]), np.nan)
    assert_close(call(regression.least_squares, [[1, 2], [2, 4]], [1, 2]), [np.nan, np.nan])


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (distances.merge_heights, [[[0, 1], [2, 0]], "single"], "symmetric"),
        (distances.merge_heights, [[[0, 1], [1, 0]], "ward"], "'linkage' must be"),
        (distances.inertia, [[[1]] * 31], "at most 30"),
        (regression.least_squares, [[[1] * 7], [1]], "at most 6"),
        (networks.convolve, [[[1]], [[1, 1]]], "must fit"),
        (networks.convolve, [[[1] * 60] * 60, [[1] * 9] * 9], "too much"),
    ],
)
def test_a_bad_argument_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        call(function, *arguments)
