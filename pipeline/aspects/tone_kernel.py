"""The tone network's arithmetic, compiled."""

from typing import Any

import numpy as np
from numba import njit

# vectors.py: 8f458ecb
from pipeline.models.kernels.vectors import LANES, UNCOUNTED, larger, load, spread, store

STATE = 32  # numbers in a state; a constant, so that the compiler unrolls the loops over it
LIMIT = 4.9  # where the fraction below reaches 1
SIDE_BY_SIDE = 4  # sentences. Each word waits for the one before, so they take turns, and the waits overlap.


@njit(inline="always")
def _tanh(value: Any) -> Any:
    """Lambert's continued fraction, good to 0.0002. Unlike the library's, it takes a vector."""
    x = spread(0) - larger(spread(0) - larger(value, spread(-LIMIT)), spread(-LIMIT))
    s, first = x * x, spread(135135)
    above = x * (first + s * (spread(17325) + s * (spread(378) + s)))
    return above / (first + s * (spread(62370) + s * (spread(3150) + s * spread(28))))


@njit(inline="always")
def _logistic(value: Any) -> Any:
    return spread(0.5) + spread(0.5) * _tanh(spread(0.5) * value)


@njit(**UNCOUNTED, forceinline=True)
def _weigh(states: np.ndarray, turn: int, weights: np.ndarray, bias: np.ndarray, gates: np.ndarray) -> None:
    """gates[turn] = bias + states[turn] @ weights. Its six vectors stay in the processor's registers."""
    a, b, c = load(bias, 0), load(bias, LANES), load(bias, 2 * LANES)
    d, e, f = load(bias, 3 * LANES), load(bias, 4 * LANES), load(bias, 5 * LANES)
    for number in range(STATE):
        x, row = spread(states[np.uintp(turn), number]), number * 3 * STATE
        a, b = a + x * load(weights, row), b + x * load(weights, row + LANES)
        c, d = c + x * load(weights, row + 2 * LANES), d + x * load(weights, row + 3 * LANES)
        e, f = e + x * load(weights, row + 4 * LANES), f + x * load(weights, row + 5 * LANES)
    for place, vector in enumerate((a, b, c, d, e, f)):
        store(gates, turn * 3 * STATE + place * LANES, vector)


@njit(cache=True, nogil=True, error_model="numpy")
def highest_states(
    words: np.ndarray,
    clause_of: np.ndarray,
    offsets: np.ndarray,
    order: np.ndarray,
    backwards: bool,
    inputs: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
) -> np.ndarray:
    """(C, H) the highest that each of a GRU's H numbers gets in each clause.

    `order` lists the sentences, the longest first. `inputs` (V, 3H) is what each word brings to the reset
    gate, the update gate and the proposed state, and `weights` (H, 3H) and `bias` (3H,) give what the state
    so far brings to them.
    """
    highest = np.full((clause_of[-1] + 1, STATE), -1, np.float32)
    states, gates = (
        np.empty((SIDE_BY_SIDE, STATE), np.float32),
        np.empty((SIDE_BY_SIDE, 3 * STATE), np.float32),
    )
    for group in range(0, len(order), SIDE_BY_SIDE):
        states[:], size = 0, min(SIDE_BY_SIDE, len(order) - group)
        for step in range(offsets[order[group] + 1] - offsets[order[group]]):
            while offsets[order[group + size - 1] + 1] - offsets[order[group + size - 1]] <= step:
                size -= 1
            for turn in range(size):
                _weigh(states, turn, weights, bias, gates)
            for turn in range(size):
                sentence = order[group + turn]
                place = offsets[sentence + 1] - 1 - step if backwards else offsets[sentence] + step
                for at in range(0, STATE, LANES):
                    word, gate = words[place] * 3 * STATE + at, turn * 3 * STATE + at
                    reset = _logistic(load(inputs, word) + load(gates, gate))
                    update = _logistic(load(inputs, word + STATE) + load(gates, gate + STATE))
                    proposed = _tanh(load(inputs, word + 2 * STATE) + reset * load(gates, gate + 2 * STATE))
                    state = proposed + update * (load(states, turn * STATE + at) - proposed)
                    store(states, turn * STATE + at, state)
                    clause = clause_of[place] * STATE + at
                    store(highest, clause, larger(load(highest, clause), state))
    return highest


@njit(cache=True, nogil=True)
def highest_rows(values: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """For each owner, the highest in each column of its rows. `np.maximum.reduceat` is many times slower."""
    width = values.shape[1]
    highest = np.full((owners[-1] + 1, width), -1, np.float32)
    for row in range(len(values)):
        for at in range(0, width, LANES):
            place = owners[row] * width + at
            store(highest, place, larger(load(highest, place), load(values, row * width + at)))
    return highest
