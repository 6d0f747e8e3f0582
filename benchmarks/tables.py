#!/usr/bin/env python3
"""The default `kbcc train` beside scikit-learn's default MLP, both on one thread, in one run."""

import argparse
import json
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

import table_splits


def is_number(cell):
    try:
        float(cell)
        return True
    except ValueError:
        return False


def matrices(table):
    """Standardised numbers and one-hot categories, in float as kbcc's are."""
    cells = np.array(table.train + table.test, dtype=object)
    x, y = cells[:, :-table.targets], cells[:, -table.targets:]
    x[np.isin(x, ["", "NA"])] = "nan"
    numeric = [c for c in range(x.shape[1]) if all(map(is_number, x[:, c]))]
    x[:, numeric] = x[:, numeric].astype(float)
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), numeric),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False))
    n = len(table.train)
    return columns.fit_transform(x[:n]).astype("f"), y[:n], columns.transform(x[n:]).astype("f"), y[n:]


def run_mlp(table, data, seed):
    """The test error (a share of rows, or the RMSE) and the seconds spent training."""
    x, y, test_x, test_y = data
    start = time.perf_counter()
    if table.task == "classify":
        model = MLPClassifier(random_state=seed).fit(x, y.ravel())
        seconds = time.perf_counter() - start
        return np.mean(model.predict(test_x) != test_y.ravel()), seconds
    scaler = StandardScaler().fit(y.astype(float))
    model = MLPRegressor(random_state=seed).fit(x, scaler.transform(y.astype(float)).astype("f").squeeze())
    seconds = time.perf_counter() - start
    predicted = scaler.inverse_transform(model.predict(test_x).reshape(len(test_x), -1))
    return np.sqrt(np.mean((predicted - test_y.astype(float)) ** 2)), seconds


def run_kbcc(program, table, folder, seed, flags):
    targets = ",".join(f"y{i}" for i in range(table.targets))
    printed = subprocess.run(
        [program, "train", folder / "train.csv", "--test", folder / "test.csv", "--target", targets,
         "--task", table.task, "--seed", str(seed), "--threads", "1", "--json", *flags],
        check=True, capture_output=True).stdout
    run = json.loads(printed)
    error = 1 - run["test"]["accuracy"] if table.task == "classify" else run["test"]["rmse"]
    return error, run["train_seconds"], run["hidden_units"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the kbcc program")
    parser.add_argument("data", help="the folder of public data sets")
    parser.add_argument("--only", nargs="+", metavar="TABLE", help="'headline' stands for the first six")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--flags", default="", help="more flags for kbcc train, as --flags='...'")
    parser.add_argument("--development", action="store_true",
                        help="score on a quarter of the training rows: the only scores to choose settings by")
    args = parser.parse_args()
    only = table_splits.HEADLINE if args.only == ["headline"] else args.only

    print("| Table | Rows | kbcc error | MLP error | Ratio | Units | kbcc s | MLP s | Times faster |")
    print("|---" * 9 + "|")
    ratios = {}
    for table in table_splits.tables(args.data):
        if only and table.name not in only:
            continue
        if args.development:
            table.train, table.test = table_splits.split(table.train, 0.75)
        data = matrices(table)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            table_splits.write(table.train, folder / "train.csv", table.targets)
            table_splits.write(table.test, folder / "test.csv", table.targets)
            ours = np.mean([run_kbcc(args.program, table, folder, s, args.flags.split()) for s in args.seeds], 0)
        theirs = np.mean([run_mlp(table, data, s) for s in args.seeds], 0)
        # Half a row stands in for no errors at all, so that the ratio exists.
        floor = 0.5 / len(table.test) if table.task == "classify" else 0
        ratio, speed = max(ours[0], floor) / max(theirs[0], floor), theirs[1] / ours[1]
        ratios[table.name] = ratio, speed
        shown = "{:.2%}" if table.task == "classify" else "{:#.4g}"
        print(f"| {table.name} | {len(table.train)} | {shown.format(ours[0])} | {shown.format(theirs[0])} "
              f"| {ratio:.2f} | {ours[2]:.0f} | {ours[1]:.3f} | {theirs[1]:.2f} | {speed:.1f} |", flush=True)
    for label, names in (("the first six", table_splits.HEADLINE), ("all", list(ratios))):
        if set(names) <= set(ratios):
            ratio, speed = np.exp(np.mean(np.log([ratios[name] for name in names]), 0))
            print(f"| Geometric mean of {label} | | | | {ratio:.2f} | | | | {speed:.1f} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the MLP often stops at its default epoch limit
    with threadpool_limits(1):
        main()
