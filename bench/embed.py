"""Texts a second: `nearest embed` beside sentence-transformers, both running MiniLM on all cores.

    cargo build --release -p nearest --features pretrained
    pip install sentence-transformers
    python bench/embed.py

Our time is the whole process: loading the model, reading the file and writing the array. The
peer's is `encode` alone, with its model loaded and warm. The text is Python's own help pages.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# The peer pads each batch to its longest text, so its best batch size is not its default of 32.
BATCH_SIZES = [8, 32]


def workloads(count: int) -> dict[str, list[str]]:
    """Distinct sentences, and a tenth as many passages that mostly fill the model's window."""
    text = " ".join(" ".join(topics.values()).split())
    sentences = [s for s in dict.fromkeys(re.split(r"(?<=\.) ", text)) if len(s) < 300]
    passages = [text[start : start + 1200].strip() for start in range(0, len(text), 1200)]
    return {"sentences": sentences[:count], "passages": passages[: count // 10]}


def compare(nearest: str, peer: SentenceTransformer, texts: list[str], runs: int) -> str:
    ours: list[float] = []
    theirs: dict[int, list[float]] = {size: [] for size in BATCH_SIZES}
    with tempfile.TemporaryDirectory() as folder:
        lines, array = Path(folder, "texts.txt"), Path(folder, "texts.npy")
        lines.write_text("\n".join(texts), encoding="utf-8")
        for _ in range(runs):
            start = time.perf_counter()
            subprocess.run([nearest, "embed", lines, "-o", array], check=True, capture_output=True)
            ours.append(time.perf_counter() - start)
            for size, times in theirs.items():
                start = time.perf_counter()
                vectors = peer.encode(texts, batch_size=size)
                times.append(time.perf_counter() - start)
        cosine = (np.load(array) * vectors).sum(axis=1).min()
    our_rate = len(texts) / statistics.median(ours)
    rates = {size: len(texts) / statistics.median(times) for size, times in theirs.items()}
    peers = ", ".join(f"{rate:.0f}/s in batches of {size}" for size, rate in rates.items())
    ratio = our_rate / max(rates.values())
    return f"ours {our_rate:.0f}/s; peer {peers}; ratio {ratio:.2f}; least cosine {cosine:.6f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nearest", default="target/release/nearest")
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    flags = parser.parse_args()
    peer = SentenceTransformer(MODEL, device="cpu")
    peer.encode(["warm up"] * 32)
    for name, texts in workloads(flags.sentences).items():
        print(len(texts), name, compare(flags.nearest, peer, texts, flags.runs), flush=True)


if __name__ == "__main__":
    main()
