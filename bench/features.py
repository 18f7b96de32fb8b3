"""The peer of features.js. It needs antropy, from conda-forge."""
import time

import antropy
import numpy as np
from scipy.signal import lfilter, welch

EDGES = [0.5, 4, 8, 13, 30, 45]


def band_shares(x):
    frequency, power = welch(x, fs=256, nperseg=1024)
    bands = np.add.reduceat(power, np.searchsorted(frequency, EDGES))[:-1]
    return bands / bands.sum()


FEATURES = {
    "higuchiDimension": antropy.higuchi_fd,
    "lempelZiv": lambda x: antropy.lziv_complexity(x > np.median(x), normalize=True),
    "sampleEntropy": antropy.sample_entropy,
    "relativeBandPower": band_shares,
}


def best_milliseconds(work):
    best, end = np.inf, time.perf_counter() + 1
    while time.perf_counter() < end:
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return 1000 * best


for length in [1280, 100_000]:
    signal = lfilter([1], [1, -1.9, 1.25, -0.3], np.random.default_rng(0).normal(size=length))
    for name, feature in FEATURES.items():
        feature(signal[:1280])  # compiles
        print(f"{length:>7} {name:<18} {best_milliseconds(lambda: feature(signal)):.3g} ms")
