"""Run one Python peer on one workload, in its data's folder: `peers.py WORKLOAD PEER`.

Prints JSON with `seconds`, which covers loading, building and querying, but not imports. Each job
imports only its own peer, so that peak memory is that peer's alone.
"""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from workloads import WORKLOADS, Workload

Array = NDArray[Any]
Outcome = dict[str, Any]


def load(name: str, dtype: str | None = None) -> Array:
    return np.asarray(np.load(f"{name}.npy"), dtype=dtype)


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = job()
    return perf_counter() - start, result


def learn(peer: str, module: str) -> Any:
    """A module of scikit-learn, or Intel's replacement for it."""
    return import_module(f"{'sklearnex' if peer.startswith('intelex') else 'sklearn'}.{module}")


def search(work: Workload, peer: str) -> Outcome:
    name = {"faiss": "faiss", "scipy": "scipy.spatial"}.get(peer)
    library = import_module(name) if name else learn(peer, "neighbors")

    def job() -> Any:
        narrow = peer == "faiss" or work.data == "fashion_bytes"
        x, q = (load(part, "f4" if narrow else None) for part in "xq")
        if peer == "scipy":
            return library.KDTree(x).query(q, work.k, workers=-1)[1]
        if peer == "faiss":
            metrics = {"euclidean": "L2", "manhattan": "L1", "chebyshev": "Linf"}
            if work.metric == "cosine":
                library.normalize_L2(x)
            metric = getattr(library, f"METRIC_{metrics.get(work.metric, 'INNER_PRODUCT')}")
            return library.knn(q, x, work.k, metric)[1]
        algorithm = "kd_tree" if peer.endswith("kd") else "brute"
        model = library.NearestNeighbors(
            n_neighbors=work.k, metric=work.metric, algorithm=algorithm, n_jobs=-1
        )
        return model.fit(x).kneighbors(q, return_distance=False)

    seconds, rows = timed(job)
    np.save("theirs.npy", rows)
    return {"seconds": seconds}


def curve(library: Any, x: Array, y: Array, max_k: int) -> list[int]:
    """Leave-one-out errors for every k, from one search and a running count of the votes."""
    model = library.NearestNeighbors(n_neighbors=max_k, algorithm="brute").fit(x)
    votes, errors = np.zeros((len(y), y.max() + 1), "i2"), []
    for voters in y[model.kneighbors(return_distance=False)].T:
        votes[np.arange(len(y)), voters] += 1
        errors.append(int((votes.argmax(axis=1) != y).sum()))
    return errors


def tune(work: Workload, peer: str) -> Outcome:
    library = learn(peer, "neighbors")
    seconds, errors = timed(lambda: curve(library, load("x"), load("y"), work.k))
    return {"seconds": seconds, "answer": errors[0]}


def small(work: Workload, peer: str) -> Outcome:
    """Gives no time, so the whole process is counted: starting up is the job here."""
    table = import_module("pandas").read_csv("table.csv")
    x = learn(peer, "preprocessing").StandardScaler().fit_transform(table.iloc[:, :-1])
    y = np.unique(table.iloc[:, -1], return_inverse=True)[1]
    return {"answer": curve(learn(peer, "neighbors"), x, y, work.k)[0]}


def kmeans(work: Workload, peer: str) -> Outcome:
    library = import_module("faiss") if peer == "faiss" else learn(peer, "cluster")

    def job() -> float:
        x, start = load("x"), load(f"start{work.k}")
        if peer == "faiss":
            model = library.Kmeans(x.shape[1], work.k, niter=20, max_points_per_centroid=len(x))
            model.train(x, init_centroids=start)
            return float(model.assign(x)[0].sum(dtype="f8"))
        return float(library.KMeans(work.k, init=start, max_iter=20, tol=0).fit(x).inertia_)

    seconds, inertia = timed(job)
    return {"seconds": seconds, "answer": inertia}


def network(_: Workload, peer: str) -> Outcome:
    """The median of three epochs, and the share of the test set that is then right."""
    x, y, q = load("x"), load("y"), load("q")
    if peer == "pytorch":
        torch = import_module("torch")
        layers = [torch.nn.Linear(784, 128), torch.nn.ReLU(), torch.nn.Linear(128, 10)]
        model = torch.nn.Sequential(*layers)
        adam = torch.optim.Adam(model.parameters(), fused=True)
        inputs, labels = torch.from_numpy(x), torch.from_numpy(y)

        def epoch() -> None:
            for rows in torch.randperm(len(x)).split(128):
                adam.zero_grad()
                scores = model(inputs.index_select(0, rows))
                torch.nn.functional.cross_entropy(scores, labels[rows]).backward()
                adam.step()

        times = [timed(epoch)[0] for _ in range(3)]
        answers = model(torch.from_numpy(q)).argmax(1).numpy()
    else:
        model = learn(peer, "neural_network").MLPClassifier((128,), batch_size=128, alpha=0)
        times = [timed(lambda: model.partial_fit(x, y, classes=range(10)))[0] for _ in range(3)]
        answers = model.predict(q)
    return {"seconds": sorted(times)[1], "answer": float((answers == load("qy")).mean())}


def approximate(work: Workload, peer: str) -> Outcome:
    """HNSW at the least effort that reaches the recall. Finding that effort is not counted."""
    library, x, q, truth = import_module(peer), load("x"), load("q"), load("truth")
    if peer == "faiss":
        index = library.IndexHNSWFlat(x.shape[1], 16)
        index.hnsw.efConstruction = 100
        build, _ = timed(lambda: index.add(x))
    else:
        index = library.Index("l2", x.shape[1])
        index.init_index(len(x), M=16, ef_construction=100)
        build, _ = timed(lambda: index.add_items(x))

    def ask(effort: int) -> Any:
        if peer == "faiss":
            return index.search(q, work.k, params=library.SearchParametersHNSW(efSearch=effort))[1]
        index.set_ef(effort)
        return index.knn_query(q, work.k)[0]

    effort, recall, seconds = 24, 0.0, 0.0
    while recall < 0.99:
        effort += 4
        seconds, rows = timed(lambda: ask(effort))  # noqa: B023 (it is called at once)
        recall = (rows[:, :, None] == truth[:, None, :]).any(axis=2).mean()
    return {"seconds": seconds, "build": build, "answer": recall}


def read(_: Workload, peer: str) -> Outcome:
    library = import_module(peer)
    seconds, table = timed(lambda: library.read_csv("table.csv"))
    return {"seconds": seconds, "answer": len(table)}


JOBS = {job.__name__: job for job in [search, tune, small, kmeans, network, approximate, read]}

if __name__ == "__main__":
    workload = WORKLOADS[sys.argv[1]]
    print(json.dumps(JOBS[workload.job](workload, sys.argv[2])))
