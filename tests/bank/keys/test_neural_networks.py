import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import correlate2d
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from tests.bank.keys.test_softmax import gradient
from tests.bank.oracle import oracle


@oracle("forward-pass")
def test_forward_pass(v):
    hidden = np.maximum(np.dot(v.weights, v.x) + v.biases, 0)
    larger = MLPClassifier([v.width]).partial_fit(np.zeros((1, v.inputs)), [0], classes=[0, 1])
    return {
        "hidden": hidden,
        "p": expit(hidden @ v.output_weights + v.output_bias),
        "parameters": sum(array.size for array in larger.coefs_ + larger.intercepts_),
    }


@oracle("backpropagation-step")
def test_backpropagation(v):
    def output(parameters):
        sums = parameters[:4].reshape(2, 2) @ v.x
        return np.where(sums.real > 0, sums, 0) @ parameters[4:]

    parameters = np.append(v.weights, v.v)
    slopes = gradient(lambda at: (output(at) - v.y) ** 2 / 2, parameters)
    return {
        "output": output(parameters),
        "outer": slopes[4:],
        "inner": slopes[:4],
        "updated": (parameters - v.rate * slopes)[2 * v.live + v.asked],
    }


@oracle("network-sizes")
def test_sizes(v):
    picture = np.pad(np.zeros((v.size, v.size, v.channels)), [(v.padding,) * 2] * 2 + [(0, 0)])
    windows = sliding_window_view(picture, (v.kernel, v.kernel), axis=(0, 1))[:: v.stride, :: v.stride]
    kernels = np.zeros((v.channels, v.kernel, v.kernel, v.filters))
    maps = np.tensordot(windows, kernels, axes=3)
    pooled = sliding_window_view(maps, (2, 2), axis=(0, 1))[::2, ::2].max(axis=(3, 4))
    return {
        "side": len(maps),
        "convolution": kernels.size + v.filters,
        "dense": pooled.size * v.classes + v.classes,
    }


@oracle("convolution-pooling")
def test_convolution(v):
    feature_map = correlate2d(v.image, v.kernel, mode="valid")
    return {"feature_map": feature_map, "pooled": feature_map.reshape(2, 2, 2).max(axis=(0, 2))}
