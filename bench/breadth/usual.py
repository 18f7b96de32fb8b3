"""Times the usual Python for the cases of cases.js, by the same rule: python usual.py FOLDER SIZES_AS_JSON"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from astropy.timeseries import LombScargle
from scipy import linalg, signal
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.metrics import pairwise
from sklearn.neural_network import MLPRegressor
from statsmodels.regression import linear_model
from statsmodels.tsa import ar_model, stattools
from statsmodels.tsa.innovations.arma_innovations import arma_loglike

folder, sizes = Path(sys.argv[1]), json.loads(sys.argv[2])
sys.argv[1:] = []
sys.path.insert(0, str(Path(__file__).parent.parent))
import peers as tuned

warnings.simplefilter("ignore")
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


def multitaper(x, _):
    return (abs(np.fft.rfft(signal.windows.dpss(len(x), 4, 7) * (x - x.mean()))) ** 2).mean(0)


def smooth(x, _=None):
    return pairwise.rbf_kernel(x, gamma=1 / 8)


def process(x, y):
    return GaussianProcessRegressor(kernels.RBF(2), alpha=0.01, optimizer=None).fit(x, y)


weights = [rng.standard_normal(shape) for shape in ((17, 131), (131, 131), (131, 3))]


def empirical_ntk(x, _):
    inputs, slopes = [x], []
    for w in weights[:-1]:
        z = inputs[-1] @ w * np.sqrt(2 / len(w))
        inputs.append(np.maximum(z, 0))
        slopes.append(z > 0)
    delta, total = np.broadcast_to(np.eye(3), (len(x), 3, 3)), 0
    for layer in (2, 1, 0):
        flat, h, w = delta.reshape(len(x), -1), inputs[layer], weights[layer]
        total = total + (flat @ flat.T) * (h @ h.T * (2 / len(w)) + 0.0025)
        if layer:
            delta = (delta.reshape(-1, w.shape[1]) @ w.T).reshape(len(x), 3, -1) * slopes[layer - 1][:, None]
    return total / 3


shallow = tuned.mlp_kernel(tuned.relu, 2, 2)


@tuned.jax.jit
def deep(a, b):
    """As a loop, since XLA takes many minutes to compile 100 unrolled layers."""

    def layer(_, state):
        p, q, nngp, ntk = state
        value, slope = tuned.relu(p, q, nngp)
        nngp = 2 * value + tuned.BIAS
        return p + tuned.BIAS, q + tuned.BIAS, nngp, nngp + 2 * slope * ntk

    p, q, k = (2 * v + tuned.BIAS for v in ((a * a).mean(1)[:, None], (b * b).mean(1)[None], a @ b.T / a.shape[1]))
    return tuned.jax.lax.fori_loop(0, 100, layer, (p, q, k, k))[2:]


def flow(x, y):
    values, vectors = linalg.eigh(np.asarray(shallow(x, x)[1]), driver="evd")
    learnt = -np.expm1(-np.outer(values, np.linspace(0, 1000, 101)) / len(x))
    return vectors @ (learnt[:, :, None] * (vectors.T @ y)[:, None]).reshape(len(x), -1)


CASES = {
    "periodogram": ("SciPy", on_series(lambda x, _: signal.periodogram(x))),
    "welch": ("SciPy", on_series(lambda x, _: signal.welch(x, nperseg=250))),
    "spectrogram": ("SciPy", on_series(lambda x, _: signal.spectrogram(x, nperseg=250, noverlap=125))),
    "coherence": ("SciPy", on_series(lambda x, y: signal.coherence(x, y, nperseg=250))),
    "multitaper": ("SciPy", on_series(multitaper)),
    "lombScargle": (
        "Astropy",
        after(
            lambda n: (np.arange(n) + np.tanh(pool[:n]) / 2, series[:n]),
            lambda data: LombScargle(*data).autopower(maximum_frequency=0.5, samples_per_peak=5),
        ),
    ),
    "acf": ("statsmodels", on_series(lambda x, _: stattools.acf(x, nlags=41, qstat=True))),
    "pacf": ("statsmodels", on_series(lambda x, _: stattools.pacf(x, nlags=41, method="ywm"))),
    "yuleWalker": ("statsmodels", on_series(lambda x, _: linear_model.yule_walker(x, 13, method="mle"))),
    "burg": ("statsmodels", on_series(lambda x, _: linear_model.burg(x, 13))),
    "leastSquaresAr": ("statsmodels", on_series(lambda x, _: ar_model.AutoReg(x, 13).fit())),
    "selectOrder": ("statsmodels", on_series(lambda x, _: ar_model.ar_select_order(x, 23))),
    "arma.logLikelihood": ("statsmodels", on_series(lambda x, _: arma_loglike(x, [1.2, -0.7], [0.4]))),
    "arma.simulate": ("SciPy", on_series(lambda x, _: signal.lfilter([1, 0.4], [1, -1.2, 0.7], rng.standard_normal(len(x))))),
    "squaredExponential, 1 input": ("scikit-learn", on_points(1, smooth)),
    "squaredExponential, 3,001 inputs": ("scikit-learn", on_points(3001, smooth)),
    "squaredExponential, nested arrays": ("scikit-learn", after(lambda n: points(n, 101).tolist(), smooth)),
    "matern 5/2": ("scikit-learn", on_points(7, lambda x, _: kernels.Matern(2, nu=2.5)(x))),
    "matern 0.8": ("scikit-learn", on_points(7, lambda x, _: kernels.Matern(2, nu=0.8)(x))),
    "rationalQuadratic": ("scikit-learn", on_points(7, lambda x, _: kernels.RationalQuadratic(2, 1.3)(x))),
    "periodic": ("scikit-learn", on_points(1, lambda x, _: kernels.ExpSineSquared(2, 1.3)(x))),
    "polynomial": ("scikit-learn", on_points(7, lambda x, _: pairwise.polynomial_kernel(x, degree=3))),
    "ReLU kernels, depth 100": ("JAX", on_points(7, lambda x, _: tuned.gram(deep, x, 250))),
    "gpRegression and predict": ("scikit-learn", on_points(7, lambda x, y: process(x, y).predict(points(211, 7), return_std=True))),
    "gpRegression, 101 outputs": ("scikit-learn", on_points(7, lambda x, y: process(x, y).predict(points(211, 7)), 101)),
    "gpRegression, fitted": (
        "scikit-learn",
        on_points(3, lambda x, y: GaussianProcessRegressor(1.0 * kernels.RBF() + kernels.WhiteKernel()).fit(x, y)),
    ),
    "eigenvalues": ("NumPy", after(lambda n: smooth(points(n, 7)), np.linalg.eigvalsh)),
    "empiricalNtk": ("NumPy", on_points(17, empirical_ntk)),
    "trainNetwork, Adam on batches": (
        "scikit-learn",
        on_points(17, lambda x, y: MLPRegressor(hidden_layer_sizes=(131, 131), batch_size=32, max_iter=5).fit(x, y), 3),
    ),
    "kernelFlow, squared error": ("JAX and SciPy", on_points(17, flow, 3)),
}


def seconds_of(work):
    times, end = [], time.perf_counter() + 0.25
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times[1:])[(len(times) - 2) // 2]


results = {
    name: {"peer": peer, "seconds": [seconds_of(prepare(n)) for n in sizes[name]]}
    for name, (peer, prepare) in CASES.items()
    if name in sizes
}
print(json.dumps(results))
