"""The one ranking of words. It needs only numpy, so that renaming a topic stays quick."""

import numpy as np


def top_ids(scores: np.ndarray, n: int, shown: np.ndarray | None = None) -> np.ndarray:
    """(K, n) the ids of each row's highest scores among the words marked in `shown` (V,)."""
    ids = np.arange(scores.shape[1]) if shown is None else np.flatnonzero(shown)
    tops = np.empty((len(scores), min(n, len(ids))), int)
    for top, row in zip(tops, -scores[:, ids], strict=True):
        # Only those that reach the nth score need sorting. Of equals, the first wins.
        contenders = np.flatnonzero(~(row > np.partition(row, n)[n])) if n < len(row) else np.arange(len(row))
        top[:] = contenders[np.argsort(row[contenders], kind="stable")[:n]]
    return ids[tops]
