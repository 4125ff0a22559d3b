"""recommend_all.py RATINGS THREADS: the best ten for 10,000 users, from implicit's item kNN with 100 neighbors."""

import sys

import numpy as np
from implicit.nearest_neighbours import CosineRecommender
from measure import measure, read_matrix, report

path, threads = sys.argv[1:]
ratings = read_matrix(path).astype(np.float64)
model = CosineRecommender(K=100, num_threads=int(threads))
model.fit(ratings, show_progress=False)

users = np.arange(10_000)
own = ratings[users]
(items, _scores), figures = measure(lambda: model.recommend(users, own, N=10))
assert items.shape == (10_000, 10)
report(**figures)
