import numpy as np
from scipy.spatial.distance import cdist, cityblock
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

from tests.bank.oracle import oracle


@oracle("neighbours-vote")
def test_vote(v):
    classes = np.array(v.story["classes"])[v.labels]
    votes = [KNeighborsClassifier(k).fit(v.points, classes).predict([v.query])[0] for k in (1, 3, 5)]
    distances = cdist([v.query], v.points)[0]
    assert len(set(distances)) == len(distances)
    return {
        "manhattan": cityblock(v.query, v.points[v.asked]),
        "nearest": np.sort(distances)[:3],
        "predictions": lambda text: text == ", ".join(votes),
    }


@oracle("neighbours-scaling")
def test_scaling(v):
    scale = MinMaxScaler().fit([v.lows, v.highs]).transform
    before, after = cdist([v.query], v.points)[0], cdist(scale([v.query]), scale(v.points))[0]
    assert before.argmin() != after.argmin()  # as the solution says
    return {"raw": before.min() ** 2, "scaled_query": scale([v.query])[0], "distances": after}


@oracle("neighbours-leave-one-out")
def test_leave_one_out(v):
    x = np.array(v.x)

    def is_wrong(k):
        # Given no points to classify, it classifies each training point by the others.
        return KNeighborsClassifier(k).fit(x[:, None], v.labels).predict(None) != v.labels

    return {"missed": x[is_wrong(1)], "errors": is_wrong(3).sum()}
