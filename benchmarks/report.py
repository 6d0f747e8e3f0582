#!/usr/bin/env python3
"""Runs kbcc and its peers, and prints each figure beside its target. See docs/performance.md."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import peers

POOLS = ["256x16-16-1", "4096x64-16-1", "65536x128-16-1"]
LAYERED = ["{}x{}-{}-{}".format(*shape) for shape in peers.LAYERED]
BIASES = ["decay", "quadratic", "rumelhart", "hyperbolic", "exponential"]
MILLION = "memory/1000000x100-16-1/"


def taken(run):
    """One thread's processor time leaves out what other jobs took; two threads need the clock."""
    return run["real_time" if "two_threads" in run["run_name"] else "cpu_time"]


def run_micro(program, *flags):
    """The fastest run of each case, by name."""
    with tempfile.NamedTemporaryFile("r") as out:
        subprocess.run([program / "kbcc-benchmark", f"--benchmark_out={out.name}", "--benchmark_min_time=0.03",
                        "--benchmark_enable_random_interleaving", *flags], check=True, stdout=subprocess.DEVNULL)
        printed = json.load(out)
    runs = [run for run in printed["benchmarks"] if run["run_type"] == "iteration" and "count" in run]
    runs.sort(key=lambda run: -taken(run))
    return printed["context"]["instruction_set"], {run["run_name"].removesuffix("/real_time"): run for run in runs}


def times_of(runs):
    return {name: taken(run) / run["count"] for name, run in runs.items()}


def flops(shape, source_weights=0):
    """Of a candidate epoch: a multiplication and an addition for each weight, forward and back."""
    rows, rest = shape.split("x")
    inputs, pool, _ = map(int, rest.split("-"))
    return 4 * int(rows) * (inputs * pool + source_weights)


def speed_rows(times):
    """(what, target, figures) for one instruction set. A figure is None where a peer is absent."""
    def over(work, who, shapes=LAYERED, base=None):
        """How many times as long `who` takes as kbcc."""
        return [times[f"{work}/{s}/{who}"] / times[f"{base or work}/{s}/kbcc"]
                if f"{work}/{s}/{who}" in times else None for s in shapes]

    def under(*arguments):
        return [1 / figure for figure in over(*arguments)]

    def worst_bias(work):
        return [100 * (max(each) - 1) for each in zip(*(over(work, f"{bias}_bias") for bias in BIASES))]

    def own(work, shapes=LAYERED, unit=1):
        return [times[f"{work}/{s}/kbcc"] * unit for s in shapes]

    pool, full, small, single = "candidate_epoch", "full_batch_epoch", "batch_64_epoch", "per_pattern_epoch"
    flop_time = times["peak/0x0-0-0/kbcc"]
    sources = zip(POOLS, over(pool, "four_4-8-1_sources", POOLS))
    yield "The core's peak, GFLOP/s", "", [1e-3 / flop_time]
    yield "Candidate epoch, us", "", own(pool, POOLS)
    yield "- times FANN", ">= 30", over(pool, "fann", POOLS)
    yield "- % of the peak, middle shape", ">= 60", [100 * flops(POOLS[1]) * flop_time / own(pool, POOLS)[1]]
    yield "- with sources, share of the FLOP rate", ">= 0.5", [flops(s, 160) / flops(s) / t for s, t in sources]
    yield "Full-batch epoch, ms", "", own(full, unit=1e-3)
    yield "- times FANN", ">= 20", over(full, "fann")
    yield "- times PyTorch", ">= 2.5", over(full, "pytorch")
    yield "Epoch in batches of 64, times PyTorch", ">= 4", over(small, "pytorch")
    yield "- time over the full batch's", "<= 1.5", over(small, "kbcc", base=full)
    yield "- % added by the dearest bias", "<= 10", worst_bias(small)
    yield "Epoch of one pattern a step, ms", "", own(single, unit=1e-3)
    yield "- times FANN", ">= 5", over(single, "fann")
    yield "- % added by the dearest bias", "<= 60", worst_bias(single)
    yield "Prediction of one row, ns", "", own("predict_row", unit=1e3)
    yield "- times FANN", ">= 5", over("predict_row", "fann")
    yield "- as a `model`, which scales both ways, times FANN", "", [
        fann / model for fann, model in zip(over("predict_row", "fann"), over("predict_row", "model"))]
    yield "- through a cascade of 20 single units, times FANN", "", over("predict_row", "fann", ["256x16-20-1"])
    yield "Prediction of a batch, ns a row", "", own("predict_batch", unit=1e3)
    yield "- times FANN", ">= 20", over("predict_row", "fann", base="predict_batch")
    yield "- times ONNX Runtime", ">= 1.2", over("predict_batch", "onnx_runtime")
    yield "- as a `model`, time over the network's", "", over("predict_batch", "model")
    yield "Two threads, times one: large candidate epochs", ">= 1.7", under(pool, "two_threads", POOLS[1:])
    yield "- full-batch epochs", ">= 1.7", under(full, "two_threads")
    yield ("- small: the first candidate epoch, and batches of 64", ">= 1",
           under(pool, "two_threads", POOLS[:1]) + under(small, "two_threads", LAYERED[:1]))
    yield "Double, time over float's: candidate epoch", "<= 2.3", over(pool, "double", POOLS)
    for label, work in (("full batch", full), ("batches of 64", small), ("one pattern a step", single),
                        ("prediction of a batch", "predict_batch")):
        yield f"- {label}", "<= 2.3", over(work, "double")
    yield "Ten times the rows, time: candidate epoch", "<= 12", over(pool, "ten_times_the_rows", POOLS[:2])
    yield "- full-batch epoch", "<= 12", over(full, "ten_times_the_rows")
    yield "Reading a numeric table, MB/s", ">= 150", [1 / times["read_table/50000x20-0-1/kbcc"]]


