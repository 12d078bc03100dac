import numpy as np
from scipy.spatial import distance
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity

from tests.bank.oracle import oracle


@oracle("tf-idf")
def test_tf_idf(v):
    collection = np.arange(v.documents)[:, None] < v.containing
    # scikit-learn uses the natural logarithm, and adds 1.
    idf = (TfidfTransformer(smooth_idf=False).fit(collection).idf_ - 1) / np.log(10)
    tf = np.divide(v.counts, v.length)
    return {
        "tf": tf[v.asked],
        "idf": idf[v.asked],
        "weight": (tf * idf)[v.asked],
        "heaviest": lambda text: text == v.story["words"][np.argmax(tf * idf)],
    }


@oracle("cosine-ranking")
def test_cosine_ranking(v):
    query = CountVectorizer(vocabulary=v.story["words"]).transform([" ".join(v.terms)]).toarray()
    cosines = cosine_similarity(query, v.counts)[0]
    return {
        "products": np.dot(v.counts, query[0]),
        "cosines": cosines,
        "first": lambda text: text == f"Document {cosines.argmax() + 1}",
    }


@oracle("jaccard-and-cosine")
def test_jaccard_and_cosine(v):
    texts = [" ".join(v.text_a), " ".join(v.text_b)]
    a, b = CountVectorizer(stop_words=v.stop_words).fit_transform(texts).toarray()
    return {
        "dimensions": len(a),
        "jaccard": 1 - distance.jaccard(a > 0, b > 0),
        "cosine": 1 - distance.cosine(a, b),
    }
