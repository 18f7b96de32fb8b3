import * as b from 'bochner';
import { describe, expect, test } from 'vitest';
import { good, SERIES, testOddInput } from '../support/odd-input.js';

const order = { order: 2 };
const quick = { draws: 100 };
const sampled = { ...quick, warmup: 30, chains: 1 };
const segment = { segment: 16 };
const few = { points: 16 };
const bands = { low: [0, 0.2], high: [0.2, 0.5] };
const times = good.map((value, index) => index + Math.tanh(value) / 2);
const known = (values) => values.filter((value) => !Number.isNaN(value));
const fit = (x) => b.bayesianAr(x, { ...quick, order: 3 });

// Each call gives numbers, which scale with this power of the series' unit.
const ON_SERIES = {
  series: [1, (x) => known(b.series(x).slice({ to: 9 }).values)],
  periodogram: [2, (x) => b.periodogram(x).power.slice(1)],
  welch: [2, (x) => b.welch(x, segment).power],
  'the median of welch': [2, (x) => b.welch(x, { ...segment, average: 'median', detrend: 'linear' }).power],
  spectrogram: [2, (x) => b.spectrogram(x).power.data],
  crossSpectrum: [1, (x) => b.crossSpectrum(x, good, segment).power],
  coherence: [0, (x) => b.coherence(good.toReversed(), x, segment).power],
  multitaper: [2, (x) => b.multitaper(x).power],
  lombScargle: [0, (values) => b.lombScargle({ times, values }).power],
  'the errors of lombScargle': [0, (x) => b.lombScargle({ times, values: good, errors: x.map(Math.abs) }).power],
  strongestTone: [0, (x) => Object.values(b.strongestTone(b.series(x)).frequency)],
  acf: [0, (x) => b.acf(x).ljungBox.pValue],
  ...Object.fromEntries(
    ['yuleWalker', 'adjusted', 'burg', 'leastSquares'].map((method) => [
      `pacf by ${method}`,
      [0, (x) => b.pacf(x, { method }).values],
    ]),
  ),
  yuleWalker: [2, (x) => b.yuleWalker(x, order).psd(few).power],
  burg: [2, (x) => b.burg(x, order).autocovariance()],
  leastSquaresAr: [1, (x) => b.leastSquaresAr(x, order).forecast({ steps: 3 })],
  'the standard errors of leastSquaresAr': [0, (x) => b.leastSquaresAr(x, order).standardErrors.slice(1)],
  selectOrder: [0, (x) => b.selectOrder(x).aic.map((value, _, all) => value - all[0])],
  bayesianAr: [2, (x) => b.bayesianAr(x, quick).psd(few).upper],
  'bayesianAr of several': [2, (x) => b.bayesianAr([x, x], { ...quick, ...order }).psd(few).upper],
  'bayesianAr by NUTS': [undefined, (x) => b.bayesianAr(x, { ...sampled, ...order, method: 'nuts' }).draws],
  'bayesianAr, stationary': [undefined, (x) => b.bayesianAr(x, { ...sampled, ...order, stationary: true }).draws],
  'bayesianAr, as it is': [
    undefined,
    (x) =>
      b.bayesianAr(x, { ...quick, ...order, standardize: false, prior: { lambda: 1, alpha: 1, beta: 1 } }).psd(few),
  ],
  bayesianArma: [undefined, (x) => b.bayesianArma(x, { order: [1, 1], ...sampled }).psd(few)],
  'a simultaneous band': [2, (x) => fit(x).psd({ ...few, band: 'simultaneous' }).upper],
  peak: [2, (x) => Object.values(fit(x).peak().power)],
  bandPower: [2, (x) => fit(x).bandPower().upper],
  coefficients: [2, (x) => fit(x).coefficients().variance.median],
  poles: [0, (x) => fit(x).poles({ draws: 3 }).real],
  forecast: [1, (x) => fit(x).forecast({ steps: 3, draws: 20 }).upper],
  fillGaps: [1, (x) => fit(x).fillGaps({ draws: 20 }).upper],
  checkResiduals: [0, (x) => fit(x).checkResiduals().pValue],
  "a posterior's periodogram": [2, (x) => fit(x).periodogram().power],
  logLikelihood: [undefined, (x) => b.arma({ ar: [0.5] }).logLikelihood(x)],
  resample: [1, (x) => known(b.resample(x, { fs: 0.7 }).values)],
  epochFeatures: [0, (x) => b.epochFeatures(b.epochs(x, { duration: 32 }), { features: ['higuchi'] }).x],
  higuchiDimension: [0, (x) => b.higuchiDimension(x)],
  lempelZiv: [0, (x) => b.lempelZiv(x)],
  sampleEntropy: [0, (x) => b.sampleEntropy(x, { tolerance: 1 })],
  spectralPower: [2, (x) => b.spectralPower(x)],
  relativePower: [0, (x) => Object.values(b.relativePower(x, { bands }))],
};

