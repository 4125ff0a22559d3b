"""Counts nDCG@10, Recall@10 and coverage for some lists, from the raw events alone: count.py PROTOCOL EVENTS LISTS.

It makes its own cut, and works out for itself who has to be asked and what each of them wanted. A line of LISTS has a
user, their list, and how many of their held-out events the model was shown.
"""
import csv
import gzip
import json
import math
import sys
from collections import defaultdict

K = 10
protocol, events_path, lists_path = sys.argv[1:]
with gzip.open(events_path, "rt") as file:
    events = sorted((tuple(map(int, row)) for row in list(csv.reader(file))[1:]), key=lambda event: event[2])
by_user = defaultdict(list)
for user, item, time in events:
    by_user[user].append((item, time))
cut = events[round(0.9 * len(events)) - 1][2]
pause = 3600 if cut > 1e8 else 0


def training_length(own):
    if protocol == "last":
        return len(own) - 1
    if protocol == "last basket":
        return sum(time < own[-1][1] for _, time in own) or len(own)
    return sum(time <= cut for _, time in own)


def wanted_after(own, shown):
    """What a list is scored against, once the model has seen so many events. It is empty where that is no case."""
    seen = {item for item, _ in own[:shown]}
    if shown == 0 or shown == len(own):
        return set()
    if protocol == "period":
        return {item for item, _ in own[shown:]} - seen
    if "basket" not in protocol:
        return {own[shown][0]} - seen
    if shown > training_length(own) and own[shown][1] - own[shown - 1][1] <= pause:
        return set()
    end = shown + 1
    while end < len(own) and own[end][1] - own[end - 1][1] <= pause:
        end += 1
    return {item for item, _ in own[shown:end]}


def has_case(own):
    first = training_length(own)
    return any(wanted_after(own, shown) for shown in ([first] if protocol == "period" else range(first, len(own))))


ndcgs, recalls, listed, asked = [], [], set(), set()
for user, items, given in map(json.loads, open(lists_path)):
    own = by_user[user]
    shown = training_length(own) + given
    wanted = wanted_after(own, shown)
    assert wanted and len(items) == len(set(items)) == K, user
    assert "basket" in protocol or not set(items) & {item for item, _ in own[:shown]}, user
    gained = sum(1 / math.log2(place + 2) for place, item in enumerate(items) if item in wanted)
    ndcgs.append(gained / sum(1 / math.log2(place + 2) for place in range(min(K, len(wanted)))))
    recalls.append(len(wanted & set(items)) / len(wanted))
    listed.update(items)
    asked.add(user)

assert asked == {user for user, own in by_user.items() if has_case(own)}, "other users should have been asked"
catalog = {item for _, item, time in events if "last" in protocol or time <= cut}
figures = {"ndcg": sum(ndcgs) / len(ndcgs), "recall": sum(recalls) / len(recalls), "coverage": len(listed) / len(catalog)}
print(json.dumps(figures))
