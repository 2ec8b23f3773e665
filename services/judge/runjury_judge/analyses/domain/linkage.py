"""Groups vectors by average linkage, in time and memory that grow in step with their number.

Exact linkage is quadratic, so it is done on a bounded sample. The other vectors join the group that they would have
been linked to, and what joins none is sampled again.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Positions = NDArray[np.intp]

SAMPLE = 1500
_GATHERING_ROUNDS = 4
"""Only so many samples gather from all that is left, or texts that are all unlike would cost quadratic time."""


def link(vectors: Matrix, weights: Sequence[int], threshold: float) -> list[list[int]]:
    """The positions in each group, the most typical first. The vectors have length 1.

    Two groups are one if the mean cosine between their members reaches `threshold`. A weight says how often a vector
    occurred: heavy ones are sampled first, and count for more in what is typical.
    """
    weight = np.asarray(weights, np.float32)
    shuffled = np.random.default_rng(0).permutation(len(vectors))
    left = shuffled[np.argsort(-weight[shuffled], kind="stable")]
    groups: list[list[int]] = []
    rounds = 0
    while len(left):
        sample = left[:SAMPLE]
        left = left[SAMPLE:]
        linked = [sample[members].tolist() for members in _exactly(vectors[sample], threshold)]
        if len(left) and (rounds := rounds + 1) <= _GATHERING_ROUNDS:
            left = _gather(vectors, linked, left, threshold)
        groups += linked
    return [_typical_first(vectors, weight, np.sort(group)) for group in groups]


def mean_cosine(vectors: Matrix) -> float:
    """The mean cosine over all pairs of two different vectors."""
    count = len(vectors)
    total = vectors.sum(axis=0)
    return (float(total @ total) - count) / (count * (count - 1))


def _exactly(vectors: Matrix, threshold: float) -> Iterator[list[int]]:
    """Exact linkage, by the nearest-neighbour chain: groups that are each other's nearest merge in any order."""
    alike = vectors @ vectors.T
    # A product of matrices need not be symmetric in its last digit, and a chain could then run in a circle.
    alike = np.maximum(alike, alike.T)
    np.fill_diagonal(alike, -np.inf)
    groups = {at: [at] for at in range(len(vectors))}
    chain: list[int] = []
    while groups:
        chain = chain or [next(iter(groups))]
        top = chain[-1]
        nearest = int(alike[top].argmax())
        if alike[top, nearest] < threshold:
            alike[:, top] = -np.inf
            yield groups.pop(chain.pop())
        elif len(chain) > 1 and alike[top, chain[-2]] >= alike[top, nearest]:
            other = chain[-2]
            del chain[-2:]
            share = len(groups[top]) / (len(groups[top]) + len(groups[other]))
            merged = alike[top] * share + alike[other] * (1 - share)
            # Rounding must not bring the merged group nearer to a third than both its halves were.
            alike[top] = alike[:, top] = np.minimum(merged, np.maximum(alike[top], alike[other]))
            alike[:, other] = -np.inf
            groups[top] += groups.pop(other)
        else:
            chain.append(nearest)


def _gather(vectors: Matrix, groups: list[list[int]], left: Positions, threshold: float) -> Positions:
    """Adds to the groups what belongs to them, and returns the rest."""
    # The product with a group's mean, which is shorter than 1, is the mean cosine with its members.
    means = np.stack([vectors[group].mean(axis=0) for group in groups])
    rest = []
    for start in range(0, len(left), SAMPLE):
        some = left[start : start + SAMPLE]
        alike = vectors[some] @ means.T
        joins = alike.max(axis=1) >= threshold
        for position, group in zip(some[joins].tolist(), alike.argmax(axis=1)[joins].tolist(), strict=True):
            groups[group].append(position)
        rest.append(some[~joins])
    return np.concatenate(rest)


def _typical_first(vectors: Matrix, weight: Matrix, group: Positions) -> list[int]:
    members = vectors[group]
    ordered: list[int] = group[np.argsort(-(members @ (weight[group] @ members)), kind="stable")].tolist()
    return ordered
