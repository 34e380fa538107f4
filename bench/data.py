"""Make one data set of the benchmark: `data.py NAME` fills the folder of that name."""

import gzip
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from workloads import FOLDER, ROOT

Array = NDArray[Any]
Arrays = dict[str, Array]
random = np.random.default_rng(2027)


def fashion(dtype: str = "f4", queries: int = 10_000) -> Arrays:
    folder = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
    if not folder.is_dir():
        sys.exit("Install Debian's dataset-fashion-mnist, or set FASHION_MNIST to its folder.")

    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((folder / name).read_bytes()), "u1", offset=header)

    arrays = {}
    for part, x, y in [("train", "x", "y"), ("t10k", "q", "qy")]:
        pixels = read(f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 784)
        arrays[x] = pixels if dtype == "u1" else (pixels / 255).astype(dtype)
        arrays[y] = read(f"{part}-labels-idx1-ubyte.gz", 8).astype("i8")
    return arrays | {"q": arrays["q"][:queries], "qy": arrays["qy"][:queries]}


def split(points: Array, queries: int, dtype: str = "f4") -> Arrays:
    return {"x": points[queries:].astype(dtype), "q": points[:queries].astype(dtype)}


def gaussian(rows: int, width: int) -> Array:
    return random.standard_normal((rows, width), dtype=np.float32)


def clustered(rows: int, width: int, clusters: int, spread: float) -> Array:
    centres = spread * gaussian(clusters, width)
    return np.asarray(centres[random.integers(clusters, size=rows)] + gaussian(rows, width))


def labelled(rows: int, width: int) -> Arrays:
    x = gaussian(rows, width)
    return {"x": x, "y": (x[:, :3] + gaussian(rows, 3)).argmax(axis=1)}


def embeddings(rows: int) -> Array:
    """Many loose topics, with variance that falls slowly from axis to axis."""
    turn = np.linalg.qr(gaussian(384, 384)).Q
    return np.asarray((clustered(rows, 384, 500, 0.7) * np.arange(1, 385) ** -0.35) @ turn)


def skewed(rows: int) -> Array:
    return np.asarray(1000 + random.lognormal(size=(rows, 21)) * random.lognormal(size=21))


ARRAYS: dict[str, Callable[[], Arrays]] = {
    "fashion": fashion,
    "fashion_few": lambda: fashion(queries=1000),
    "fashion_bytes": lambda: fashion("u1", 2000),
    "clusters32": lambda: split(clustered(110_000, 32, 50, 4), 10_000),
    "clusters32_large": lambda: split(clustered(1_010_000, 32, 50, 4), 10_000),
    "gauss128": lambda: split(gaussian(110_000, 128), 10_000),
    "gauss8": lambda: split(gaussian(220_000, 8), 20_000),
    "uniform3": lambda: split(random.random((1_200_000, 3)), 200_000),
    "uniform3_large": lambda: split(random.random((12_000_000, 3)), 2_000_000),
    "labelled16": lambda: labelled(20_000, 16),
    "tall8": lambda: {"x": gaussian(1_000_000, 8)},
    "tall8_large": lambda: {"x": gaussian(10_000_000, 8)},
    "embeddings": lambda: split(embeddings(55_000), 5000),
    "skewed21": lambda: split(skewed(158_000), 8000, "f8"),
    "repeats5": lambda: split(random.poisson(1.5, (330_000, 5)), 30_000),
    "uniform50": lambda: split(random.random((44_000, 50)), 4000),
    "few96": lambda: split(gaussian(400_020, 96), 20),
    "small24": lambda: split(random.lognormal(0, 0.6, (205_000, 24)), 200_000),
    "flat40": lambda: split(gaussian(86_000, 7) @ gaussian(7, 40) + gaussian(86_000, 40) / 9, 6000),
    "towns3": lambda: split(clustered(1_000_000, 3, 900, 60), 700_000),
    "many12": lambda: split(gaussian(1_002_000, 12), 1_000_000),
}


def mixed(rows: int) -> pl.DataFrame:
    """Like a shop's records: counts, prices with gaps, measurements, and a few kinds of word."""
    columns: dict[str, Any] = {"id": np.arange(rows)}
    for at in range(3):
        price = random.lognormal(3, 1.5, rows).round(2)
        columns[f"count{at}"] = random.poisson(4 * 10**at, rows)
        columns[f"price{at}"] = np.where(random.random(rows) < 0.03, np.nan, price)
        columns[f"size{at}"] = random.standard_normal(rows)
        columns[f"kind{at}"] = np.array(["ash", "elm", "oak", "willow"])[
            random.integers(4, size=rows)
        ]
    return pl.DataFrame(columns).fill_nan(None)


def write_tables(folder: Path, rows: int, width: int, classes: int) -> None:
    """Overlapping classes in table.csv, and the same rows with an amount in amounts.csv."""
    y = random.integers(classes, size=rows)
    x = gaussian(classes, width)[y] * 2.5 / width**0.5 + gaussian(rows, width)
    amounts = pl.Series("target", x[:, :5].sum(axis=1) + gaussian(rows, 1)[:, 0])
    names = pl.Series("class", np.char.add("c", y.astype(str)))
    for name, target in [("table", names), ("amounts", amounts)]:
        pl.DataFrame(x).with_columns(target).write_csv(folder / f"{name}.csv", float_precision=4)


def write(name: str, folder: Path) -> None:
    if name == "iris":
        shutil.copy(ROOT / "fixtures" / "iris.csv", folder / "table.csv")
    elif name == "large_csv":
        pl.DataFrame(gaussian(526_000, 20)).write_csv(folder / "table.csv", float_precision=6)
    elif name == "mixed_csv":
        mixed(730_000).write_csv(folder / "table.csv")
    elif name.startswith("verbs-"):
        write_tables(folder, *map(int, name.split("-")[1:]))
    else:
        arrays = ARRAYS[name]()
        # k-means starts from the first rows.
        starts = {f"start{k}": arrays["x"][:k] for k in (32, 64)}
        for part, array in (arrays | starts).items():
            np.save(folder / f"{part}.npy", array)


if __name__ == "__main__":
    unfinished = FOLDER / "unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    write(sys.argv[1], unfinished)
    unfinished.rename(FOLDER / sys.argv[1])
