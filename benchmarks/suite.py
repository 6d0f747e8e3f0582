#!/usr/bin/env python3
"""`kbcc train` beside the defaults of CatBoost and LightGBM, on one thread each, in one run.

FOLDER holds tables.csv, with the columns table, task (classify or regress) and train_rows, and a
TABLE.csv.gz for each, whose column `target` is last and whose first train_rows rows train.
"""

import argparse
import io
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np
import pandas as pd

import generated_tables

EFFORTS = ("quick", "normal", "best")
PEERS = ("catboost", "lightgbm")
ERROR_FLOOR = 0.05  # added to both errors of a ratio, so that tables near 0 do not rule the mean


class Split:
    def __init__(self, name, task, rows, train_rows):
        self.name, self.task = name, task
        self.train, self.test = rows.iloc[:train_rows], rows.iloc[train_rows:]
        self.classes = sorted(self.train.target.astype(str).unique()) if task == "classify" else []

    def truth(self, part):
        if not self.classes:
            return part.target.to_numpy(float)[:, None]
        return np.equal.outer(part.target.astype(str).to_numpy(str), self.classes).astype(float)

    def error(self, answers):
        """The test RMSE, for classes of the probabilities, over that of the training mean."""
        wanted = self.truth(self.test)
        misses = [guess - wanted for guess in (answers.reshape(wanted.shape), self.truth(self.train).mean(0))]
        return float(np.linalg.norm(misses[0]) / np.linalg.norm(misses[1]))


def splits(args):
    for rows in args.generated:
        yield Split(f"generated-{rows}", "regress", generated_tables.draw(rows + 50_000), rows)
    if not args.folder:
        return
    for entry in pd.read_csv(args.folder / "tables.csv").itertuples():
        if args.only and entry.table not in args.only:
            continue
        rows, count = pd.read_csv(args.folder / f"{entry.table}.csv.gz"), entry.train_rows
        if args.development:
            rows, count = rows.iloc[:count], count * 3 // 4
        yield Split(entry.table, entry.task, rows, count)


def peer_inputs(split):
    """Dates as day numbers and texts as categories, as a careful user would give them."""
    columns = {}
    for name, cells in pd.concat([split.train, split.test]).drop(columns="target").items():
        if pd.api.types.is_numeric_dtype(cells):
            cells = cells.astype(float)
        elif "date" in name.lower():
            cells = (pd.to_datetime(cells) - pd.Timestamp("1970-01-01")).dt.days
        else:
            cells = cells.astype("string").fillna("?").astype(str).astype("category")
        columns[f"c{len(columns)}"] = cells
    both = pd.DataFrame(columns)
    return both.iloc[:len(split.train)], both.iloc[len(split.train):]


def run_peer(name, split):
    import catboost
    import lightgbm

    x, test_x = peer_inputs(split)
    if name == "catboost":
        kind = catboost.CatBoostClassifier if split.classes else catboost.CatBoostRegressor
        model = kind(thread_count=1, silent=True, allow_writing_files=False,
                     cat_features=list(x.select_dtypes("category")))
    else:
        kind = lightgbm.LGBMClassifier if split.classes else lightgbm.LGBMRegressor
        model = kind(n_jobs=1, verbosity=-1)
    truth = split.truth(split.train)
    start = time.perf_counter()
    model.fit(x, truth.argmax(1) if split.classes else truth[:, 0])
    trained = time.perf_counter()
    answers = model.predict_proba(test_x) if split.classes else model.predict(test_x)
    return {"error": split.error(answers), "seconds": trained - start,
            "predict_seconds": time.perf_counter() - trained}


def run_kbcc(learner, split, folder, args):
    """The time is that of the whole command, reading and saving included."""
    def call(program, *words):
        return subprocess.run([args.programs / program, *words], cwd=folder, check=True, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout

    flags = {"minimal": ["--method", "minimal", "--from", "normal.json"], "two-threads": []}
    model = f"{learner}.json"
    start = time.perf_counter()
    summary = json.loads(call("kbcc", "train", "train.csv", "--task", split.task, "-o", model, "--json",
                              "--threads", "2" if learner == "two-threads" else "1", "--seed", str(args.seed),
                              *flags.get(learner, ["--effort", learner])))
    seconds = time.perf_counter() - start
    answers = pd.read_csv(io.StringIO(call("kbcc", "predict", model, "test.csv")))
    columns = [f"p({label})" for label in split.classes] or ["target"]
    return {"error": split.error(answers[columns].to_numpy(float)), "seconds": seconds,
            "weights": summary["weights"],
            "predict_seconds": float(call("kbcc-predict-time", model, "test.csv"))}


def geometric_mean(values):
    return float(np.exp(np.log(list(values)).mean()))


def report(results, learners):
    def ratios(one, other, key):
        floor = ERROR_FLOOR if key == "error" else 0
        return {name: (runs[one][key] + floor) / (runs[other][key] + floor) for name, runs in results.items()}

    print("\n| Learner | Against | Error | Worst table | Won | Time | Time to predict | Seconds | Weights |")
    print("|---" * 9 + "|")
    for one in learners:
        rivals = ["normal"] if one in ("minimal", "two-threads") else PEERS[:1] if one in PEERS else PEERS
        for other in (each for each in rivals if each in learners and each != one):
            errors = ratios(one, other, "error")
            worst = max(errors, key=errors.get)
            weights = geometric_mean(runs[one].get("weights", np.nan) for runs in results.values())
            print(f"| {one} | {other} | {geometric_mean(errors.values()):.3f} | {errors[worst]:.2f} ({worst}) "
                  f"| {sum(ratio < 1 for ratio in errors.values())} of {len(errors)} "
                  f"| {geometric_mean(ratios(one, other, 'seconds').values()):.3f} "
                  f"| {geometric_mean(ratios(one, other, 'predict_seconds').values()):.2f} "
                  f"| {geometric_mean(runs[one]['seconds'] for runs in results.values()):.3f} "
                  f"| {'' if np.isnan(weights) else round(weights)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=lambda text: Path(text).resolve(),
                        help="the folder of kbcc and kbcc-predict-time")
    parser.add_argument("folder", type=Path, nargs="?", metavar="FOLDER")
    parser.add_argument("--learners", nargs="+", default=[*EFFORTS, *PEERS],
                        choices=[*EFFORTS, "two-threads", "minimal", *PEERS], help="minimal goes on from normal")
    parser.add_argument("--generated", type=int, nargs="+", default=[], metavar="ROWS",
                        help="generated tables of so many training rows")
    parser.add_argument("--only", nargs="+", metavar="TABLE")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--development", action="store_true",
                        help="score on a quarter of the training rows: the only scores to choose settings by")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write every figure")
    args = parser.parse_args()

    print("| Table | " + " | ".join(f"{name}: error, seconds" for name in args.learners) + " |")
    print("|---" * (len(args.learners) + 1) + "|")
    results = {}
    for split in splits(args):
        with tempfile.TemporaryDirectory() as folder:
            split.train.to_csv(Path(folder, "train.csv"), index=False)
            split.test.to_csv(Path(folder, "test.csv"), index=False)
            runs = {name: run_peer(name, split) if name in PEERS else run_kbcc(name, split, folder, args)
                    for name in args.learners}
        results[split.name] = runs
        cells = (f"{run['error']:.4f}, {run['seconds']:.3f}" for run in runs.values())
        print(f"| {split.name} | {' | '.join(cells)} |", flush=True)
    report(results, args.learners)
    if args.json:
        args.json.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
