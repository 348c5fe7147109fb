"""All compiled code. numba's cache misses edits to other files, so each file stands alone."""
