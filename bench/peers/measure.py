"""What every peer's script shares. Each prints one line of JSON, as bench/lib/measure.rb does."""

import gc
import json
import re
import time

import numpy as np
from scipy.sparse import csr_matrix


def read_matrix(path):
    """Users by items, from user,item,score lines with ids from 1."""
    rows = np.loadtxt(path, delimiter=",", dtype=np.float32)
    users, items = (rows[:, column].astype(np.int32) - 1 for column in (0, 1))
    return csr_matrix((rows[:, 2].copy(), (users, items)))


def measure(work, patience=3.0):
    """The best time of as many runs as start within `patience` seconds, and the peak memory meanwhile."""
    gc.collect()
    with open("/proc/self/clear_refs", "w") as refs:
        refs.write("5")
    times = []
    while sum(times) < patience:
        result = None
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    with open("/proc/self/status") as status:
        peak = int(re.search(r"VmHWM:\s+(\d+)", status.read()).group(1))
    return result, {"seconds": min(times), "megabytes": peak * 1024 // 10**6}


def report(**figures):
    print(json.dumps(figures))
