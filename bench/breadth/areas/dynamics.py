import numpy as np
import peers as tuned
from scipy import integrate, linalg
from scipy.sparse.linalg import eigsh
from sklearn.gaussian_process.kernels import Matern
from sklearn.neural_network import MLPRegressor
from work import after, on_points, points, pool, rng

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


def flow(x, y):
    values, vectors = linalg.eigh(limit(x), driver="evd")
    learnt = -np.expm1(-np.outer(values, np.linspace(0, 1000, 101)) / len(x))
    return vectors @ (learnt[:, :, None] * (vectors.T @ y)[:, None]).reshape(len(x), -1)


def draw(shapes):
    keys = tuned.jax.random.split(tuned.jax.random.key(0), len(shapes))
    return [np.asarray(tuned.jax.random.normal(key, shape)) for key, shape in zip(keys, shapes)]


def limit(x):
    return np.asarray(shallow(x, x)[1])


def integrated(velocity, start):
    return integrate.solve_ivp(velocity, (0, 100), start, t_eval=np.linspace(0, 100, 101), rtol=1e-9, atol=1e-9)


def huber_flow(x, y):
    ntk = limit(x) / len(x)
    return integrated(lambda _, z: (ntk @ np.clip(y - z.reshape(y.shape), -1, 1)).ravel(), np.zeros(y.size))


def steps(x, y):
    ntk, states = limit(x) * (0.1 / len(x)), [np.zeros(y.shape)]
    for _ in range(100):
        states.append(states[-1] + ntk @ (y - states[-1]))
    return np.array(states)


def decompose(x, _):
    return linalg.eigh(Matern(nu=1.5)(x) / len(x), driver="evd")[1].T @ x[:, 0]


def perceptron(**options):
    return MLPRegressor(hidden_layer_sizes=(131, 131), **options)


def full_batches(x, y):
    return perceptron(solver="sgd", momentum=0, batch_size=len(x), shuffle=False, max_iter=20, n_iter_no_change=20).fit(x, y)


def predicting(n):
    return perceptron(max_iter=1).fit(points(53, 17), points(53, 3)), points(n, 17)


CASES = {
    "initialize": ("JAX", after(lambda n: ((18, n), (n + 1, n), (n + 1, 3)), draw)),
    "network.predict": ("scikit-learn", after(predicting, lambda made: made[0].predict(made[1]))),
    "trainNetwork, full batches": ("scikit-learn", on_points(17, full_batches, 3)),
    "kernelFlow, Huber": ("JAX and SciPy", on_points(17, huber_flow, 3)),
    "kernelFlow, steps": ("JAX and NumPy", on_points(17, steps, 3)),
    "maxLearningRate": ("JAX and SciPy", on_points(17, lambda x, _: eigsh(limit(x), 1))),
    "gradientFlow": ("SciPy", after(lambda n: pool[:n], lambda start: integrated(lambda _, z: -z * z * z, start))),
    "kernelOperator, decompose": ("scikit-learn and SciPy", on_points(3, decompose)),
    "empiricalNtk": ("NumPy", on_points(17, empirical_ntk)),
    "trainNetwork, Adam on batches": (
        "scikit-learn",
        on_points(17, lambda x, y: perceptron(batch_size=32, max_iter=5).fit(x, y), 3),
    ),
    "kernelFlow, squared error": ("JAX and SciPy", on_points(17, flow, 3)),
}