def program_peak(program):
    """The bytes that `kbcc train` needs for a million rows of text."""
    random.seed(1)
    rows = ([random.uniform(-1, 1) for _ in range(100)] for _ in range(5000))
    text = "".join(",".join(f"{x:.3f}" for x in row) + f",{int(row[0] * row[1] > 0)}\n" for row in rows)
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
        table.writelines([text] * 200)
        table.flush()
        run = subprocess.Popen([program / "kbcc", "train", table.name, "--max-seconds", "8"],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit("kbcc train failed on a million rows")
    return 1024 * usage.ru_maxrss


def memory_rows(program):
    """Whole processes. The limit is 1.5 times the table of 400 MB, plus 400 MB of cached columns."""
    def peak(who):
        return run_micro(program, f"--benchmark_filter={MILLION}{who}")[1][MILLION + who]["peak_bytes"] / 1e6

    yield "1,000,000 x 100, peak MB: both trainers", "<= 1000", [peak("backprop"), peak("cascade")]
    yield "- back-propagation on borrowed rows", "<= 1000", [peak("borrowing")]
    yield "- `fit`, and `kbcc train`", "<= 1000", [peak("fit"), program_peak(program) / 1e6]


def fit_rows(program, data):
    error = speed = None
    if peers.installed("sklearn") and data.is_dir():
        printed = subprocess.run([sys.executable, Path(__file__).with_name("tables.py"), program / "kbcc", data,
                                  "--only", "headline", "--seeds", "1"], check=True, stdout=subprocess.PIPE, text=True)
        cells = printed.stdout.splitlines()[-1].split("|")
        error, speed = float(cells[5]), float(cells[-2])
    yield "Default `fit` on six tables, times scikit-learn's MLP", ">= 10", [speed]
    yield "- test error over the MLP's", "<= 1", [error]


def cell(target, figures):
    """A figure that misses its target is in bold."""
    def shown(figure):
        if figure is None:
            return "not run"
        text = f"{figure:.0f}" if figure >= 100 else f"{figure:.3g}"
        sign, _, limit = target.partition(" ")
        missed = limit and (float(text) < float(limit) if sign == ">=" else float(text) > float(limit))
        return f"**{text}**" if missed else text
    return " / ".join(map(shown, figures))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the folder that holds kbcc and kbcc-benchmark")
    parser.add_argument("--data", type=Path, default=Path(os.environ.get("KBCC_DATA_DIR") or "none"),
                        help="the folder of public data sets, for the row on fit")
    parser.add_argument("--only", nargs="+", choices=["speed", "fit", "memory"], default=["speed", "fit", "memory"])
    parser.add_argument("--repetitions", type=int, default=8)
    args = parser.parse_args()

    tables = {}
    if "speed" in args.only:
        others = times_of(run_micro(args.program, "--benchmark_filter=fann", "--benchmark_repetitions=2")[1])
        others |= peers.measure()
        # A model's batches always take the widest instruction set.
        for flags in (["--benchmark_filter=-fann|memory"], ["--benchmark_filter=-fann|memory|batch/.*model", "avx2"]):
            name, runs = run_micro(args.program, f"--benchmark_repetitions={args.repetitions}", *flags)
            tables[name] = list(speed_rows(times_of(runs) | others))
            if name != "avx512":
                break
    print("| Work | Target |", " | ".join(tables or ["measured"]), "|")
    print("|---" * (2 + max(len(tables), 1)) + "|")
    for rows in zip(*tables.values()):
        print(f"| {rows[0][0]} | {rows[0][1]} |", " | ".join(cell(*row[1:]) for row in rows), "|", flush=True)
    for part, rows in (("fit", fit_rows(args.program, args.data)), ("memory", memory_rows(args.program))):
        for what, target, figures in rows if part in args.only else []:
            print(f"| {what} | {target} | {cell(target, figures)} |" + " |" * (len(tables) - 1), flush=True)


if __name__ == "__main__":
    main()
