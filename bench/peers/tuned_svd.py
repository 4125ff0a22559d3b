"""tuned_svd.py TRAIN TEST: the RMSE of Surprise's SVD, with the settings that do best on a tenth of the training side."""

import sys

import numpy as np
from measure import report
from surprise import SVD, Dataset, Reader

# Learning rate, regularization and epochs, for scores with a deviation of 1.
GRID = [(0.005, 0.02, 20), (0.01, 0.05, 20), (0.01, 0.1, 20), (0.005, 0.2, 30)]

train, test = (np.loadtxt(path, delimiter=",") for path in sys.argv[1:])
mean, deviation = train[:, 2].mean(), train[:, 2].std()


def standardized(rows):
    return [(int(user), int(item), (score - mean) / deviation, None) for user, item, score in rows.tolist()]


def trainset(rows):
    ends = ((train[:, 2].min() - mean) / deviation, (train[:, 2].max() - mean) / deviation)
    return Dataset(Reader(rating_scale=ends)).construct_trainset(standardized(rows))


def rmse(settings, known, held_out):
    rate, regularization, epochs = settings
    model = SVD(n_factors=64, lr_all=rate, reg_all=regularization, n_epochs=epochs, random_state=1).fit(known)
    misses = np.array([model.predict(user, item).est - score for user, item, score, _ in standardized(held_out)])
    return float(deviation * np.sqrt((misses**2).mean()))


is_held_out = np.random.default_rng(1).random(len(train)) < 0.1
known = trainset(train[~is_held_out])
best = min(GRID, key=lambda settings: rmse(settings, known, train[is_held_out]))
report(rmse=rmse(best, trainset(train), test), settings=best)
