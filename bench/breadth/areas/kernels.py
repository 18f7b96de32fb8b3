import numpy as np
import peers as tuned
from scipy import linalg, optimize
from scipy.sparse.linalg import cg
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor, kernels
from sklearn.metrics import pairwise
from work import after, on_points, points, pool, rng

jax, jnp, BIAS = tuned.jax, tuned.jnp, tuned.BIAS
QUERIES = points(211, 7)
NODES, NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(50)
NODE_WEIGHTS /= NODE_WEIGHTS.sum()


def smooth(x, _=None):
    return pairwise.rbf_kernel(x, gamma=1 / 8)


def process(x, y):
    return GaussianProcessRegressor(kernels.RBF(2), alpha=0.01, optimizer=None).fit(x, y)


def gram_of(kernel, size=7):
    return "scikit-learn", on_points(size, lambda x, _: kernel(x))


def on_matrix(work):
    return after(lambda n: smooth(points(n, 7)), work)


def on_process(work):
    return after(lambda n: on_points(7, process)(n)(), work)


def brownian(x, _):
    return np.maximum(np.minimum(x, x.T), 0) + np.maximum(np.minimum(-x, -x.T), 0)


def arc_cosine(x, _):
    norms = np.linalg.norm(x, axis=1, keepdims=True)
    cosine = (x / norms) @ (x / norms).T
    for _ in range(2):
        cosine = cosine.clip(-1, 1)
        cosine = (np.sqrt(1 - cosine**2) + np.arccos(-cosine) * cosine) / np.pi
    return cosine * norms * norms.T


def precomputed(matrix):
    """With the same checks: symmetric, and positive definite."""
    rows = np.arange(len(matrix))
    return np.allclose(matrix, matrix.T), linalg.cholesky(matrix), matrix[np.ix_(rows, rows)]


