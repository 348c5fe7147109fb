"""The one ranking of words. It needs only numpy, so that renaming a topic stays quick."""

import numpy as np


def top_ids(scores: np.ndarray, n: int, shown: np.ndarray | None = None) -> np.ndarray:
    """(K, n) the ids of each row's highest scores among the words marked in `shown` (V,)."""
    ids = np.arange(scores.shape[1]) if shown is None else np.flatnonzero(shown)
    n, tops = min(n, len(ids)), []
    for row in -scores[:, ids]:
        contenders = np.flatnonzero(~(row > np.partition(row, n - 1)[n - 1]))  # with ties; the first wins
        tops.append(contenders[np.argsort(row[contenders], kind="stable")[:n]])
    return ids[np.array(tops, int).reshape(len(scores), n)]
