import numpy as np
from scipy.special import softmax

from tests.bank.oracle import oracle


@oracle("attention-output")
def test_output(v):
    scores = np.dot(v.keys, v.query) / np.sqrt(len(v.query))
    return {"scores": scores, "weights": softmax(scores), "output": softmax(scores) @ v.values}


@oracle("causal-mask")
def test_causal_mask(v):
    weights = softmax(np.where(np.tri(4), v.scores, -np.inf), axis=1)
    np.testing.assert_allclose(v.pattern, weights)  # the solution's heat map
    return {"weights": weights[2], "output": (weights @ v.values)[1], "allowed": np.tri(v.length).sum()}


@oracle("self-attention")
def test_self_attention(v):
    queries, keys = np.dot(v.x, v.w_q), np.dot(v.x, v.w_k)
    weights = softmax(queries @ keys.T / np.sqrt(keys.shape[1]), axis=1)
    return {
        "query": queries[v.asked],
        "products": (queries @ keys.T)[v.asked],
        "weight": weights[v.asked, 1 - v.asked],
    }
