"""similar_items.py PEER FILE stars|none THREADS ID...: the top 100 by cosine, and the scores that the given items got."""

import sys
import warnings

import numpy as np
import similaripy
from implicit.nearest_neighbours import CosineRecommender
from measure import measure, read_matrix, report
from scipy.sparse import csr_matrix

peer, path, scored, threads, *sample = sys.argv[1:]
warnings.simplefilter("ignore")
matrix = read_matrix(path)
if scored == "none":
    matrix.data[:] = 1

# The gem's dense path reads each rating once for each block of 64 items up to its own, by popularity.
counts = np.sort(np.bincount(matrix.indices))[::-1]
steps = int((counts * (np.arange(len(counts)) // 64 + 1)).sum())

# Both peers list an item among its own neighbors, so they are asked for one more.
if peer == "similaripy":
    matrix = matrix.T.tocsr()

    def search():
        return similaripy.cosine(matrix, k=101, num_threads=int(threads), verbose=False, format_output="csr")

else:

    def search():
        model = CosineRecommender(K=101, num_threads=int(threads))
        model.fit(matrix, show_progress=False)
        return model.similarity


lists, figures = measure(search)
lists = csr_matrix(lists)
rows = {int(item): lists.getrow(int(item) - 1) for item in sample}
scores = [sorted(row.data[row.indices != item - 1].tolist(), reverse=True)[:100] for item, row in rows.items()]
report(scores=scores, steps=steps, **figures)
