import * as spectral from '@bochner/spectral';
import { LONG, MEDIUM } from '../work.js';

export default function cases({ pool, signal, onSeries, after }) {
  const fitted = (n) => spectral.bayesianAr(signal.subarray(0, n));
  const model = spectral.arma({ ar: [1.2, -0.7], ma: [0.4], variance: 1 });

  return {
    periodogram: onSeries(LONG, (x) => spectral.periodogram(x)),
    welch: onSeries(LONG, (x) => spectral.welch(x, { segment: 250 })),
    spectrogram: onSeries(LONG, (x) => spectral.spectrogram(x, { segment: 250, overlap: 125 })),
    coherence: onSeries(LONG, (x, y) => spectral.coherence(x, y, { segment: 250 })),
    multitaper: onSeries(MEDIUM, (x) => spectral.multitaper(x, { nw: 4, tapers: 7, weights: 'equal' })),
    lombScargle: after(
      MEDIUM,
      (n) => ({
        times: pool.slice(0, n).map((value, index) => index + Math.tanh(value) / 2),
        values: signal.subarray(0, n),
      }),
      (data) => spectral.lombScargle(data, { maxFrequency: 0.5, oversampling: 5 }),
    ),
    acf: onSeries(LONG, (x) => spectral.acf(x, { lags: 41 })),
    pacf: onSeries(LONG, (x) => spectral.pacf(x, { lags: 41 })),
    yuleWalker: onSeries(LONG, (x) => spectral.yuleWalker(x, { order: 13 })),
    burg: onSeries(LONG, (x) => spectral.burg(x, { order: 13 })),
    leastSquaresAr: onSeries(LONG, (x) => spectral.leastSquaresAr(x, { order: 13 })),
    selectOrder: onSeries(MEDIUM, (x) => spectral.selectOrder(x, { maxOrder: 23 })),
    'arma.logLikelihood': onSeries(LONG, (x) => model.logLikelihood(x)),
    'arma.simulate': onSeries(LONG, (x) => model.simulate({ length: x.length })),
    bayesianAr: onSeries(LONG, (x) => spectral.bayesianAr(x)),
    'bayesianAr, 3% gaps': onSeries([307, 3001, 30_011], (x, noise) =>
      spectral.bayesianAr(x.map((value, at) => (noise[at] > 1.88 ? NaN : value))),
    ),
    bayesianArma: onSeries([101, 307, 3001], (x) => spectral.bayesianArma(x, { order: [2, 1] })),
    'posterior.psd': after(MEDIUM, fitted, (posterior) => posterior.psd({ band: 'simultaneous' })),
    'posterior.peaks': after(MEDIUM, fitted, (posterior) => posterior.peaks()),
    'posterior.forecast': after(MEDIUM, fitted, (posterior) => posterior.forecast({ steps: 97 })),
  };
}
