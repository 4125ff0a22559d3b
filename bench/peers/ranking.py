"""ranking.py TRAIN TEST THREADS: nDCG@10 of implicit's default ALS and BM25 kNN, from user,item,score lines with ids from 1.

Each peer is given the ratings in three ways, and its best counts. The metric is written out here, apart from ours.
"""

import sys
import warnings

import numpy as np
from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender
from measure import report
from scipy.sparse import csr_matrix

K = 10
warnings.simplefilter("ignore")
threads = int(sys.argv[3])
train, test = (np.loadtxt(path, delimiter=",", ndmin=2) for path in sys.argv[1:3])
shape = np.vstack([train, test])[:, :2].max(axis=0).astype(int)


def matrix(rows, values):
    result = csr_matrix((values.astype(np.float32), (rows[:, 0].astype(int) - 1, rows[:, 1].astype(int) - 1)), shape)
    result.eliminate_zeros()
    return result


seen, wanted = (matrix(rows, np.ones(len(rows))) for rows in (train, test))
scores = train[:, 2].clip(0)
inputs = [seen] if (scores == 1).all() else [seen, matrix(train, scores), matrix(train, np.log1p(scores))]
popular = np.argsort(-np.asarray(seen.sum(axis=0)).ravel(), kind="stable")
gains = 1 / np.log2(np.arange(K) + 2)


def row(matrix, user):
    return set(matrix.indices[matrix.indptr[user] : matrix.indptr[user + 1]].tolist())


def ndcg(model, ratings):
    """Short lists are filled with popular items, as ours are."""
    model.fit(ratings, show_progress=False)
    users, total = np.flatnonzero(np.diff(wanted.indptr)), 0.0
    for user in users:
        own, hits = row(seen, user), row(wanted, user)
        items, values = model.recommend(user, ratings[user], N=min(K + len(own), shape[1]), filter_already_liked_items=False)
        ranked = dict.fromkeys([*items[values > 0].tolist(), *popular[: 2 * K + len(own)].tolist()])
        top = [item for item in ranked if item not in own][:K]
        total += sum(gain for gain, item in zip(gains, top) if item in hits) / gains[: len(hits)].sum()
    return total / len(users)


report(
    als=max(ndcg(AlternatingLeastSquares(num_threads=threads, random_state=1), ratings) for ratings in inputs),
    bm25=max(ndcg(BM25Recommender(num_threads=threads), ratings) for ratings in inputs),
)
