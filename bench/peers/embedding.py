"""embedding.py RATINGS VECTORS THREADS: two SVDs of the ratings, and k-means on the directions of the vectors."""

import sys

import numpy as np
from measure import measure, read_matrix, report
from scipy.sparse.linalg import svds
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

matrix = read_matrix(sys.argv[1])
points = normalize(np.fromfile(sys.argv[2], "<f4").reshape(-1, 64))


def svd(decompose):
    parts, figures = measure(decompose, 2)
    return {"values": sorted(parts[1].tolist(), reverse=True), **figures}


with threadpool_limits(int(sys.argv[3])):
    exact = svd(lambda: svds(matrix, 64, random_state=1))
    randomized = svd(lambda: randomized_svd(matrix, 64, random_state=1))
    # Three starts, as ours makes.
    means, figures = measure(lambda: KMeans(20, n_init=3, random_state=1).fit(points), 2)
report(exact=exact, randomized=randomized, kmeans={"inertia": float(means.inertia_), **figures})
