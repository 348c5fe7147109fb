"""One sweep of collapsed Gibbs sampling, for LDA and for the two-level model, 16 topics at a time.

A *unit* is what has its own mix of topics: a review in LDA, a sentence in the two-level model. A *group* is
several units that are visited side by side, and a *batch* is one token from each of them. Count matrices are
float32, with a column for each topic, padded to whole blocks of LANES; the product topics' blocks follow the
others. LDA is the case with none.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

# vectors.py: 8f458ecb
from pipeline.models.kernels.vectors import (
    INLINED,
    LANES,
    UNCOUNTED,
    Blocks,
    count_below,
    load,
    prefetch,
    running_sum,
    shifted,
    spread,
    spread_last,
    store,
    total,
)


class State(NamedTuple):
    """N tokens in the order that they are visited, and the counts that their topics imply.

    Units' counts would fill the processor's cache, so they are made afresh for each group.
    """

    words: np.ndarray  # (N,) int32
    topics: np.ndarray  # (N,) int16, as columns
    batch_offsets: np.ndarray  # into the tokens
    group_offsets: np.ndarray  # into the batches
    unit_products: np.ndarray  # (U,) int32
    product_topic: np.ndarray  # (P, product columns)
    word_topic: np.ndarray  # (V, all columns)
    totals: np.ndarray  # (all columns,) float64, which stays exact past 2**24
    random: np.ndarray  # (1,) uint64
    unit_topic: np.ndarray  # scratch: (units in a group, all columns)


class Scratch(NamedTuple):
    """A sweep's working space, with a row for each unit of a group."""

    context: np.ndarray  # (units, product columns) the prior, plus the counts of the product's other units
    context_totals: np.ndarray  # (units,)
    switches: np.ndarray  # (units,) tokens about the product
    running: np.ndarray  # (units, all columns) a token's weights, added up block by block
    points: np.ndarray  # (units, LANES)
    inverse_totals: np.ndarray  # (all columns,)


@njit(**UNCOUNTED)
def _count_units(
    topics: np.ndarray, batch_offsets: np.ndarray, first: int, after: int, unit_topic: np.ndarray
) -> int:
    """Fill `unit_topic` for the group with these batches. Returns how many of its units have a token."""
    for at in range(0, unit_topic.size, LANES):
        store(unit_topic, at, spread(0))
    for batch in range(first, after):
        start = batch_offsets[batch]
        for unit in range(batch_offsets[batch + 1] - start):
            # Unsigned indices spare numba its test for negative ones.
            unit_topic[np.uintp(unit), np.uintp(topics[np.uintp(start + unit)])] += np.float32(1)
    return batch_offsets[first + 1] - batch_offsets[first]


@njit(**INLINED)
def _count_batch(
    state: State, switches: np.ndarray, first: int, size: int, change: np.float32, width: int, columns: int
) -> None:
    """Add a batch's tokens to the counts, or take them out."""
    for unit in range(size):
        word, topic = state.words[np.uintp(first + unit)], state.topics[np.uintp(first + unit)]
        state.word_topic.flat[np.uintp(word * columns + topic)] += change
        state.unit_topic.flat[np.uintp(unit * columns + topic)] += change
        state.totals[np.uintp(topic)] += change
    for unit in range(size if columns > width else 0):
        switches[np.uintp(unit)] += change * np.float32(state.topics[np.uintp(first + unit)] >= width)


@njit(**UNCOUNTED)
def _count_products(
    product_topic: np.ndarray, products: np.ndarray, unit_topic: np.ndarray, change: np.float32
) -> None:
    """Add a group's units to the counts of their `products`, or take them out."""
    columns, product_width = unit_topic.shape[1], product_topic.shape[1]
    for unit in range(len(products)):
        own, row = (unit + 1) * columns - product_width, products[unit] * product_width
        for at in range(0, product_width, LANES):
            counts = load(product_topic, row + at) + spread(change) * load(unit_topic, own + at)
            store(product_topic, row + at, counts)


