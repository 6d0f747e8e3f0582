"""For scripts/check-exports: runs each export in a folder, and compares it with kbcc's answers."""

import ctypes
import json
import pathlib
import re
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime

TOLERANCE = 1e-4
STRICT = "-std=c99 -O2 -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Wshadow -Werror".split()
CORTEX_M = ["-mcpu=cortex-m0", "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16"]
MATH = re.compile(r"(exp|log1p|tanh|sin|cos|fabs|floor|fmin|fmax)f?|__aeabi_\w+|mem(cpy|move)")


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def difference(found, wanted):
    """Absolute, and relative for numbers above 1."""
    wanted = np.reshape(wanted, found.shape)
    worst = np.max(np.abs(found - wanted) / np.maximum(1, np.abs(wanted)))
    assert worst <= TOLERANCE, f"off by {worst}"
    return worst


def clear_winners(expected):
    """The rows whose class does not hang on rounding."""
    shares = np.reshape(expected["probabilities"], (len(expected["prediction"]), -1))
    ordered = np.sort(np.pad(shares, ((0, 0), (1, 0))))
    return ordered[:, -1] - ordered[:, -2] > TOLERANCE, shares.argmax(axis=1)


def check_onnx(path, expected, rows):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    notes = session.get_modelmeta().custom_metadata_map
    assert [notes[f"input.{c}"] for c in range(rows.shape[1])] == expected["inputs"]
    assert [notes[f"class.{k}"] for k in range(len(expected["classes"]))] == expected["classes"]
    answers = session.run(None, {"input": rows})
    if not expected["classes"]:
        return difference(answers[0], expected["prediction"])
    clear, _ = clear_winners(expected)
    assert np.array_equal(answers[0][clear, 0], np.array(expected["prediction"])[clear])
    return difference(answers[1], expected["probabilities"])


def check_c(path, expected, rows):
    run("cc", *STRICT, "-shared", "-fPIC", path, "-o", path.with_suffix(".so"), "-lm")
    library = ctypes.CDLL(path.with_suffix(".so"))
    wanted = expected.get("probabilities", expected["prediction"])
    answers = np.zeros((len(rows), len(wanted) // len(rows)), rows.dtype)
    classes = np.array([library.net_predict(row.ctypes, answer.ctypes) for row, answer in zip(rows, answers)])
    if expected["classes"]:
        labels = (ctypes.c_char_p * len(expected["classes"])).in_dll(library, "net_classes")
        assert [label.decode() for label in labels] == expected["classes"]
        clear, best = clear_winners(expected)
        assert np.array_equal(classes[clear], best[clear])
    return difference(answers, wanted)


def check_cortex_m(path):
    """It compiles, has nothing writable, and calls only math.h and the compiler's own."""
    for target in CORTEX_M:
        run("arm-none-eabi-gcc", *STRICT, "-mthumb", *target.split(), "-c", path, "-o", path.with_suffix(".o"))
        for line in run("arm-none-eabi-nm", path.with_suffix(".o")).splitlines():
            kind, name = line.split()[-2:]
            assert MATH.fullmatch(name) if kind == "U" else kind in "TtRr", line


def main(folder):
    cases = sorted(pathlib.Path(folder).resolve().glob("*.expected"))
    assert cases
    worst = {}
    for case in cases:
        try:
            expected = json.loads(case.read_text())
            c_file = case.with_suffix(".c")
            real = np.float64 if "net_predict(const double" in c_file.read_text() else np.float32
            rows = np.array(expected["rows"], real).reshape(-1, len(expected["inputs"]))
            found = check_onnx(case.with_suffix(".onnx"), expected, rows), check_c(c_file, expected, rows)
            check_cortex_m(c_file)
            assert case.with_suffix(".onnx").stat().st_size < 6e6 and c_file.stat().st_size < 13e6
            run("nop", "-p", case.with_suffix(".dot"))
        except Exception:
            print(f"in the case {case.stem}:", file=sys.stderr)
            raise
        group = case.stem.rstrip("0123456789")
        worst[group] = np.maximum(worst.get(group, 0), found)
    for group, (by_onnx, by_c) in worst.items():
        print(f"{group:10} largest difference: ONNX Runtime {by_onnx:.1e}, C {by_c:.1e}")
    print(f"{len(cases)} models pass onnx.checker, compile for Cortex-M0 and M4, and parse as DOT")


if __name__ == "__main__":
    main(sys.argv[1])
