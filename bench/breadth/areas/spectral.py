from importlib.util import find_spec

import numpy as np
import pandas as pd
from astropy.timeseries import LombScargle
from scipy import fft, signal
from statsmodels.regression import linear_model
from statsmodels.tsa import ar_model, arima_process, stattools
from statsmodels.tsa.innovations.arma_innovations import arma_loglike
from statsmodels.tsa.statespace.sarimax import SARIMAX
from work import after, on_series, pool, rng, series

AR, MA = [1, -1.2, 0.7], [1, 0.4]
EEG_EDGES = [0.5, 4, 8, 13, 30, 45]


def on_length(work):
    return after(lambda n: n, work)


def uneven(n):
    return np.arange(n) + np.tanh(pool[:n]) / 2, series[:n]


def multitaper(x, _):
    return (abs(np.fft.rfft(signal.windows.dpss(len(x), 4, 7) * (x - x.mean()))) ** 2).mean(0)


def welch_with_gaps(x):
    power = signal.spectrogram(x, window="hann", nperseg=250, noverlap=125)[2]
    return power[:, ~np.isnan(power[0])].mean(1)


def with_outages(n):
    place = np.arange(n) % 5003
    return np.where((place >= 950) & (place < 990), np.nan, series[:n])


def epochs(x, _):
    cut = x[: len(x) // 500 * 500].reshape(-1, 500)
    return cut[~np.isnan(cut).any(1) & ((np.diff(cut) == 0).mean(1) <= 0.1)]


def band_powers(x, segment, edges):
    frequency, power = signal.welch(x, fs=250, nperseg=segment)
    return np.add.reduceat(power, np.searchsorted(frequency, edges))[:-1]


def resampling(up, down):
    return "SciPy", on_series(lambda x, _: signal.resample_poly(x, up, down))


CASES = {
    "periodogram": ("SciPy", on_series(lambda x, _: signal.periodogram(x))),
    "welch": ("SciPy", on_series(lambda x, _: signal.welch(x, nperseg=250))),
    "welch, median of detrended segments": (
        "SciPy",
        on_series(lambda x, _: signal.welch(x, nperseg=251, average="median", detrend="linear")),
    ),
    "welch, with gaps": ("SciPy", after(with_outages, welch_with_gaps)),
    "spectrogram": ("SciPy", on_series(lambda x, _: signal.spectrogram(x, nperseg=250, noverlap=125))),
    "crossSpectrum": ("SciPy", on_series(lambda x, y: signal.csd(x, y, nperseg=250))),
    "coherence": ("SciPy", on_series(lambda x, y: signal.coherence(x, y, nperseg=250))),
    "multitaper": ("SciPy", on_series(multitaper)),
    "slepianTapers": ("SciPy", on_length(lambda n: signal.windows.dpss(n, 2.5, 4, return_ratios=True))),
    "windowValues, Hann": ("SciPy", on_length(lambda n: signal.get_window("hann", n))),
    "windowValues, Kaiser": ("SciPy", on_length(lambda n: signal.get_window(("kaiser", 8), n))),
    "lombScargle": (
        "Astropy",
        after(uneven, lambda data: LombScargle(*data).autopower(maximum_frequency=0.5, samples_per_peak=5)),
    ),
    "lombScargle, 101 given frequencies": (
        "Astropy",
        after(uneven, lambda data: LombScargle(*data).power(0.001 * 1.06 ** np.arange(101))),
    ),
    "acf": ("statsmodels", on_series(lambda x, _: stattools.acf(x, nlags=41, qstat=True))),
    "acf, a third of all lags": ("statsmodels", on_series(lambda x, _: stattools.acf(x, nlags=len(x) // 3, qstat=True))),
    "pacf": ("statsmodels", on_series(lambda x, _: stattools.pacf(x, nlags=41, method="ywm"))),
    "yuleWalker": ("statsmodels", on_series(lambda x, _: linear_model.yule_walker(x, 13, method="mle"))),
    "burg": ("statsmodels", on_series(lambda x, _: linear_model.burg(x, 13))),
    "leastSquaresAr": ("statsmodels", on_series(lambda x, _: ar_model.AutoReg(x, 13).fit())),
    "leastSquaresAr, forecast": (
        "statsmodels",
        after(lambda n: (ar_model.AutoReg(series[:1009], 13).fit(), n), lambda made: made[0].forecast(made[1])),
    ),
    "selectOrder": ("statsmodels", on_series(lambda x, _: ar_model.ar_select_order(x, 23))),
    "arma.psd": ("SciPy", on_length(lambda n: 2 * abs(signal.freqz(MA, AR, n, include_nyquist=True)[1]) ** 2)),
    "arma.autocovariance": ("statsmodels", on_length(lambda n: arima_process.arma_acovf(AR, MA, n + 1))),
    "arma.logLikelihood": ("statsmodels", on_series(lambda x, _: arma_loglike(x, [1.2, -0.7], [0.4]))),
    "arma.logLikelihood, 3% gaps": (
        "statsmodels",
        after(
            lambda n: SARIMAX(np.where(pool[:n] > 1.88, np.nan, series[:n]), order=(2, 0, 1)),
            lambda model: model.loglike([1.2, -0.7, 0.4, 1]),
        ),
    ),
    "arma.simulate": ("SciPy", on_length(lambda n: signal.lfilter(MA, AR, rng.standard_normal(n)))),
    "series": ("pandas", on_series(lambda x, _: pd.Series(x, np.arange(len(x)) / 250, copy=True))),
    "series.slice": (
        "pandas",
        after(lambda n: pd.Series(series[:n], np.arange(n) / 250), lambda x: x.loc[1 : len(x) / 500].copy()),
    ),
    "resample, 250 to 128": resampling(64, 125),
    "resample, 250 to 50": resampling(1, 5),
    "resample, 250 to 441": resampling(441, 250),
    "epochs": ("NumPy", on_series(epochs)),
    "spectralPower": ("SciPy", on_series(lambda x, _: band_powers(x, 500, [8, 13]))),
    "relativePower": ("SciPy", on_series(lambda x, _: band_powers(x, 1000, EEG_EDGES))),
    "FFT, prime length": ("SciPy", on_series(lambda x, _: fft.rfft(x))),
    "FFT, round length": ("SciPy", on_series(lambda x, _: fft.rfft(x))),
    "random.normals": ("NumPy", on_length(rng.standard_normal)),
    "random.permutation": ("NumPy", on_length(rng.permutation)),
    "quantiles": ("NumPy", on_series(lambda x, _: np.quantile(x, [0.025, 0.5, 0.975]))),
}

# It needs Numba, which holds NumPy back, so it is not among the peers that are installed.
if find_spec("antropy"):
    import antropy

    CASES |= {
        "higuchiDimension": ("antropy", on_series(lambda x, _: antropy.higuchi_fd(x))),
        "lempelZiv": ("antropy", on_series(lambda x, _: antropy.lziv_complexity(x > np.median(x), normalize=True))),
        "sampleEntropy": ("antropy", on_series(lambda x, _: antropy.sample_entropy(x))),
    }
