import numpy as np
from scipy import signal, special
from sklearn import datasets, dummy, metrics, model_selection, pipeline, preprocessing, utils
from work import after, points, pool, rng

FEATURES, CLASSES, GROUP_SIZE = 19, 3, 23
SKLEARN = "scikit-learn"


def labels_of(n, first=0):
    return (pool[first : first + n] > 0).astype(int) + (pool[first : first + n] > 1)


def on_labelled(work):
    return after(lambda n: (points(n, FEATURES), labels_of(n)), lambda data: work(*data))


def by_size(work):
    return after(lambda n: n, work)


def signs(n):
    inputs = np.linspace(-np.pi, np.pi, n), rng.uniform(-np.pi, np.pi, n)
    return [(x, np.where(x < 0, -1, 1), np.eye(2)[(x >= 0).astype(int)]) for x in inputs]


def noisy_function(n):
    x = rng.uniform(-3, 3, n)
    return x, np.sin(x) + rng.normal(0, 0.1, n)


def tones(n):
    t = np.arange(n)
    return sum(np.cos(2 * np.pi * (t / period + rng.uniform())) for period in (7.3, 31, 211)) + rng.normal(0, 0.1, n)


def parts(folds, x, labels, groups=None):
    return [(x[train], x[test], labels[train], labels[test]) for train, test in folds.split(x, labels, groups)]


def by_groups(x, labels):
    return parts(model_selection.GroupShuffleSplit(1, test_size=0.2), x, labels, np.arange(len(x)) // GROUP_SIZE)


def label_scores(truth, predicted):
    return metrics.confusion_matrix(truth, predicted), metrics.precision_recall_fscore_support(truth, predicted)


def probability_scores(truth, probabilities):
    return (
        label_scores(truth, probabilities.argmax(1)),
        metrics.log_loss(truth, probabilities),
        metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
    )


def value_scores(*pair):
    return metrics.mean_squared_error(*pair), metrics.mean_absolute_error(*pair), metrics.r2_score(*pair)


def cross_validate(x, labels):
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), dummy.DummyClassifier())
    return model_selection.cross_validate(model, x, labels, cv=model_selection.StratifiedKFold(shuffle=True))


def on_pair(make, work):
    return after(make, lambda pair: work(*pair))


CASES = {
    "moons": (SKLEARN, by_size(lambda n: datasets.make_moons(n, noise=0.1))),
    "signs": ("NumPy", by_size(signs)),
    "noisyFunction": ("NumPy", by_size(noisy_function)),
    "tones": ("NumPy", by_size(tones)),
    "exponentialProcess": ("SciPy", by_size(lambda n: signal.lfilter([1, -0.27], [1, -0.9], rng.standard_normal(n)))),
    "dataset": (SKLEARN, on_labelled(lambda x, y: (utils.check_X_y(x, y), preprocessing.LabelBinarizer().fit_transform(y)))),
    "split, at random": (SKLEARN, on_labelled(lambda x, y: model_selection.train_test_split(x, y, test_size=0.2))),
    "split, stratified": (SKLEARN, on_labelled(lambda x, y: model_selection.train_test_split(x, y, test_size=0.2, stratify=y))),
    "split, by groups": (SKLEARN, on_labelled(by_groups)),
    "splits": (SKLEARN, on_labelled(lambda x, y: parts(model_selection.StratifiedKFold(shuffle=True), x, y))),
    "fitScaling": (SKLEARN, on_labelled(lambda x, _: preprocessing.StandardScaler().fit(x))),
    "applyScaling": (
        SKLEARN,
        on_pair(
            lambda n: (preprocessing.StandardScaler().fit(points(n, FEATURES)), points(n, FEATURES)),
            lambda scaler, x: scaler.transform(x),
        ),
    ),
    "score, of labels": (SKLEARN, on_pair(lambda n: (labels_of(n), labels_of(n, n)), label_scores)),
    "score, of probabilities": (
        SKLEARN,
        on_pair(
            lambda n: (labels_of(n), special.softmax(pool[n : n + n * CLASSES].reshape(n, CLASSES), axis=1)),
            probability_scores,
        ),
    ),
    "score, of values": (SKLEARN, on_pair(lambda n: (pool[:n], pool[n : 2 * n]), value_scores)),
    "crossValidate": (SKLEARN, on_labelled(cross_validate)),
}
