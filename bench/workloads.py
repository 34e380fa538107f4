"""What is timed, against whom, and the least ratio that is aimed for."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "target" / "bench" / "data"


@dataclass(frozen=True)
class Workload:
    name: str
    title: str
    job: str
    data: str
    peers: tuple[str, ...]
    aim: float | None = None
    k: int = 10
    metric: str = "euclidean"


BRUTE = ("intelex", "faiss", "scikit-learn")
TREES = ("kiddo", "intelex-kd", "scipy", "linfa")
KMEANS = ("scikit-learn", "intelex", "faiss")

# fmt: off
GROUPS = {
    "main": [
        Workload("fashion", "Fashion-MNIST 60,000 x 784, 10,000 queries",
                 "search", "fashion", BRUTE, 3),
        Workload("manhattan", "the same, Manhattan, 1,000 queries",
                 "search", "fashion_few", BRUTE, 2, metric="manhattan"),
        Workload("clusters", "100,000 x 32 in 50 clusters, 10,000 queries",
                 "search", "clusters32", BRUTE, 3),
        Workload("gauss128", "100,000 x 128 Gaussian, 10,000 queries",
                 "search", "gauss128", BRUTE, 1.5),
        Workload("uniform3", "1,000,000 x 3 uniform, 200,000 queries",
                 "search", "uniform3", TREES, 1.5),
        Workload("gauss8", "200,000 x 8 Gaussian, 20,000 queries",
                 "search", "gauss8", TREES, 1.5),
        Workload("tune", "leave-one-out, k = 1 to 50, 20,000 x 16",
                 "tune", "labelled16", ("intelex", "scikit-learn"), 2, k=50),
        Workload("kmeans-wide", "k-means, 20 steps, Fashion-MNIST, 64 centres",
                 "kmeans", "fashion", KMEANS, 2, k=64),
        Workload("kmeans-tall", "k-means, 20 steps, 1,000,000 x 8, 32 centres",
                 "kmeans", "tall8", (*KMEANS, "linfa"), 2, k=32),
        Workload("network", "network 784-128-10, an epoch of Fashion-MNIST",
                 "network", "fashion", ("pytorch", "scikit-learn"), 2),
        Workload("approximate", "recall 0.99 on Fashion-MNIST, 10,000 queries",
                 "approximate", "fashion", ("faiss", "hnswlib"), 2),
        Workload("csv", "reading a 100 MB CSV of numbers",
                 "read", "large_csv", ("polars", "pandas"), 0.8),
        Workload("iris", "a 150-row CSV: read, scale, choose k",
                 "small", "iris", ("scikit-learn",), 100, k=50),
    ],
    "ends": [
        Workload("few", "400,000 x 96 Gaussian, 20 queries",
                 "search", "few96", BRUTE[:2], k=1),
        Workload("many", "2,000 x 12 Gaussian, 1,000,000 queries",
                 "search", "many12", BRUTE[:2], k=1),
        Workload("single3", "200,000 single queries from Rust, 1,000,000 x 3",
                 "single", "uniform3", ("kiddo",)),
        Workload("single8", "20,000 single queries from Rust, 200,000 x 8",
                 "single", "gauss8", ("kiddo",)),
        Workload("mixed-csv", "reading an 80 MB CSV of numbers, words and gaps",
                 "read", "mixed_csv", ("polars", "pandas")),
    ],
    "other": [
        Workload("bytes", "Fashion-MNIST as bytes, k = 100, 2,000 queries",
                 "search", "fashion_bytes", BRUTE[:2], k=100),
        Workload("cosine", "50,000 x 384 like embeddings, cosine, 5,000 queries",
                 "search", "embeddings", BRUTE[:2], metric="cosine"),
        Workload("skewed", "150,000 x 21 skewed and offset f64, 8,000 queries",
                 "search", "skewed21", ("intelex", "intelex-kd", "scipy"), k=7),
        Workload("repeats", "300,000 x 5 with heavy repeats, 30,000 queries",
                 "search", "repeats5", ("intelex-kd", "scipy"), k=25),
        Workload("chebyshev", "40,000 x 50 uniform, Chebyshev, 4,000 queries",
                 "search", "uniform50", BRUTE[:2], k=3, metric="chebyshev"),
        Workload("small-table", "5,000 x 24 log-normal, 200,000 queries",
                 "search", "small24", BRUTE[:2], k=5),
        Workload("flat", "80,000 x 40 near 7 dimensions, 6,000 queries",
                 "search", "flat40", ("intelex", "intelex-kd", "faiss"), k=15),
        Workload("towns", "300,000 x 3 in 900 clusters, 700,000 queries",
                 "search", "towns3", TREES[:2], k=4),
    ],
    "large": [
        Workload("clusters-10x", "1,000,000 x 32 in 50 clusters, 10,000 queries",
                 "search", "clusters32_large", BRUTE[:1]),
        Workload("uniform3-10x", "10,000,000 x 3 uniform, 2,000,000 queries",
                 "search", "uniform3_large", TREES[:1]),
        Workload("kmeans-10x", "k-means, 20 steps, 10,000,000 x 8, 32 centres",
                 "kmeans", "tall8_large", KMEANS[:2], k=32),
    ],
}
# fmt: on

WORKLOADS = {workload.name: workload for group in GROUPS.values() for workload in group}

# The approximate index's build is timed in the same runs as its queries.
BUILD_AIM = 4

MODELS = ("centroid", "prototypes", "lvq", "perceptron", "logistic", "network")

# Each verb and each model on a CSV. No peer does these jobs whole, so there is no ratio.
VERBS = [
    "inspect table.csv",
    "tune table.csv",
    "evaluate table.csv -k 5",
    "fit table.csv -k 5 -o table.model",
    "predict table.model table.csv -o predicted.csv",
    "search table.csv -k 10 -o rows.npy",
    "cluster table.csv -k 8",
    "map table.csv -k 5 --plot map.svg",
    *(f"fit table.csv --model {model} -o other.model" for model in MODELS),
    *(f"fit amounts.csv --model {model} -o other.model" for model in ("ridge", "lasso")),
]

# The data and k on which `auto` is timed against each exact index, with few queries and with many.
AUTO = {"uniform3": 10, "gauss8": 10, "clusters32": 10, "many12": 1, "repeats5": 25,
        "small24": 5, "flat40": 15, "towns3": 4, "uniform50": 3}  # fmt: skip
AUTO_QUERIES = (100, 4000)

# Tables at the usual size and at ten times it, as rows, columns and classes.
GROWTH = {
    "rows": ((100_000, 6, 3), (1_000_000, 6, 3)),
    "columns": ((600, 1000, 3), (600, 10_000, 3)),
    "classes": ((20_000, 6, 100), (20_000, 6, 1000)),
}
