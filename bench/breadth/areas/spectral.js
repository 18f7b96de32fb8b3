import { nuts, quantiles, random, realFft, tabulate } from '@bochner/numerics';
import * as spectral from '@bochner/spectral';
import { LONG, MEDIUM } from '../work.js';

const FEW = [307, 3001, 30_011];

export default function cases({ pool, signal, onSeries, after }) {
  const model = spectral.arma({ ar: [1.2, -0.7], ma: [0.4], variance: 1 });
  const source = random();
  const first = (n) => signal.subarray(0, n);
  const recorded = (n) => spectral.series(first(n), { fs: 250 });
  const gappy = (n) => first(n).map((value, at) => (pool[at] > 1.88 ? NaN : value));
  const withOutages = (n) => first(n).map((value, at) => (at % 5003 >= 950 && at % 5003 < 990 ? NaN : value));
  const uneven = (n) => ({ times: tabulate(n, (index) => index + Math.tanh(pool[index]) / 2), values: first(n) });
  const fitted = (n) => spectral.bayesianAr(first(n));
  const onPosterior = (work) => after(MEDIUM, fitted, work);
  const onLength = (sizes, work) => after(sizes, (n) => n, work);

  return {
    periodogram: onSeries(LONG, (x) => spectral.periodogram(x)),
    welch: onSeries(LONG, (x) => spectral.welch(x, { segment: 250 })),
    'welch, median of detrended segments': onSeries(LONG, (x) =>
      spectral.welch(x, { segment: 251, average: 'median', detrend: 'linear' }),
    ),
    'welch, with gaps': after(LONG, withOutages, (x) => spectral.welch(x, { segment: 250 })),
    spectrogram: onSeries(LONG, (x) => spectral.spectrogram(x, { segment: 250, overlap: 125 })),
    crossSpectrum: onSeries(LONG, (x, y) => spectral.crossSpectrum(x, y, { segment: 250 })),
    coherence: onSeries(LONG, (x, y) => spectral.coherence(x, y, { segment: 250 })),
    multitaper: onSeries(MEDIUM, (x) => spectral.multitaper(x, { nw: 4, tapers: 7, weights: 'equal' })),
    'multitaper, adaptive': onSeries(MEDIUM, (x) => spectral.multitaper(x)),
    slepianTapers: onLength(MEDIUM, (n) => spectral.slepianTapers(n, { nw: 2.5, tapers: 4 })),
    'windowValues, Hann': onLength(LONG, (length) => spectral.windowValues('hann', { length })),
    'windowValues, Kaiser': onLength(LONG, (length) => spectral.windowValues(['kaiser', 8], { length })),
    lombScargle: after(MEDIUM, uneven, (data) => spectral.lombScargle(data, { frequency: [0, 0.5], oversampling: 5 })),
    'lombScargle, 101 given frequencies': after(FEW, uneven, (data) =>
      spectral.lombScargle(data, { frequencies: tabulate(101, (k) => 0.001 * 1.06 ** k) }),
    ),
    strongestTone: after(
      FEW,
      (n) => spectral.series(gappy(n)),
      (x) => spectral.strongestTone(x),
    ),
    acf: onSeries(LONG, (x) => spectral.acf(x, { lags: 41 })),
    'acf, a third of all lags': onSeries(MEDIUM, (x) => spectral.acf(x, { lags: Math.floor(x.length / 3) })),
    pacf: onSeries(LONG, (x) => spectral.pacf(x, { lags: 41 })),
    yuleWalker: onSeries(LONG, (x) => spectral.yuleWalker(x, { order: 13 })),
    burg: onSeries(LONG, (x) => spectral.burg(x, { order: 13 })),
    leastSquaresAr: onSeries(LONG, (x) => spectral.leastSquaresAr(x, { order: 13 })),
    'leastSquaresAr, forecast': after(
      FEW,
      (steps) => [spectral.leastSquaresAr(first(1009), { order: 13 }), steps],
      ([fit, steps]) => fit.forecast({ steps }),
    ),
    selectOrder: onSeries(MEDIUM, (x) => spectral.selectOrder(x, { maxOrder: 23 })),
    'arma.psd': onLength(MEDIUM, (points) => model.psd({ points })),
    'arma.autocovariance': onLength(FEW, (lags) => model.autocovariance({ lags })),
    'arma.logLikelihood': onSeries(LONG, (x) => model.logLikelihood(x)),
    'arma.logLikelihood, 3% gaps': after(MEDIUM, gappy, (x) => model.logLikelihood(x)),
    'arma.simulate': onLength(LONG, (length) => model.simulate({ length })),

    series: onSeries(LONG, (x) => spectral.series(x, { fs: 250 })),
    'series.slice': after(LONG, recorded, (x) => x.slice({ from: 1, to: x.values.length / 500 })),
    'resample, 250 to 128': after(LONG, recorded, (x) => spectral.resample(x, { fs: 128 })),
    'resample, 250 to 50': after(LONG, recorded, (x) => spectral.resample(x, { fs: 50 })),
    'resample, 250 to 441': after(LONG, recorded, (x) => spectral.resample(x, { fs: 441 })),
    epochs: after(LONG, recorded, (x) => spectral.epochs(x, { duration: 2 })),
    higuchiDimension: onSeries(LONG, (x) => spectral.higuchiDimension(x)),
    lempelZiv: onSeries(FEW, (x) => spectral.lempelZiv(x)),
    sampleEntropy: onSeries(FEW, (x) => spectral.sampleEntropy(x)),
    spectralPower: after(LONG, recorded, (x) => spectral.spectralPower(x, { frequency: [8, 13], segment: 500 })),
    relativePower: after(LONG, recorded, (x) => spectral.relativePower(x)),
    epochFeatures: after(
      [1009, 10_007, 100_003],
      (n) => spectral.epochs(recorded(n), { duration: 4 }),
      (cut) => spectral.epochFeatures(cut),
    ),

    bayesianAr: onSeries(LONG, (x) => spectral.bayesianAr(x)),
    'bayesianAr, 3% gaps': after([307, 30_011, 300_007], gappy, (x) => spectral.bayesianAr(x)),
    'bayesianAr, grid search': onSeries(MEDIUM, (x) => spectral.bayesianAr(x, { order: 7, prior: 'gridSearch' })),
    'bayesianAr, stationary': onSeries(MEDIUM, (x) => spectral.bayesianAr(x, { order: 7, stationary: true })),
    bayesianArma: onSeries([101, 307, 3001], (x) => spectral.bayesianArma(x, { order: [2, 1] })),
    'posterior.psd': onPosterior((posterior) => posterior.psd()),
    'posterior.psd, simultaneous': onPosterior((posterior) => posterior.psd({ band: 'simultaneous' })),
    'posterior.peaks': onPosterior((posterior) => posterior.peaks()),
    'posterior.bandPower': onPosterior((posterior) => posterior.bandPower({ frequency: [0.1, 0.2] })),
    'posterior.coefficients': onPosterior((posterior) => posterior.coefficients()),
    'posterior.poles': onPosterior((posterior) => posterior.poles({ draws: 101 })),
    'posterior.forecast': onPosterior((posterior) => posterior.forecast({ steps: 97 })),
    'posterior.checkResiduals': onPosterior((posterior) => posterior.checkResiduals()),
    'posterior.fillGaps': after(
      FEW,
      (n) => spectral.bayesianAr(gappy(n)),
      (posterior) => posterior.fillGaps(),
    ),
    'nuts, by dimension': onLength([3, 11, 31], (size) =>
      nuts(
        (position, gradient) => {
          let total = 0;
          for (let i = 0; i < size; i++) total += position[i] * (gradient[i] = -(i + 1) * position[i]);
          return total / 2;
        },
        { initial: new Float64Array(size) },
      ),
    ),

    'FFT, prime length': onSeries(LONG, (x) => realFft(x)),
    'FFT, round length': onSeries([1000, 96_000, 1_000_000], (x) => realFft(x)),
    'random.normals': onLength(LONG, (n) => source.normals(n)),
    'random.permutation': onLength(LONG, (n) => source.permutation(n)),
    quantiles: onSeries(LONG, (x) => quantiles(x, [0.025, 0.5, 0.975])),
  };
}