const MORE_SERIES = {
  'two points': [1, 2],
  'one sample among NaN': good.map((value, t) => (t === 9 ? value : NaN)),
  'NaN at the ends': good.with(0, NaN).with(-1, NaN),
  'one NaN': good.with(30, NaN),
  'one spike': good.map((_, t) => Number(t === 30)),
  'a huge spike': good.with(30, 1e99),
  alternating: good.map((_, t) => (-1) ** t),
  'a line': good.map((_, t) => t),
  'rounding on a level': good.map((value) => 1e16 + 2 * value),
  'a matrix': b.ndarray(good, [8, 8]),
  'a number': 3,
};

describe('on odd series', () => {
  testOddInput(
    {
      ...Object.fromEntries(Object.entries(ON_SERIES).map(([name, [, call]]) => [name, call])),
      'the times of lombScargle': (x) => b.lombScargle({ times: x, values: good }),
      'the errors of lombScargle': (errors) => b.lombScargle({ times, values: good, errors }),
      'the frequencies of lombScargle': (frequencies) => b.lombScargle({ times, values: good }, { frequencies }),
      'the coefficients of arma': (ma) => {
        const model = b.arma({ ar: [0.5], ma });
        return [model.psd(few), model.autocovariance(), model.simulate({ length: 5 }), model.logLikelihood(good)];
      },
      'the poles of arma': (ar) => b.arma({ ar }).psd(few),
    },
    good.map(Math.abs),
    { ...SERIES, ...MORE_SERIES },
  );
});

