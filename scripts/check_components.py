#!/usr/bin/env python3
"""Compares kbcc's principal components with NumPy's, on the same contributions.

Usage: cmake --build build --target components-dump
       build/bin/components-dump | python3 scripts/check_components.py
"""
import json
import sys

import numpy as np

TOLERANCE = 1e-8


def matrix(field):
    return np.reshape(field["values"], field["shape"])


def worst_difference(case):
    """By the eigenvectors of the covariance matrix, where kbcc takes singular values."""
    table = matrix(case["table"])
    varying = np.ptp(table, axis=0) > 0
    centred = (table - table.mean(axis=0)) * varying
    if case["correlation"]:
        centred[:, varying] /= centred[:, varying].std(axis=0, ddof=1)
    variances, directions = np.linalg.eigh(np.cov(centred, rowvar=False))
    count = len(case["variances"])
    shares = variances[::-1][:count] / variances.sum()
    variances, directions = variances[::-1][:count], directions[:, ::-1][:, :count]

    # A component without variance has no direction, and no direction has a sign of its own.
    real = shares > 1e-9
    loadings = directions[:, real] * np.sqrt(variances[real])
    ours = matrix(case["loadings"])[:, real]
    signs = np.sign((ours * loadings).sum(axis=0))
    pairs = [
        (case["variances"], variances),
        (case["shares"], shares),
        (ours, loadings * signs),
        (matrix(case["scores"])[:, real], centred @ directions[:, real] * signs),
    ]
    return max(np.abs(found - wanted).max() / np.abs(wanted).max() for found, wanted in pairs)


def main():
    differences = []
    for case in map(json.loads, sys.stdin):
        differences.append(worst_difference(case))
        kind = "correlation" if case["correlation"] else "covariance"
        print(f"{case['name']}, {kind}, {case['table']['shape']}: {differences[-1]:.1e}")
    return 0 if differences and all(each < TOLERANCE for each in differences) else 1


if __name__ == "__main__":
    sys.exit(main())
