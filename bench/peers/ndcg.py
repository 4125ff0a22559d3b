"""nDCG@10 for implicit's models, written out apart from the gem's. Files hold user,item,score lines with ids from 1."""

import numpy as np
from scipy.sparse import csr_matrix

K = 10
GAINS = 1 / np.log2(np.arange(K) + 2)


def row(matrix, user):
    return set(matrix.indices[matrix.indptr[user] : matrix.indptr[user + 1]].tolist())


class Split:
    def __init__(self, *paths):
        train, test = (np.loadtxt(path, delimiter=",", dtype=np.float32) for path in paths)
        self.shape = np.maximum(train.max(axis=0), test.max(axis=0))[:2].astype(int)
        self.seen, self.wanted = (self.matrix(rows, np.ones(len(rows))).sign() for rows in (train, test))
        self.scores = self.matrix(train, train[:, 2].clip(0))

    def matrix(self, rows, values):
        users, items = (rows[:, column].astype(np.int32) - 1 for column in (0, 1))
        matrix = csr_matrix((values.astype(np.float32), (users, items)), self.shape)
        matrix.eliminate_zeros()
        return matrix

    def candidates(self, model, ratings, users):
        """Each user's best items with their scores. Factors are ranked in batches, which is far quicker."""
        if hasattr(model, "item_factors"):
            for batch in np.array_split(users, len(users) // 500 + 1):
                yield from zip(*model.recommend(batch, self.seen[batch], N=K))
        else:
            for user in users:
                count = min(K + len(row(self.seen, user)), self.shape[1])
                yield model.recommend(user, ratings[user], N=count, filter_already_liked_items=False)

    def ndcg(self, model, ratings):
        """Short lists are filled with popular items, as the gem's are."""
        popular = np.argsort(-np.asarray(self.seen.sum(axis=0)).ravel(), kind="stable")
        users, total = np.flatnonzero(np.diff(self.wanted.indptr)), 0.0
        for user, (items, scores) in zip(users, self.candidates(model, ratings, users)):
            own, hits = row(self.seen, user), row(self.wanted, user)
            ranked = dict.fromkeys([*items[scores > 0].tolist(), *popular[: 2 * K + len(own)].tolist()])
            top = [item for item in ranked if item not in own][:K]
            total += sum(gain for gain, item in zip(GAINS, top) if item in hits) / GAINS[: len(hits)].sum()
        return total / len(users)
