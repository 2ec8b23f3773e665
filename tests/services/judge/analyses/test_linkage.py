import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from runjury_judge.analyses.domain.linkage import SAMPLE, link


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def partition(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


@given(st.integers(0, 10**6), st.integers(2, 60), st.sampled_from([0.2, 0.5, 0.8]))
def test_a_sample_is_grouped_exactly_as_scipy_does_it(seed, count, threshold):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 4)))
    expected = fcluster(linkage(vectors, "average", "cosine"), 1 - threshold, "distance")
    assert set(map(frozenset, link(vectors, [1] * count, threshold))) == partition(expected)


@given(st.lists(st.sampled_from([(1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)]), min_size=1), st.floats(0, 1))
def test_every_vector_is_in_one_group_however_many_are_tied(rows, threshold):
    groups = link(unit(np.array(rows)), [1] * len(rows), threshold)
    assert sorted(at for group in groups for at in group) == list(range(len(rows)))


def test_groups_too_rare_for_the_first_sample_are_found_by_the_next():
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(43), [2 * SAMPLE] * 3 + [2] * 40)
    vectors = unit(np.eye(64)[labels] + random.normal(scale=0.05, size=(len(labels), 64)))
    assert set(map(frozenset, link(vectors, [1] * len(labels), 0.5))) == partition(labels)


def test_the_member_nearest_to_most_occurrences_leads_its_group():
    vectors = unit(np.array([[1, 0.0], [1, 0.2], [1, 0.4]]))
    assert link(vectors, [1, 1, 1], 0.5)[0][0] == 1
    assert link(vectors, [1, 1, 50], 0.5) == [[2, 1, 0]]
