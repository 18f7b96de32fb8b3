"""The peer of figure-files.js. It prints the seconds of the first file, with the import, and of each later one."""

import json
import sys
import time

import numpy as np

folder, kind, size, ending, repeats = sys.argv[1:]
values = np.load(f"{folder}/{kind}-{size}.npy")
start = time.perf_counter()

import matplotlib  # noqa: E402

matplotlib.use("Agg")
import matplotlib.pyplot as plt  # noqa: E402

seconds = []
for _ in range(int(repeats)):
    # The size and the sharpness of Bochner's files.
    figure, axes = plt.subplots(figsize=(5.2, 4.4) if kind == "matrix" else (7.2, 3.6), dpi=200)
    if kind == "matrix":
        figure.colorbar(axes.imshow(values), label="Value")
    elif kind == "points":
        axes.plot(values[:, 0], values[:, 1], ".")
    else:
        axes.plot(values)
    axes.set(title="Title", xlabel="Across", ylabel="Up")
    figure.savefig(f"{folder}/peer.{ending}")
    plt.close(figure)
    seconds.append(time.perf_counter() - start)
    start = time.perf_counter()
print(json.dumps(seconds))
