import numpy as np
from scipy.stats import gmean
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from tests.bank.oracle import oracle


@oracle("bigram-sentence")
def test_bigram_sentence(v):
    def factors(n):
        def padded(words):
            return " ".join(["START"] * (n - 1) + words + ["END"])

        counter = CountVectorizer(ngram_range=(n, n))
        totals = counter.fit_transform(map(padded, v.corpus)).toarray().sum(axis=0)
        grams = counter.get_feature_names_out()
        contexts = np.array([gram.rpartition(" ")[0] for gram in grams])
        return [
            totals[grams == gram].sum() / totals[contexts == gram.rpartition(" ")[0]].sum()
            for gram in counter.build_analyzer()(padded(v.words))
        ]

    return {"factors": factors(2), "bigram": np.prod(factors(2)), "trigram_factors": factors(3)}


@oracle("bigram-smoothing")
def test_bigram_smoothing(v):
    counts = np.pad(v.counts, (0, v.vocabulary - 4))
    smoothed = np.exp(MultinomialNB(alpha=v.k).fit([counts], [0]).feature_log_prob_[0])
    estimates = [counts[v.asked] / counts.sum(), v.word_count / v.tokens]
    return {
        "seen": smoothed[v.asked],
        "unseen": smoothed[counts == 0].sum(),
        "mixed": np.average(estimates, weights=[v.share, 1 - v.share]),
    }


@oracle("perplexity")
def test_perplexity(v):
    return {
        "bits": -np.log2(v.probabilities).mean(),
        "perplexity": 1 / gmean(v.probabilities),
        "changed": 1 / gmean(np.divide(v.probabilities, [1, 1, v.factor, 1])),
    }
