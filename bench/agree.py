"""Compare our neighbours with a peer's, in their data's folder: `agree.py WORKLOAD`.

Peers break ties in their own ways and measure in f32, so rows may differ. What must hold is that,
measured in f64, none of our neighbours is farther away than the peer's of the same rank.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workloads import WORKLOADS

Array = NDArray[Any]
CHECKED = 500  # Queries, spread evenly.


def distances(metric: str, queries: Array, neighbours: Array) -> Array:
    a, b = queries[:, None, :].astype("f8"), neighbours.astype("f8")
    if metric == "cosine":
        a, b = (rows / np.linalg.norm(rows, axis=2, keepdims=True) for rows in (a, b))
    order = {"manhattan": 1, "chebyshev": np.inf}.get(metric, 2)
    return np.sort(np.linalg.norm(a - b, ord=order, axis=2), axis=1)


def verdict(ours: Array, theirs: Array) -> str:
    if (ours > theirs * (1 + 1e-9)).any():
        return "WRONG: the peer found nearer rows"
    worse = (theirs > ours * (1 + 1e-9)).mean()
    return f"peer farther on {worse:.2%}" if worse else "same distances"


if __name__ == "__main__":
    work, x, q = WORKLOADS[sys.argv[1]], np.load("x.npy", "r"), np.load("q.npy", "r")
    some = slice(None, None, max(1, len(q) // CHECKED))
    found = (np.load(name, "r").reshape(len(q), -1)[some] for name in ["ours.npy", "theirs.npy"])
    print(verdict(*(distances(work.metric, q[some], x[rows]) for rows in found)))
