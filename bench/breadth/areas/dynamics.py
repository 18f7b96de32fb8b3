import numpy as np
import peers as tuned
from scipy import linalg
from sklearn.neural_network import MLPRegressor
from work import on_points, rng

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
    values, vectors = linalg.eigh(np.asarray(shallow(x, x)[1]), driver="evd")
    learnt = -np.expm1(-np.outer(values, np.linspace(0, 1000, 101)) / len(x))
    return vectors @ (learnt[:, :, None] * (vectors.T @ y)[:, None]).reshape(len(x), -1)


CASES = {
    "empiricalNtk": ("NumPy", on_points(17, empirical_ntk)),
    "trainNetwork, Adam on batches": (
        "scikit-learn",
        on_points(17, lambda x, y: MLPRegressor(hidden_layer_sizes=(131, 131), batch_size=32, max_iter=5).fit(x, y), 3),
    ),
    "kernelFlow, squared error": ("JAX and SciPy", on_points(17, flow, 3)),
}
