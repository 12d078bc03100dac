import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans

from tests.bank.oracle import oracle


@oracle("k-means-step")
def test_k_means_step(v):
    centres, labels = kmeans2(np.array(v.points, float), np.array(v.centres, float), iter=1, minit="matrix")
    return {"members": np.flatnonzero(labels == 0) + 1, "first": centres[0], "second": centres[1]}


@oracle("cluster-inertia")
def test_inertia(v):
    two = KMeans(2, init=np.mean(v.clusters, axis=1)).fit(v.points)
    assert list(two.labels_) == [0, 0, 0, 1, 1, 1]  # k-means could have ended there, as the sheet says
    return {"two": two.inertia_, "one": KMeans(1, random_state=0).fit(v.points).inertia_}


@oracle("linkage-merges")
def test_linkage(v):
    return {method: linkage(squareform(v.distances), method)[:, 2] for method in ("single", "complete")}
