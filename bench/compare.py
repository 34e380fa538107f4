"""Time Nearest and its peers in turn, compare their answers, and print tables of ratios.

Every peer runs once. Then ours and the fastest take turns, and each one's median is kept.
This process loads no data, since a child's peak memory starts from its parent's.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

from workloads import AUTO, AUTO_QUERIES, BUILD_AIM, FOLDER, GROUPS, GROWTH, ROOT, VERBS, Workload

NEAREST = str(ROOT / "target" / "release" / "nearest")
RUST = str(ROOT / "target" / "bench" / "release" / "bench")
# These pin OpenBLAS to slower kernels, which would flatter us.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    build: float = 0
    answer: Any = None


def execute(command: list[str], folder: Path) -> Run:
    """The time and peak memory of a whole process."""
    start = perf_counter()
    child = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE)
    assert child.stdout
    output = child.stdout.read().decode()
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(perf_counter() - start, usage.ru_maxrss * unit / 1e6, output)


def script(name: str, *arguments: str) -> list[str]:
    return [sys.executable, str(ROOT / "bench" / name), *arguments]


def prepared(data: str) -> Path:
    if not (FOLDER / data).is_dir():
        execute(script("data.py", data), ROOT)
    return FOLDER / data


def self_timed(work: Workload, who: str) -> Run:
    in_rust = who in ("ours", "kiddo", "linfa")
    command = [RUST, work.job, who, str(work.k)] if in_rust else script("peers.py", work.name, who)
    run = execute(command, prepared(work.data))
    return Run(**(vars(run) | json.loads(run.output.splitlines()[-1])))


def ours(work: Workload) -> Run:
    """The whole `nearest` process, where there is a verb for the job."""
    words = {
        "search": f"search x.npy q.npy -k {work.k} --metric {work.metric} -o ours.npy",
        "tune": f"tune x.npy --labels y.npy --max-k {work.k}",
        "small": f"tune table.csv --max-k {work.k}",
        "kmeans": f"cluster x.npy -k {work.k} --init start{work.k}.npy --max-steps 20",
        "read": "inspect table.csv",
    }
    if work.job not in words:
        return self_timed(work, "ours")
    run = execute([NEAREST, *words[work.job].split(), "--json"], prepared(work.data))
    said = json.loads(run.output)
    if "curve" in said:
        run.answer = said["curve"][0]["errors"]
    else:
        run.answer = said.get("inertia", said.get("rows"))
    return run


def agreement(work: Workload, our: Run, their: Run) -> str:
    if work.job in ("search", "single"):
        return execute(script("agree.py", work.name), prepared(work.data)).output.strip()
    what = {"kmeans": "inertia", "network": "right", "approximate": "recall", "read": "rows"}
    return f"{what.get(work.job, '1-NN errors')} {our.answer:.6g} / {their.answer:.6g}"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def race(work: Workload, runs: int, every_peer: bool) -> bool:
    """Prints a workload's row, and says whether our answers were right."""
    if work.job == "approximate":
        exact = f"search x.npy q.npy -k {work.k} -o truth.npy"
        execute([NEAREST, *exact.split()], prepared(work.data))
    our_runs, first, verdicts = [ours(work)], {}, {}
    for peer in work.peers if every_peer else work.peers[:1]:
        first[peer] = self_timed(work, peer)
        verdicts[peer] = agreement(work, our_runs[0], first[peer])
    fastest = min(first, key=lambda peer: first[peer].seconds)
    their_runs = [first[fastest]]
    for _ in range(runs - 1):
        our_runs.append(ours(work))
        their_runs.append(self_timed(work, fastest))

    memory = " / ".join(f"{max(r.megabytes for r in side):.0f}" for side in (our_runs, their_runs))
    timings = [("seconds", work.title, work.aim), ("build", "the same, the build", BUILD_AIM)]
    for field, title, aim in timings[: 2 if work.job == "approximate" else 1]:
        times = {peer: getattr(run, field) for peer, run in first.items()}
        times[fastest] = median(getattr(run, field) for run in their_runs)
        best, *others = sorted(times, key=times.__getitem__)
        our_time = median(getattr(run, field) for run in our_runs)
        ratio = f"**{times[best] / our_time:.1f}x**" + (f" ({aim}x)" if aim else "")
        rest = ", ".join(f"{peer} {times[peer]:.2f}" for peer in others)
        peer_time = f"{best} {times[best]:.2f}"
        row(title, f"{our_time:.3f}", peer_time, ratio, memory, verdicts[best], rest)

    wrong = [peer for peer, verdict in verdicts.items() if verdict.startswith("WRONG")]
    if wrong:
        print(f"{work.name}: {', '.join(wrong)} found nearer rows", file=sys.stderr)
    return not wrong


def auto(runs: int) -> None:
    """The time of `auto` over that of the best exact index, with the builds."""
    heading("auto", "Data", *(f"{queries:,} queries" for queries in AUTO_QUERIES))
    for data, k in AUTO.items():
        cells = []
        for queries in AUTO_QUERIES:
            times: dict[str, list[float]] = {"auto": [], "scan": [], "kd": [], "ball": []}
            for method in list(times) * (2 * runs + 1):
                run = execute([RUST, f"index-{queries}", method, str(k)], prepared(data))
                times[method].append(json.loads(run.output)["seconds"])
            medians = {method: median(seconds) for method, seconds in times.items()}
            chosen = medians.pop("auto")
            best = min(medians, key=medians.__getitem__)
            cells.append(f"{chosen / medians[best]:.2f} of {best}")
        row(data, *cells)


def verbs() -> None:
    """Single runs at ten times the usual size, and how time and memory grew on the way there."""
    heading("verbs", "`nearest`", *(f"Ten times the {what}" for what in GROWTH))
    for verb in VERBS:
        cells = []
        for shapes in GROWTH.values():
            folders = [prepared("-".join(["verbs", *map(str, shape)])) for shape in shapes]
            usual, large = (execute([NEAREST, *verb.split()], folder) for folder in folders)
            slower, larger = large.seconds / usual.seconds, large.megabytes / usual.megabytes
            time = f"{large.seconds:.2f} s ({slower:.0f}x)"
            cells.append(f"{time}, {large.megabytes:.0f} MB ({larger:.0f}x)")
        row(f"`{verb}`", *cells)


def main() -> int:
    names = [*GROUPS, "auto", "verbs", *(work.name for group in GROUPS.values() for work in group)]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(names)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="turns for each side (default: 3)")
    parser.add_argument("--quick", action="store_true", help="only the peer that is listed first")
    options = parser.parse_args()
    if unknown := set(options.only) - set(names):
        parser.error(f"no such workload: {', '.join(unknown)}")

    only, right = set(options.only or names), True
    for group, workloads in GROUPS.items():
        if chosen := [work for work in workloads if {group, work.name} & only]:
            columns = ["Ours, s", "Fastest peer, s", "Ratio (aim)", "Peak MB, ours / peer"]
            heading(group, "Workload", *columns, "Answers, ours / peer", "Other peers, s")
            for work in chosen:
                right &= race(work, options.runs, not options.quick)
    if "auto" in only:
        auto(options.runs)
    if "verbs" in only:
        verbs()
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