test.each(Object.entries(ON_SERIES).filter(([, [power]]) => power !== undefined))(
  '%s scales with the series, or refuses it',
  (_, [power, call]) => {
    const expected = call(good);
    for (const scale of [1e-200, 1e-99, 1e99, 1e200]) {
      const scaled = () => call(good.map((value) => scale * value));
      const unscale = (value) => value / scale ** power;
      let result;
      try {
        result = scaled();
      } catch ({ message }) {
        expect(message).toMatch(Math.abs(Math.log10(scale)) > 100 ? /Rescale|1e100/ : /errors\[/);
        continue;
      }
      const numbers = typeof result === 'number' ? [result] : (result.data ?? result);
      expect(Array.from(numbers, unscale)).toAgreeWith(expected, 1e-6);
    }
  },
);

const posterior = fit(good.with(30, NaN));
const model = b.arma({ ar: [0.7], ma: [0.3] });
const prior = { lambda: 1, alpha: 1, beta: 1 };
const onGood = (estimate, usual) => (options) => estimate(good, { ...usual, ...options });
const method = (owner, name, usual) => (options) => owner[name]({ ...usual, ...options });

// Each call, with the options that take a number and those that take a range.
const WITH_OPTIONS = {
  series: [onGood(b.series), ['fs', 'start']],
  slice: [method(b.series(good), 'slice'), ['from', 'to']],
  periodogram: [onGood(b.periodogram), ['fs', 'nfft']],
  welch: [onGood(b.welch), ['fs', 'nfft', 'segment', 'overlap']],
  spectrogram: [onGood(b.spectrogram), ['fs', 'nfft', 'segment', 'overlap']],
  crossSpectrum: [(options) => b.crossSpectrum(good, times, options), ['fs', 'nfft', 'segment', 'overlap']],
  coherence: [(options) => b.coherence(good, times, { ...segment, ...options }), ['fs', 'nfft', 'overlap']],
  multitaper: [onGood(b.multitaper), ['fs', 'nfft', 'nw', 'tapers']],
  slepianTapers: [({ length = 9, ...options }) => b.slepianTapers(length, options), ['length', 'nw', 'tapers']],
  windowValues: [
    ({ length = 5, beta = 1, share = 1 }) =>
      [
        ['kaiser', beta],
        ['tukey', share],
      ].map((window) => b.welch(good, { window, segment: length })),
    ['length', 'beta', 'share'],
  ],
  'the length of a window': [(options) => b.windowValues('hann', { length: 5, ...options }), ['length']],
  lombScargle: [(options) => b.lombScargle({ times, values: good }, options), ['oversampling'], true],
  strongestTone: [(options) => b.strongestTone(b.series(good), options), ['level'], true],
  acf: [onGood(b.acf), ['lags']],
  pacf: [onGood(b.pacf), ['lags']],
  yuleWalker: [onGood(b.yuleWalker, order), ['order', 'fs']],
  burg: [onGood(b.burg, order), ['order', 'fs']],
  leastSquaresAr: [onGood(b.leastSquaresAr, order), ['order', 'fs']],
  'its forecast': [method(b.leastSquaresAr(good, order), 'forecast', { steps: 2 }), ['steps']],
  selectOrder: [onGood(b.selectOrder), ['maxOrder']],
  arma: [
    (options) => {
      const own = b.arma({ ar: [0.5], ...options });
      return [own.psd(few), own.simulate({ length: 3 }), own.logLikelihood(good)];
    },
    ['variance', 'mean', 'fs'],
  ],
  'arma.psd': [method(model, 'psd', few), ['points'], true],
  autocovariance: [method(model, 'autocovariance'), ['lags']],
  simulate: [method(model, 'simulate', { length: 3 }), ['length', 'seed']],
  bayesianAr: [(options) => b.bayesianAr(good, { ...quick, ...order, ...options }).peak(), ['order', 'draws', 'fs']],
  'its prior': [
    (options) => b.bayesianAr(good, { ...quick, ...order, prior: { ...prior, ...options } }).psd(few),
    ['lambda', 'alpha', 'beta', 'mean'],
  ],
  'its prior for NUTS': [
    (options) => b.bayesianAr(good, { ...sampled, ...order, method: 'nuts', prior: options }).psd(few),
    ['coefficientStd', 'varianceScale'],
  ],
  bayesianArma: [
    onGood(b.bayesianArma, { ...sampled, order: [1, 0] }),
    ['order', 'draws', 'chains', 'warmup', 'targetAcceptance'],
  ],
  psd: [method(posterior, 'psd', few), ['points', 'level'], true],
  'a simultaneous psd': [method(posterior, 'psd', { ...few, band: 'simultaneous' }), ['level'], true],
  peak: [method(posterior, 'peak'), ['level', 'prominence'], true],
  peaks: [method(posterior, 'peaks'), ['minProbability']],
  bandPower: [method(posterior, 'bandPower'), ['level'], true],
  coefficients: [method(posterior, 'coefficients'), ['level']],
  poles: [method(posterior, 'poles'), ['draws']],
  forecast: [
    (options) => posterior.forecast({ steps: 2, draws: 20, ...options }).upper,
    ['steps', 'draws', 'level', 'series', 'seed'],
  ],
  fillGaps: [(options) => posterior.fillGaps({ draws: 20, ...options }).upper, ['draws', 'level', 'series']],
  checkResiduals: [method(posterior, 'checkResiduals'), ['lags', 'series']],
  resample: [onGood(b.resample, { fs: 2 }), ['fs']],
  epochs: [onGood(b.epochs, { duration: 16 }), ['duration', 'overlap', 'maxRange', 'maxFlat', 'fs']],
  higuchiDimension: [onGood(b.higuchiDimension), ['lags']],
  lempelZiv: [onGood(b.lempelZiv), ['threshold']],
  sampleEntropy: [onGood(b.sampleEntropy, { tolerance: 1 }), ['order', 'tolerance']],
  spectralPower: [onGood(b.spectralPower), ['fs', 'segment']],
  relativePower: [onGood(b.relativePower, { bands }), ['fs', 'segment']],
};

const NUMBERS = [0, -1, 0.5, 1, 2, 1e-300, 1e12, 1e300, NaN, Infinity, '3', null];
const RANGES = [
  [0, 1e-300],
  [1e-300, 1e300],
  [1e12, Infinity],
  [0, Infinity],
  [0.25, 0.25 + 1e-16],
  [2, 1],
  [NaN, 1],
];

describe('with absurd options', () => {
  for (const [name, [call, numbers, hasRange]] of Object.entries(WITH_OPTIONS)) {
    const cases = [
      ...numbers.flatMap((option) => NUMBERS.map((value) => [option, value])),
      ...(hasRange ? ['frequency', 'period'].flatMap((option) => RANGES.map((value) => [option, value])) : []),
    ];
    const inputs = cases.map(([option, value]) => [`${option} ${value}`, { [option]: value }]);
    testOddInput({ [name]: call }, {}, Object.fromEntries(inputs));
  }
});
