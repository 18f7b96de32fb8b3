import numpy as np
import peers as tuned
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.metrics import pairwise
from work import after, on_points, points


def smooth(x, _=None):
    return pairwise.rbf_kernel(x, gamma=1 / 8)


def process(x, y):
    return GaussianProcessRegressor(kernels.RBF(2), alpha=0.01, optimizer=None).fit(x, y)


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


CASES = {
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
}
