"""The inputs and the makers of work that the cases share, as in work.js."""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
pool, series = (np.load(folder / f"{name}.npy") for name in ("pool", "signal"))
rng = np.random.default_rng(0)


def points(n, size):
    return pool[: n * size].reshape(n, size)


def on_series(work):
    return lambda n: lambda: work(series[:n], pool[:n])


def on_points(size, work, outputs=1):
    def prepare(n):
        x = points(n, size)
        y = np.sin(2 * x[:, :1]) + 0.1 * pool[::-1][: n * outputs].reshape(n, outputs)
        return lambda: work(x, y)

    return prepare


def after(make, work):
    def prepare(n):
        made = make(n)
        return lambda: work(made)

    return prepare