@njit(**UNCOUNTED)
def _read_products(state: State, scratch: Scratch, priors: np.ndarray, first_unit: int, size: int) -> None:
    """Fill in what a group's units know of their products, and ask for the next group's counts."""
    columns, product_width = state.unit_topic.shape[1], state.product_topic.shape[1]
    width = columns - product_width
    for unit in range(size):
        row = state.unit_products[first_unit + unit] * product_width
        later = state.unit_products[min(first_unit + size + unit, len(state.unit_products) - 1)]
        switch = context_total = spread(0)
        for at in range(0, product_width, LANES):
            prefetch(state.product_topic, later * product_width + at)
            own = load(state.unit_topic, unit * columns + width + at)
            context = load(state.product_topic, row + at) - own + load(priors, width + at)
            store(scratch.context, unit * product_width + at, context)
            switch, context_total = switch + own, context_total + context
        scratch.switches[unit], scratch.context_totals[unit] = total(switch), total(context_total)


@njit(cache=True, nogil=True, **UNCOUNTED)
def sweep(
    state: State,
    scratch: Scratch,
    priors: np.ndarray,
    beta: float,
    switch_prior: np.float32,
    column_at: np.ndarray,
    topic_blocks: Blocks,
    all_blocks: Blocks,
) -> None:
    """Draw every token's topic again. `priors` has a value for each column, 0 in the padding.

    A batch leaves the counts, is drawn, and comes back. With one unit in a group, this is exact. Every
    step is a short loop over the batch, so that the processor can work on many tokens at once.
    """
    words, topics, batch_offsets, group_offsets, unit_products, product_topic = state[:6]
    word_topic, totals, unit_topic = state.word_topic, state.totals, state.unit_topic
    context, context_totals, switches, running, points, inverse_totals = scratch
    width, columns = len(topic_blocks) * LANES, len(all_blocks) * LANES
    betas, beta_sum, random, one = spread(beta), len(word_topic) * beta, state.random[0], np.float32(1)
    for group in range(len(group_offsets) - 1):
        first_batch, after_batch, first_unit = (
            group_offsets[group],
            group_offsets[group + 1],
            group * len(points),
        )
        units = _count_units(topics, batch_offsets, first_batch, after_batch, unit_topic)
        if columns > width:
            _read_products(state, scratch, priors, first_unit, units)
            _count_products(product_topic, unit_products[first_unit : first_unit + units], unit_topic, -one)
        for batch in range(first_batch, after_batch):
            first, size = batch_offsets[batch], batch_offsets[batch + 1] - batch_offsets[batch]
            _count_batch(state, switches, first, size, -one, width, columns)
            for column in range(columns):
                inverse_totals[column] = np.float32(priors[column] > 0) / np.float32(
                    totals[column] + beta_sum
                )
            for unit in range(size):
                word, row, summed = words[np.uintp(first + unit)] * columns, unit * columns, spread(0)
                coming = words[np.uintp(min(first + size + unit, len(words) - 1))] * columns
                for at in range(0, width, LANES):
                    prefetch(word_topic, coming + at)
                    # (n[k,w] + beta) / (n[k] + V beta) * (n[d,k] + alpha[k]): Griffiths and Steyvers, eq. 5
                    phi = (load(word_topic, word + at) + betas) * load(inverse_totals, at)
                    summed = summed + phi * (load(unit_topic, row + at) + load(priors, at))
                    store(running, row + at, summed)
                switch = switches[np.uintp(unit)]
                gate = spread((switch + switch_prior) / (switch + context_totals[np.uintp(unit)]))
                for at in range(width, columns, LANES):
                    prefetch(word_topic, coming + at)
                    phi = (load(word_topic, word + at) + betas) * load(inverse_totals, at)
                    mix = load(unit_topic, row + at) + load(context, unit * (columns - width) + at - width)
                    summed = summed + phi * mix * gate
                    store(running, row + at, summed)
                # The weights lie end to end, lane by lane. The draw is how many end before a random point.
                random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)  # Knuth's
                uniform = np.float32(np.int32(random >> np.uint64(40)) + 1) * np.float32(2.0**-24)
                ends = running_sum(summed)
                store(points, unit * LANES, spread_last(ends) * spread(uniform) - shifted(ends))
            for unit in range(size):
                place, point = 0, load(points, unit * LANES)
                for at in range(0, columns, LANES):
                    place += count_below(load(running, unit * columns + at), point)
                topics[np.uintp(first + unit)] = column_at[np.uintp(place)]
            _count_batch(state, switches, first, size, one, width, columns)
        if columns > width:
            _count_products(product_topic, unit_products[first_unit : first_unit + units], unit_topic, one)
    state.random[0] = random


