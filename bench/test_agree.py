"""The benchmark's check of answers must be able to fail."""

import numpy as np
from agree import distances, verdict


def test_distances_follow_each_metric() -> None:
    query, neighbours = np.array([[3.0, 0.0]]), np.array([[[0.0, 4.0]]])
    for metric, wanted in [("euclidean", 5), ("manhattan", 7), ("chebyshev", 4)]:
        assert distances(metric, query, neighbours) == wanted


def test_only_a_nearer_row_from_the_peer_is_wrong() -> None:
    near, far = np.array([[1.0, 2.0]]), np.array([[1.0, 2.001]])
    assert verdict(near, near) == "same distances"
    assert verdict(near, far) == "peer farther on 50.00%"
    assert verdict(far, near).startswith("WRONG")
