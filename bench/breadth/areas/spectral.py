import numpy as np
from astropy.timeseries import LombScargle
from scipy import signal
from statsmodels.regression import linear_model
from statsmodels.tsa import ar_model, stattools
from statsmodels.tsa.innovations.arma_innovations import arma_loglike
from work import after, on_series, pool, rng, series


def multitaper(x, _):
    return (abs(np.fft.rfft(signal.windows.dpss(len(x), 4, 7) * (x - x.mean()))) ** 2).mean(0)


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
}
