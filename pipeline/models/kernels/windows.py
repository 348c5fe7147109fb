"""Which windows of text hold which words, as bit sets."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def window_bits(rows: np.ndarray, offsets: np.ndarray, n_rows: int, size: int) -> tuple[np.ndarray, int]:
    """Bits (n_rows, windows / 64) and the number of windows. `rows` has each token's row, or -1.

    A window of `size` tokens slides through each review; a shorter review is one window.
    """
    n_windows = 0
    for review in range(len(offsets) - 1):
        n_windows += max(offsets[review + 1] - offsets[review] - size, 0) + 1
    bits = np.zeros((n_rows, n_windows // 64 + 1), np.uint64)
    first = 0
    for review in range(len(offsets) - 1):
        length = offsets[review + 1] - offsets[review]
        last = max(length - size, 0)
        for place in range(length):
            row = rows[offsets[review] + place]
            if row >= 0:
                for window in range(first + max(place - size + 1, 0), first + min(place, last) + 1):
                    bits[row, window >> 6] |= np.uint64(1) << np.uint64(window & 63)
        first += last + 1
    return bits, n_windows
