"""The public tables as training and test files, with the target in the last column."""

import csv
import random
import re
from dataclasses import dataclass
from pathlib import Path

HEADLINE = ["letter", "pendigits", "optdigits", "satellite", "concrete", "airfoil"]


@dataclass
class Table:
    name: str
    task: str
    train: list
    test: list
    targets: int = 1


def _rows(path, header=False):
    lines = Path(path).read_text().splitlines()[int(header):]
    separator = next((s for s in ";," if s in lines[0]), None)
    return [[cell.strip() for cell in line.split(separator)] for line in lines if line.strip()]


def _pick(rows, inputs, target):
    return [[row[i] for i in inputs] + [row[target]] for row in rows]


def _at(rows, count):
    return rows[:count], rows[count:]


def split(rows, share=0.7, seed=0):
    rows = random.Random(seed).sample(rows, len(rows))
    return _at(rows, round(share * len(rows)))


def _by(rows, is_test, inputs, target):
    return [_pick([r for r in rows if is_test(r) == side], inputs, target) for side in (False, True)]


def _fann(path, classes):
    numbers = re.split(r"\s+", Path(path).read_text().strip())
    inputs, outputs = int(numbers[1]), int(numbers[2])
    rows = [numbers[i:i + inputs + outputs] for i in range(3, len(numbers), inputs + outputs)]
    if classes:
        rows = [r[:inputs] + [f"c{max(range(outputs), key=lambda o: float(r[inputs + o]))}"] for r in rows]
    return rows, 1 if classes else outputs


def tables(data):
    """Standard splits where a table has one, and otherwise a fixed random 70/30."""
    d = Path(data)
    c, r = "classify", "regress"
    yield Table("letter", c, *_at(_pick(_rows(d / "letter/letter-recognition.data"), range(1, 17), 0), 16000))
    for name in ("pendigits", "optdigits"):
        yield Table(name, c, _rows(d / name / f"{name}.tra"), _rows(d / name / f"{name}.tes"))
    yield Table("satellite", c, _rows(d / "satellite/sat.trn"), _rows(d / "satellite/sat.tst"))
    yield Table("concrete", r, *split(_rows(d / "concrete/Concrete_Data.csv", True)))
    yield Table("airfoil", r, *split(_rows(d / "airfoil/airfoil_self_noise.dat")))
    yield Table("abalone", r, *_at(_rows(d / "abalone/abalone.csv"), 3133))
    yield Table("housing", r, *split(_pick(_rows(d / "california-housing/housing.csv", True), [*range(8), 9], 8)))
    yield Table("ionosphere", c, *_at(_rows(d / "ionosphere/ionosphere.csv"), 200))
    yield Table("penguins", c, *split(_pick(_rows(d / "penguins/penguins.csv", True), range(1, 8), 0)))
    yield Table("sonar", c, *split(_rows(d / "sonar/sonar.csv")))
    yield Table("splice", c, *split([[*row[2], row[0]] for row in _rows(d / "splice/splice.data")]))
    digits = _rows(d / "spoken-digits/fsdd_cepstra.csv", True)
    yield Table("spoken-digits", c, *_by(digits, lambda row: int(row[2]) < 5, range(3, 51), 1))
    vowels = _rows(d / "vowel-deterding/vowel-context.data")
    yield Table("vowel-deterding", c, *_by(vowels, lambda row: row[0] == "1", range(3, 13), 13))
    vowels = _rows(d / "vowel-peterson-barney/pb52.csv", True)
    yield Table("vowel-pb", c, *_by(vowels, lambda row: int(row[2]) % 3 == 0, range(5, 9), 3))
    for colour in ("red", "white"):
        yield Table(f"wine-{colour}", c, *split(_rows(d / f"wine-quality/winequality-{colour}.csv", True)))
    for task, names in ((c, "diabetes gene mushroom soybean thyroid two-spiral"),
                        (r, "abelone bank32fm building pumadyn-32fm robot")):
        for name in names.split():
            one_of_n = task == c and name != "two-spiral"
            (train, targets), (test, _) = (_fann(d / f"fann/{name}.{part}", one_of_n) for part in ("train", "test"))
            yield Table(f"fann-{name}", task, train, test, targets)


def write(rows, path, targets):
    inputs = len(rows[0]) - targets
    with open(path, "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([f"x{i}" for i in range(inputs)] + [f"y{i}" for i in range(targets)])
        writer.writerows(rows)