def density(count):
    size = 2 * (count - 1)
    covariances = kernels.Matern(20)([[0]], np.arange(size * -(-1024 // size))[:, None])[0]
    return 2 * (2 * np.fft.rfft(covariances.reshape(-1, size).sum(0)).real - 1)


# As in peers.py, each activation maps variances p, q and covariance c to E[f(u) f(v)] and E[f'(u) f'(v)].
def gelu(p, q, c):
    both = (p + 1) * (q + 1)
    root = jnp.sqrt(both - c * c)
    angle = jnp.arctan2(root, -c)
    value = (c * c + p * q * root**2) / (both * root) + c * angle
    return value / (2 * np.pi), (angle + c / root * (1 / (p + 1) + 1 / (q + 1) + 1 / root**2)) / (2 * np.pi)


def sign(p, q, c):
    return 2 / np.pi * jnp.arctan2(c, jnp.sqrt(jnp.maximum(p * q - c * c, 0))), 0 * c


def sine(p, q, c):
    plus, minus = jnp.exp(c - (p + q) / 2), jnp.exp(-c - (p + q) / 2)
    return (plus - minus) / 2, (plus + minus) / 2


def exponential(p, q, c):
    return (jnp.exp(c + (p + q) / 2),) * 2


def by_quadrature(function):
    """On 50 x 50 Gauss-Hermite nodes, which gives only two or three digits at a kink or a large variance."""

    def expectations(p, q, c):
        p, q, c = (v[..., None] for v in jnp.broadcast_arrays(p, q, c))
        u = jnp.sqrt(p) * NODES
        v = (c / p * u)[..., None] + jnp.sqrt(jnp.maximum(q - c * c / p, 0))[..., None] * NODES
        own, other = (jax.jvp(function, (at,), (jnp.ones_like(at),)) for at in (u, v))
        return tuple((a * (b @ NODE_WEIGHTS)) @ NODE_WEIGHTS for a, b in zip(own, other))

    return expectations


def in_blocks(kernel, shape, side):
    return "JAX", after(lambda n: points(n, np.prod(shape)).reshape(n, *shape), lambda x: tuned.gram(kernel, x, side))


def activated(activation, weight_variance=2, side=250):
    return in_blocks(tuned.mlp_kernel(activation, 3, weight_variance), [7], side)


def first_layer(a, b):
    return (2 * v + BIAS for v in ((a * a).mean(1)[:, None], (b * b).mean(1)[None], a @ b.T / a.shape[1]))


def last_layer(nngp, ntk):
    return 2 * nngp + BIAS, 2 * (ntk + nngp) + BIAS


@jax.jit
def deep(a, b):
    """As a loop, since XLA takes many minutes to compile 100 unrolled layers."""

    def layer(_, state):
        p, q, nngp, ntk = state
        value, slope = tuned.relu(p, q, nngp)
        return p + BIAS, q + BIAS, *last_layer(value, slope * ntk)

    p, q, k = first_layer(a, b)
    return jax.lax.fori_loop(0, 100, layer, (p, q, k, k))[2:]


@jax.jit
def residual(a, b):
    p, q, nngp = first_layer(a, b)
    ntk = nngp
    for _ in range(3):
        scale = jax.lax.rsqrt(p * q)
        value, slope = tuned.relu(1, 1, nngp * scale)
        more, more_ntk = last_layer(value, slope * ntk * scale)
        p, q, nngp, ntk = p + 1 / 0.9 + BIAS, q + 1 / 0.9 + BIAS, nngp + more, ntk + more_ntk
    return nngp, ntk


def convolved(p, q, nngp, ntk, *axis_groups):
    p, q = (2 * tuned.box(v, (1,), (2,)) + BIAS for v in (p, q))
    return p, q, *last_layer(tuned.box(nngp, *axis_groups), tuned.box(ntk, *axis_groups))


@jax.jit
def flattened(a, b):
    p, q, nngp = (a * a).mean(-1), (b * b).mean(-1), jnp.einsum("aijc,bijc->abij", a, b) / 3
    ntk = 0 * nngp
    for _ in range(3):
        p, q, nngp, ntk = convolved(p, q, nngp, ntk, (2,), (3,))
        nngp, slope = tuned.relu(p[:, None], q[None], nngp)
        p, q, ntk = p / 2, q / 2, ntk * slope
    return last_layer(nngp.mean((2, 3)), ntk.mean((2, 3)))


def pooled_block(p, q, nngp, ntk):
    p, q, nngp, ntk = convolved(p, q, nngp, ntk, (2, 4), (3, 5))
    nngp, slope = tuned.relu(p[:, None, :, :, None, None], q[None, :, None, None], nngp)
    return nngp, ntk * slope


def to_pooling(a, b):
    nngp = jnp.einsum("aijc,bklc->abijkl", a, b) / 3
    both = pooled_block((a * a).mean(-1), (b * b).mean(-1), nngp, 0 * nngp)
    return [k.reshape(len(a), len(b), *(5, 2) * 4).mean((3, 5, 7, 9)) for k in both]


@jax.jit
def pooled(a, b):
    p, q = (jax.vmap(lambda x: jnp.einsum("abijij->ij", to_pooling(x[None], x[None])[0]))(x) for x in (a, b))
    return last_layer(*(k.mean((2, 3, 4, 5)) for k in pooled_block(p, q, *to_pooling(a, b))))


def on_positions(a, b):
    """Both kernels between all the positions of two sequences, after a dense layer and a ReLU."""
    p, q, k = first_layer(a, b)
    value, slope = tuned.relu(p, q, k)
    return value, slope * k


def mixed(a, b, left, right):
    both = jax.vmap(jax.vmap(on_positions, (None, 0)), (0, None))(a, b)
    return [jnp.einsum("aij,abjk,blk->abil", left, k, right) for k in both]


@jax.jit
def attention(a, b):
    weights = (jax.nn.softmax(jax.vmap(on_positions)(x, x)[0]) for x in (a, b))
    nngp, ntk = (jnp.einsum("abii->ab", k) / 17 for k in mixed(a, b, *weights))
    return last_layer(nngp, ntk + 2 * nngp)


@jax.jit
def aggregated(a, b):
    """A node's 5 features are followed by its 17 edges."""
    return last_layer(*(k.mean((2, 3)) for k in mixed(a[..., :5], b[..., :5], a[..., 5:], b[..., 5:])))


def iterative(x, y):
    return cg(smooth(x) + 0.01 * np.eye(len(x)), y[:, 0], rtol=1e-6)


def leave_one_out(gp):
    precisions = np.diag(linalg.lapack.dpotri(gp.L_, lower=True)[0])
    return gp.y_train_.ravel() - gp.alpha_.ravel() / precisions, precisions**-0.5


def classify(x, y):
    labels = np.digitize(y[:, 0], [-0.5, 0.5])
    return GaussianProcessClassifier(kernels.RBF(2), optimizer=None).fit(x, labels).predict_proba(QUERIES)


def alignment(matrix):
    y = pool[: len(matrix)] - pool[: len(matrix)].mean()
    centred = matrix - matrix.mean(0)
    centred -= centred.mean(1, keepdims=True)
    return y @ centred @ y / np.linalg.norm(centred) / (y @ y)


def propagate(depth):
    q, correlation = 1, 0.5
    for _ in range(depth):
        u = q**0.5 * NODES
        v = np.tanh(correlation * u[:, None] + max(0, 1 - correlation**2) ** 0.5 * u) @ NODE_WEIGHTS
        q = 2.25 * np.tanh(u) ** 2 @ NODE_WEIGHTS + 0.09
        correlation = (2.25 * (np.tanh(u) * v) @ NODE_WEIGHTS + 0.09) / q
    return q, correlation


def phase_diagram(count):
    weight, bias = np.meshgrid(np.linspace(0, 4, count), np.linspace(0, 1, count))
    q = np.ones_like(weight)
    for _ in range(30):
        squares = np.tanh(np.sqrt(q)[..., None] * NODES) ** 2
        q = weight * (squares @ NODE_WEIGHTS) + bias
    return weight * ((1 - squares) ** 2 @ NODE_WEIGHTS)


def fitted(kernel, size):
    return "scikit-learn", on_points(size, GaussianProcessRegressor(1.0 * kernel + kernels.WhiteKernel()).fit)


CASES = {
    "squaredExponential, 1 input": gram_of(smooth, 1),
    "squaredExponential, 3,001 inputs": gram_of(lambda x: pairwise.rbf_kernel(x, gamma=1 / 5000), 3001),
    "squaredExponential, nested arrays": ("scikit-learn", after(lambda n: points(n, 101).tolist(), smooth)),
    "squaredExponential, two sets": gram_of(lambda x: kernels.RBF(2)(x, QUERIES)),
    "exponential": gram_of(kernels.Matern(2, nu=0.5)),
    "matern 5/2": gram_of(kernels.Matern(2, nu=2.5)),
    "matern 0.8": gram_of(kernels.Matern(2, nu=0.8)),
    "rationalQuadratic": gram_of(kernels.RationalQuadratic(2, 1.3)),
    "periodic": gram_of(kernels.ExpSineSquared(2, 1.3), 1),
    "brownian": ("NumPy", on_points(1, brownian)),
    "linear": gram_of(kernels.DotProduct()),
    "polynomial": gram_of(lambda x: pairwise.polynomial_kernel(x, degree=3, gamma=1)),
    "arcCosine": ("NumPy", on_points(7, arc_cosine)),
    "customKernel": gram_of(lambda x: pairwise.pairwise_kernels(x, metric=lambda a, b: np.cos(a[0] - b[0]))),
    "precomputed": ("SciPy", on_matrix(precomputed)),
    "kernel.plus and times": gram_of(2 * kernels.RBF(2) * kernels.Matern(3) + kernels.DotProduct()),
    "kernel.diagonal": ("scikit-learn", on_points(7, lambda x, _: (kernels.DotProduct() ** 3).diag(x))),
    "kernel.spectralDensity": ("NumPy", after(int, density)),
    "ReLU kernels, depth 100": in_blocks(deep, [7], 250),
    "erf kernels": activated(tuned.erf),
    "gelu kernels": activated(gelu),
    "sign kernels": activated(sign),
    "sin kernels": activated(sine),
    "exp kernels": activated(exponential, 0.09),
    "tanh kernels": activated(tuned.tanh, side=25),
    "tanh kernels, variance 100": activated(tuned.tanh, 100, 25),
    "kernels of a user's SiLU": activated(by_quadrature(jax.nn.silu), side=25),
    "kernels of a user's ELU, with a kink": activated(by_quadrature(jax.nn.elu), side=25),
    "residual, layerNorm and dropout": in_blocks(residual, [7], 250),
    "conv and flatten": in_blocks(flattened, [9, 9, 3], 32),
    "conv, avgPool and globalAvgPool": in_blocks(pooled, [10, 10, 3], 6),
    "selfAttention": in_blocks(attention, [17, 5], 16),
    "aggregate": in_blocks(aggregated, [17, 22], 16),
    "gpRegression and predict": ("scikit-learn", on_points(7, lambda x, y: process(x, y).predict(QUERIES, return_std=True))),
    "gpRegression, 101 outputs": ("scikit-learn", on_points(7, lambda x, y: process(x, y).predict(QUERIES), 101)),
    "gpRegression, fitted": fitted(kernels.RBF(), 3),
    "gpRegression, 5 length scales fitted": fitted(kernels.Matern(np.ones(5)), 5),
    "gpRegression, iterative": ("SciPy", on_points(7, iterative)),
    "gp.covariance": ("scikit-learn", on_process(lambda gp: gp.predict(QUERIES, return_cov=True))),
    "gp.sample": ("scikit-learn", on_process(lambda gp: gp.sample_y(QUERIES, 101))),
    "gp.leaveOneOut": ("SciPy", on_process(leave_one_out)),
    "gp.hyperparameters": ("scikit-learn", on_process(lambda gp: gp.log_marginal_likelihood(gp.kernel_.theta, True))),
    "gpClassification and predict": ("scikit-learn", on_points(7, classify)),
    "samplePrior": ("NumPy", on_points(7, lambda x, _: rng.multivariate_normal(0 * x[:, 0], kernels.RBF(2)(x), 101, method="cholesky"))),
    "eigenvalues": ("NumPy", on_matrix(np.linalg.eigvalsh)),
    "eigenvalues and eigenvectors": ("NumPy", on_matrix(np.linalg.eigh)),
    "Cholesky and solves": ("SciPy", on_matrix(lambda k: linalg.cho_solve(linalg.cho_factor(k), points(len(k), 11)))),
    "alignment": ("NumPy", on_matrix(alignment)),
    "propagate": ("NumPy", after(int, propagate)),
    "phaseDiagram": ("NumPy", after(int, phase_diagram)),
    "L-BFGS": (
        "SciPy",
        after(lambda n: 1 + 0.1 * pool[:n], lambda x: optimize.minimize(optimize.rosen, x, jac=optimize.rosen_der, method="L-BFGS-B")),
    ),
}
