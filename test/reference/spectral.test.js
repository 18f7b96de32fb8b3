import {
  acf,
  arma,
  burg,
  leastSquaresAr,
  lombScargle,
  multitaper,
  pacf,
  periodogram,
  selectOrder,
  slepianTapers,
  welch,
  windowValues,
  yuleWalker,
} from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';

const { signals, cases } = load('spectral');

const withoutNulls = (params) => Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null));

function expectSpectrum({ frequency, power }, { frequencies, psd }) {
  // SciPy lists the negative frequencies last.
  const ascending = [...frequencies.keys()].sort((a, b) => frequencies[a] - frequencies[b]);
  expect(frequency).toAgreeWith(ascending.map((index) => frequencies[index]));
  expect(power).toAgreeWith(ascending.map((index) => psd[index]));
}

testCases(cases, {
  window({ params: { window, lengths }, expected }) {
    expect(lengths.map((length) => windowValues(window, { length }))).toAgreeWith(expected.periodic);
    expect(lengths.map((length) => windowValues(window, { length, symmetric: true }))).toAgreeWith(expected.symmetric);
  },
  periodogram: ({ signal, params, expected }) =>
    expectSpectrum(periodogram(signals[signal], withoutNulls(params)), expected),
  welch: ({ signal, params, expected }) => expectSpectrum(welch(signals[signal], withoutNulls(params)), expected),
  dpss({ params: { n, nw, k }, expected }) {
    const { tapers, concentrations } = slepianTapers(n, { nw, tapers: k });
    expect(tapers).toAgreeWith(expected.tapers);
    expect(concentrations).toAgreeWith(expected.concentrations);
  },
  multitaper({ signal, params: { k, ...params }, expected }) {
    for (const [key, weights] of Object.entries({ unity: 'equal', eigen: 'concentration', adaptive: 'adaptive' })) {
      expectSpectrum(multitaper(signals[signal], { ...withoutNulls(params), tapers: k, weights }), {
        ...expected,
        psd: expected[key],
      });
    }
  },
  lombScargle({ params: { t, y, dy, frequencies, fitMean }, expected }) {
    for (const normalization of ['standard', 'psd']) {
      expect(
        lombScargle({ times: t, values: y, errors: dy }, { frequencies, fitMean, normalization }).power,
      ).toAgreeWith(expected[normalization]);
    }
  },
  acf({ signal, params, expected }) {
    const { values, covariance, ljungBox } = acf(signals[signal], params);
    expect(values).toAgreeWith(expected.acf);
    expect(covariance).toAgreeWith(expected.acovf);
    expect(ljungBox.statistic).toAgreeWith(expected.ljungBox);
    expect(ljungBox.pValue).toAgreeWith(expected.ljungBoxP);
    expect(acf(signals[signal], { ...params, adjusted: true }).values).toAgreeWith(expected.acfAdjusted);
  },
  pacf({ signal, params, expected }) {
    for (const [key, method] of Object.entries({
      ywm: 'yuleWalker',
      ywadjusted: 'adjusted',
      ols: 'leastSquares',
      burg: 'burg',
    })) {
      expect(pacf(signals[signal], { ...params, method }).values).toAgreeWith(expected[key]);
    }
  },
  yuleWalker({ signal, params: { method, ...params }, expected }) {
    const { coefficients, variance } = yuleWalker(signals[signal], { ...params, adjusted: method === 'adjusted' });
    expect(coefficients).toAgreeWith(expected.ar);
    expect(variance).toAgreeWith(expected.sigma2);
  },
  burg({ signal, params, expected }) {
    const { coefficients, variance, reflection } = burg(signals[signal], params);
    expect(coefficients).toAgreeWith(expected.ar);
    expect(variance).toAgreeWith(expected.sigma2);
    expect(reflection).toAgreeWith(expected.reflection);
  },
  autoReg({ signal, params, expected }) {
    const fit = leastSquaresAr(signals[signal], params);
    const forecast = fit.forecast({ steps: expected.forecast.length });
    const found = {
      ...fit,
      ar: fit.coefficients,
      sigma2: fit.variance,
      logLikelihood: fit.conditionalLogLikelihood,
      forecast,
    };
    for (const [key, value] of Object.entries(expected)) expect(found[key], key).toAgreeWith(value);
  },
  selectOrder({ signal, params, expected }) {
    const selection = selectOrder(signals[signal], params);
    for (const criterion of ['aic', 'bic', 'hqic']) {
      expect(selection[criterion]).toAgreeWith(expected[criterion]);
      expect(selection.best[criterion]).toBe(expected[`${criterion}Order`]);
    }
  },
  armaPsd({ params: { ar, ma, sigma2, frequencies }, expected }) {
    const model = arma({ ar, ma, variance: sigma2 });
    const spectrum = model.psd({ frequency: [frequencies[0], frequencies.at(-1)], points: frequencies.length });
    expectSpectrum(spectrum, { frequencies, psd: expected.psd.map((twoSided) => 2 * twoSided) });
    expect(model.autocovariance({ lags: expected.acovf.length - 1 })).toAgreeWith(expected.acovf);
  },
  armaLogLikelihood({ signal, params: { sigma2, ...params }, expected }) {
    expect(arma({ ...params, variance: sigma2 }).logLikelihood(signals[signal])).toAgreeWith(expected.logLikelihood);
  },
});