@njit(cache=True, nogil=True, **UNCOUNTED)
def count_all(state: State) -> None:
    words, topics, batch_offsets, group_offsets, unit_products, product_topic = state[:6]
    for token in range(len(words)):
        state.word_topic[np.uintp(words[token]), np.uintp(topics[token])] += np.float32(1)
        state.totals[np.uintp(topics[token])] += 1
    for group in range(len(group_offsets) - 1 if product_topic.shape[1] else 0):
        first_unit, first, after = (
            group * len(state.unit_topic),
            group_offsets[group],
            group_offsets[group + 1],
        )
        units = _count_units(topics, batch_offsets, first, after, state.unit_topic)
        _count_products(
            product_topic, unit_products[first_unit : first_unit + units], state.unit_topic, np.float32(1)
        )


@njit(cache=True, nogil=True, **UNCOUNTED)
def tally_units(state: State, found: np.ndarray) -> None:
    """Fill `found` (topic columns + 1, longest unit + 1) with how many units hold each count above 0.

    Its last row is that of the switch: all product topics together.
    """
    topics, batch_offsets, group_offsets, unit_topic = *state[1:4], state.unit_topic
    switch = len(found) - 1
    for group in range(len(group_offsets) - 1):
        for at in range(0, unit_topic.size, LANES):
            store(unit_topic, at, spread(0))
        for batch in range(group_offsets[group], group_offsets[group + 1]):
            for unit in range(batch_offsets[batch + 1] - batch_offsets[batch]):
                topic = np.uintp(min(topics[np.uintp(batch_offsets[batch] + unit)], switch))
                unit_topic[np.uintp(unit), topic] += np.float32(1)
                found[topic, np.uintp(np.int32(unit_topic[np.uintp(unit), topic]))] += 1
    # So far it says how many units reach each count.
    for row in range(len(found)):
        for count in range(1, found.shape[1] - 1):
            found[row, count] -= found[row, count + 1]


@njit(cache=True, nogil=True)
def merger_gains(state: State, k: int) -> np.ndarray:
    """(k, k), below the diagonal: how much the sum of n log n would rise if two topics were added up."""
    topics, batch_offsets, group_offsets, unit_topic = *state[1:4], state.unit_topic
    rise = np.zeros((k, k))
    _add_gains(state.word_topic, rise)
    for group in range(len(group_offsets) - 1):
        _count_units(topics, batch_offsets, group_offsets[group], group_offsets[group + 1], unit_topic)
        _add_gains(unit_topic, rise)
    return rise


@njit
def _add_gains(counts: np.ndarray, rise: np.ndarray) -> None:
    filled, alone = np.empty(len(rise), np.intp), np.empty(len(rise))
    for row in range(len(counts)):
        found = 0
        for column in range(len(rise)):
            count = np.float64(counts[row, column])
            if count > 0:
                filled[found], alone[found] = column, count * math.log(count)
                for other in range(found):
                    both = count + counts[row, filled[other]]
                    rise[column, filled[other]] += both * math.log(both) - alone[found] - alone[other]
                found += 1
