"""content.py text|levenshtein FILE THREADS: each line's best 100, and the best ten scores of the first hundred."""

import sys

import numpy as np
import similaripy
from measure import measure, report
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

kind, path, threads = sys.argv[1:]
with open(path) as lines:
    texts = lines.read().splitlines()


# Each text is among its own neighbors, so both keep one more.
def by_words():
    counts = CountVectorizer().fit_transform(texts).astype(np.float32)
    counts.data = np.log2(1 + counts.data)
    weights = TfidfTransformer().fit_transform(counts)
    lists = similaripy.cosine(weights, k=101, num_threads=int(threads), verbose=False, format_output="csr")
    return [lists[[row]].data for row in range(100)]


def by_spelling():
    best = []
    for start in range(0, len(texts), 1000):
        scores = cdist(texts[start : start + 1000], texts, scorer=Levenshtein.normalized_similarity, workers=int(threads))
        best.extend(np.take_along_axis(scores, np.argpartition(scores, -101)[:, -101:], 1))
    return best[:100]


lists, figures = measure(by_words if kind == "text" else by_spelling, 1)
report(scores=[sorted(scores.tolist(), reverse=True)[1:11] for scores in lists], **figures)
