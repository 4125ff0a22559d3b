"""fit.py als|ratings TRAIN TEST THREADS: a timed fit, and its quality on the test file."""

import sys

import numpy as np
from measure import measure, report

name, train_path, test_path, threads = sys.argv[1:]

if name == "als":
    from implicit.als import AlternatingLeastSquares
    from ndcg import Split

    split = Split(train_path, test_path)

    def fit():
        model = AlternatingLeastSquares(factors=64, iterations=5, alpha=11, num_threads=int(threads), random_state=1)
        model.fit(split.seen, show_progress=False)
        return model

    model, figures = measure(fit)
    report(quality=split.ndcg(model, split.seen), **figures)
else:
    from surprise import SVD, Dataset, Reader

    train = Dataset.load_from_file(train_path, Reader(sep=",", rating_scale=(0.5, 5))).build_full_trainset()
    model, figures = measure(lambda: SVD(random_state=1).fit(train))
    with open(test_path) as lines:
        rows = [line.split(",") for line in lines]
    misses = np.array([model.predict(user, item).est - float(score) for user, item, score in rows])
    report(quality=float(np.sqrt((misses**2).mean())), **figures)
