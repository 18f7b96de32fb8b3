import * as b from 'bochner';
import { good, SERIES, testOddInput } from '../support/odd-input.js';

const order = { order: 2 };
const quick = { draws: 100 };
const ON_SERIES = {
  periodogram: (x) => b.periodogram(x),
  welch: (x) => b.welch(x, { segment: 16 }),
  spectrogram: (x) => b.spectrogram(x, { segment: 16 }),
  crossSpectrum: (x) => b.crossSpectrum(x, good, { segment: 16 }),
  coherence: (x) => b.coherence(x, x, { segment: 16 }),
  multitaper: (x) => b.multitaper(x),
  lombScargle: (values) => b.lombScargle({ times: good, values }),
  acf: (x) => b.acf(x),
  pacf: (x) => b.pacf(x),
  yuleWalker: (x) => b.yuleWalker(x, order).psd(),
  burg: (x) => b.burg(x, order).psd(),
  leastSquaresAr: (x) => b.leastSquaresAr(x, order).psd(),
  selectOrder: (x) => b.selectOrder(x),
  logLikelihood: (x) => b.arma({ ar: [0.5] }).logLikelihood(x),
  bayesianAr: (x) => b.bayesianAr(x, quick).psd({ points: 16 }),
  bayesianArma: (x) => b.bayesianArma(x, { order: [1, 1], warmup: 50, ...quick }).psd({ points: 16 }),
  higuchiDimension: (x) => b.higuchiDimension(x),
  lempelZiv: (x) => b.lempelZiv(x),
  sampleEntropy: (x) => b.sampleEntropy(x, { tolerance: 1 }),
  spectralPower: (x) => b.spectralPower(x),
  relativePower: (x) => b.relativePower(x, { bands: { low: [0, 0.2], high: [0.2, 0.5] } }),
};

testOddInput(ON_SERIES, good, SERIES);
