import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pipeline.models.ranking import top_ids


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=12), st.integers(1, 14))
def test_the_ranking_is_that_of_a_plain_sort_with_ties_and_with_few_or_no_words_shown(words, n):
    scores, shown = map(np.array, zip(*words, strict=True))
    expected = sorted(np.flatnonzero(shown), key=lambda word: -scores[word])[:n]
    assert top_ids(scores[None], n, shown).tolist() == [expected]
