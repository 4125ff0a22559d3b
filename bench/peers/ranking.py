"""ranking.py TRAIN TEST THREADS: nDCG@10 of implicit's default ALS and BM25 kNN.

Each is given the ratings as ones and as scores, and its better result counts.
"""

import sys
import warnings

from implicit.als import AlternatingLeastSquares
from implicit.nearest_neighbours import BM25Recommender
from measure import report
from ndcg import Split

warnings.simplefilter("ignore")
split, threads = Split(*sys.argv[1:3]), int(sys.argv[3])
inputs = [split.seen] if (split.scores != split.seen).nnz == 0 else [split.seen, split.scores]


def ndcg(model, ratings):
    model.fit(ratings, show_progress=False)
    return split.ndcg(model, ratings)


report(
    als=max(ndcg(AlternatingLeastSquares(num_threads=threads, random_state=1), ratings) for ratings in inputs),
    bm25=max(ndcg(BM25Recommender(num_threads=threads), ratings) for ratings in inputs),
)
