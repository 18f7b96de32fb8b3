import {
  acf,
  arma,
  burg,
  coherence,
  crossSpectrum,
  leastSquaresAr,
  lombScargle,
  multitaper,
  periodogram,
  random,
  slepianTapers,
  spectrogram,
  welch,
  yuleWalker,
} from 'bochner';
import { expect, test } from 'vitest';

test('the last bin of a periodogram is doubled at odd length only', () => {
  expect(periodogram([1, 2, 1, -1, 1.5], { detrend: 'none' }).power.subarray(1)).toAgreeWith(
    [2.8236068, 2.3763932],
    1e-7,
  );
  expect(periodogram([1, -1, 1, -1]).power).toAgreeWith([0, 0, 4]);
});

test('a periodogram refuses gaps and a short nfft', () => {
  expect(() => periodogram([1, NaN, 2])).toThrow('sample 1 is missing');
  expect(() => periodogram([1, 2, 3], { nfft: 2 })).toThrow('nfft must be at least');
});

test('small autoregressions and correlations', () => {
  expect(yuleWalker([1, 2, 3, 4, 5], { order: 1 }).coefficients).toAgreeWith(0.4);
  expect(burg([1, 2, 3, 4, 5], { order: 1 }).coefficients).toAgreeWith(2 / 3);
  expect(acf([1, 0, 0, -1], { lags: 3 }).values[3]).toAgreeWith(-0.5);
  const model = arma({ ar: [0.5], fs: 64 });
  expect(model.psd({ points: 3 }).power[1]).toAgreeWith(0.025);
  expect(model.autocovariance({ lags: 0 })).toAgreeWith(4 / 3);
});

test.each([acf, burg, yuleWalker, leastSquaresAr])('$name refuses a constant series', (estimate) => {
  expect(() => estimate(Array(30).fill(1), estimate === acf ? {} : { order: 2 })).toThrow('the series is constant');
});

test('Welch leaves out the segments with gaps, and says so', () => {
  const options = { window: 'boxcar', segment: 4, overlap: 0 };
  const { power, segments, warnings } = welch([1, -1, 1, -1, NaN, 0, 0, 0, 1, -1, 1, -1], options);
  expect(power).toAgreeWith([0, 0, 4]);
  expect(segments).toEqual({ used: 2, leftOut: 1 });
  expect(warnings).toEqual(['1 of 3 segments had gaps and were left out.']);
  expect(welch([NaN, 5, 7, NaN, 1, -1, 1, -1], options).power).toAgreeWith([0, 0, 4]);
  expect(() => welch([NaN, 5, 7, 1], options)).toThrow('every segment');
});

test('a spectrogram is the periodogram of each segment, and their mean is Welch', () => {
  const x = random(1).normals(1_200_000);
  const options = { window: 'hann', segment: 100, overlap: 50, fs: 10 };
  const { power, time } = spectrogram(x, options);
  const rows = power.toArray();
  expect(time.subarray(0, 2)).toAgreeWith([5, 10]);
  expect(rows.map((row) => row[7])).toAgreeWith(periodogram(x.subarray(350, 450), { window: 'hann', fs: 10 }).power);
  expect(welch(x, options).power).toAgreeWith(rows.map((row) => row.reduce((a, b) => a + b) / row.length));
});

test('a delay shows as a phase, and added noise lowers the coherence', () => {
  const [x, noise] = [1, 2].map((seed) => random(seed).normals(200_001));
  const [early, late] = [x.subarray(1), x.subarray(0, -1)];
  const { frequency, phase } = crossSpectrum(early, late);
  expect(phase.subarray(5, 100)).toAgreeWith(
    frequency.subarray(5, 100).map((f) => -2 * Math.PI * f),
    0.01,
  );
  expect(crossSpectrum(x, x).real).toAgreeWith(welch(x).power);
  const { power } = coherence(
    x,
    x.map((value, t) => value + noise[t]),
  );
  expect(power.reduce((a, b) => a + b) / power.length).toBeCloseTo(0.5, 2);
  expect(() => coherence(x, early)).toThrow('must match');
});

test('the quick Lomb-Scargle grid equals the direct sums, and finds a period below the mean step', () => {
  const source = random(4);
  const times = Array.from({ length: 150 }, () => 5e4 + 300 * source.uniform());
  const data = {
    times,
    values: times.map((t) => Math.sin((2 * Math.PI * t) / 0.7) + 0.3 * source.normal()),
    errors: times.map(() => 0.2 + source.uniform()),
  };
  const { frequency, power } = lombScargle(data);
  expect(power).toAgreeWith(lombScargle(data, { frequencies: frequency }).power);
  expect(1 / frequency[power.indexOf(Math.max(...power))]).toBeCloseTo(0.7, 3);
});

test('Burg stays accurate on a tone with almost no noise', () => {
  const tone = random()
    .normals(5000)
    .map((noise, t) => Math.cos(0.3 * t) + 1e-7 * noise);
  const { variance } = burg(tone, { order: 40, demean: false });
  expect(variance).toBeGreaterThan(0.5e-14);
  expect(variance).toBeLessThan(2e-14);
});

test('long Slepian tapers are orthonormal, and the multitaper estimate of white noise is flat', () => {
  const [first, , third] = slepianTapers(50_001).tapers.toArray();
  expect([first, third].map((other) => first.reduce((total, value, t) => total + value * other[t], 0))).toAgreeWith(
    [1, 0],
    1e-7,
  );
  const { power } = multitaper(random().normals(50_001));
  expect(power.reduce((a, b) => a + b) / power.length).toAgreeWith(2, 0.02);
});

test('a simulation has the autocovariance of its model from the first sample on', () => {
  const model = arma({ ar: [1.2, -0.6], ma: [0.5], variance: 2, mean: 3 });
  const starts = Array.from({ length: 20_000 }, (_, seed) => model.simulate({ length: 4, seed }).values);
  const products = [0, 1, 2, 3].map(
    (lag) => starts.reduce((total, x) => total + (x[0] - 3) * (x[lag] - 3), 0) / starts.length,
  );
  expect(products).toAgreeWith(model.autocovariance({ lags: 3 }), 0.04);
  expect(() => arma({ ar: [1.1] }).simulate({ length: 5 })).toThrow('not stationary');
});

test('the likelihood with gaps is the normal density of the samples that remain', () => {
  const model = arma({ ar: [0, 0.6], ma: [0.4] });
  const x = [0.3, NaN, NaN, -1.1];
  const [a, , , b] = model.autocovariance({ lags: 3 });
  const quadratic = (a * x[0] ** 2 - 2 * b * x[0] * x[3] + a * x[3] ** 2) / (a * a - b * b);
  expect(model.logLikelihood(x)).toAgreeWith(-Math.log(2 * Math.PI) - Math.log(a * a - b * b) / 2 - quadratic / 2);
});
