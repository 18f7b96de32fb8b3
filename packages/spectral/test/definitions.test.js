// The quick ways, which work in chunks and batches, against the definitions written plainly.
import { block, cholesky, solveTriangular, symmetricEigen, tabulate } from '@bochner/numerics';
import {
  arma,
  bayesianAr,
  bayesianArma,
  crossSpectrum,
  epochs,
  higuchiDimension,
  lombScargle,
  random,
  resample,
  series,
  slepianTapers,
  spectrogram,
  welch,
  windowValues,
} from 'bochner';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const noise = random(1).normals(30_011);
const total = (count, term) => tabulate(count, term).reduce((sum, value) => sum + value, 0);
const matrix = (size, entry) =>
  block(
    size,
    size,
    tabulate(size * size, (at) => entry(Math.floor(at / size), at % size)),
  );

/** Bin `k` of a segment, as [real, imaginary]. */
function plainTransform(segment, taper, detrend, nfft, k) {
  const n = segment.length;
  const level = detrend === 'none' ? 0 : total(n, (t) => segment[t]) / n;
  const offset = (t) => t - (n - 1) / 2;
  const slope = detrend === 'linear' ? total(n, (t) => offset(t) * segment[t]) / total(n, (t) => offset(t) ** 2) : 0;
  return [Math.cos, Math.sin].map((wave) =>
    total(n, (t) => (segment[t] - level - slope * offset(t)) * taper[t] * wave((-2 * Math.PI * k * t) / nfft)),
  );
}

test('every segment is detrended, tapered, padded and placed as the definition says', () => {
  const shapes = fc.record({
    segment: fc.integer({ min: 3, max: 70 }),
    step: fc.integer({ min: 1, max: 70 }),
    padding: fc.constantFrom(0, 0, 1, 6, 1500),
    detrend: fc.constantFrom('none', 'constant', 'linear'),
    gaps: fc.array(fc.integer({ min: 80, max: 900 }), { maxLength: 4 }),
    place: fc.double({ min: 0, max: 0.999, noNaN: true }),
  });
  fc.assert(
    fc.property(shapes, ({ segment, step, padding, detrend, gaps, place }) => {
      const [x, y] = [noise.slice(0, 901).map((value, t) => (gaps.includes(t) ? NaN : value + 5)), noise.slice(-901)];
      const [nfft, hop] = [segment + padding, Math.min(step, segment)];
      const options = { segment, overlap: segment - hop, nfft, detrend, window: 'hamming', oneSided: false };
      const taper = windowValues('hamming', { length: segment });
      const starts = Array.from({ length: Math.floor((901 - segment) / hop) + 1 }, (_, index) => index * hop).filter(
        (start) => !gaps.some((gap) => gap >= start && gap < start + segment),
      );
      const row = Math.floor(place * nfft);
      const scale = 1 / total(segment, (t) => taper[t] ** 2);
      const [xs, ys] = [x, y].map((values) =>
        starts.map((start) =>
          plainTransform(values.subarray(start, start + segment), taper, detrend, nfft, row - (nfft >> 1)),
        ),
      );
      const squares = xs.map(([real, imaginary]) => scale * (real ** 2 + imaginary ** 2));
      const average = (term) => total(starts.length, term) / starts.length;
      const { power } = spectrogram(x, options);
      const cross = crossSpectrum(x, y, options);
      expect([1, ...power.data.subarray(row * starts.length, (row + 1) * starts.length)]).toAgreeWith([1, ...squares]);
      expect([1, welch(x, options).power[row], cross.real[row], cross.imaginary[row]]).toAgreeWith([
        1,
        average((at) => squares[at]),
        scale * average((at) => xs[at][0] * ys[at][0] + xs[at][1] * ys[at][1]),
        scale * average((at) => xs[at][0] * ys[at][1] - xs[at][1] * ys[at][0]),
      ]);
    }),
  );
});

test('a spectrogram of a short series is one segment', () => {
  expect(spectrogram(noise.subarray(0, 20)).power.shape).toEqual([11, 1]);
});

test.each([
  [2, 0.5, 2],
  [3, 1.4, 3],
  [40, 0.01, 40],
  [41, 20.4, 41],
  [64, 4, 64],
  [301, 100, 301],
])('the Slepian tapers of %i samples at nw %d are the eigenvectors that define them', (length, nw, count) => {
  const band = (2 * Math.PI * nw) / length;
  const { vectors } = symmetricEigen(
    matrix(length, (i, j) =>
      i === j
        ? ((length - 1 - 2 * i) / 2) ** 2 * Math.cos(band)
        : (Number(Math.abs(i - j) === 1) * Math.max(i, j) * (length - Math.max(i, j))) / 2,
    ),
  );
  const { values } = symmetricEigen(
    matrix(length, (i, j) => (i === j ? band : Math.sin(band * (i - j)) / (i - j)) / Math.PI),
  );
  const { tapers, concentrations } = slepianTapers(length, { nw, tapers: count });
  const expected = tapers.toArray().map((taper, rank) => {
    const vector = vectors.data.subarray((length - 1 - rank) * length, (length - rank) * length);
    const sign = Math.sign(total(length, (t) => taper[t] * vector[t]));
    return vector.map((value) => sign * value);
  });
  expect(tapers).toAgreeWith(expected, 1e-10);
  expect(concentrations).toAgreeWith(values.toReversed(), 1e-11);
});

test.each([0.2, 0.512, 1.764, 3, Math.SQRT1_2, Math.PI, 0.0031])(
  'resampling by %d is a windowed sinc throughout',
  (fs) => {
    const x = noise.subarray(0, 9001);
    const stretch = Math.max(1, 1 / fs);
    const besselI0 = (z) => total(40, (k) => Math.cosh(z * Math.cos((Math.PI * (k + 0.5)) / 40)));
    const weight = (u) =>
      Math.abs(u) >= 16
        ? 0
        : (u === 0 ? 1 : Math.sin(Math.PI * u) / (Math.PI * u)) * besselI0(8 * Math.sqrt(1 - (u / 16) ** 2));
    const { values } = resample(x, { fs });
    const picks = Array.from({ length: 28 }, (_, at) => Math.round((at * (values.length - 1)) / 27));
    const expected = picks.map((index) => {
      const weights = x.map((_, t) => weight((t - index / fs) / stretch));
      return total(x.length, (t) => weights[t] * x[t]) / total(x.length, (t) => weights[t]);
    });
    expect(picks.map((index) => values[index])).toAgreeWith(expected, 1e-4);
  },
);

test.each([
  [21, 10],
  [4097, 10],
  [4103, 7],
  [30_011, 70],
])("Higuchi's dimension of %i samples to lag %i is the slope of their curves' lengths", (n, lags) => {
  const logLengths = tabulate(lags, (index) => {
    const lag = index + 1;
    const lengthFrom = (start) => {
      const steps = Math.floor((n - 1 - start) / lag);
      const variation = total(steps, (i) => Math.abs(noise[start + (i + 1) * lag] - noise[start + i * lag]));
      return (variation * (n - 1)) / (steps * lag * lag);
    };
    return Math.log(total(lag, lengthFrom) / lag);
  });
  const centred = (index) => Math.log(index + 1) - total(lags, (other) => Math.log(other + 1)) / lags;
  expect(higuchiDimension(noise.subarray(0, n), { lags })).toAgreeWith(
    -total(lags, (index) => centred(index) * logLengths[index]) / total(lags, (index) => centred(index) ** 2),
    1e-12,
  );
});

test.each([
  [[0.5], []],
  [[], [0.3, 0.1, -0.05]],
  [[0.5, -0.3, 0.2, -0.1], [0.2]],
  [[0.5, -0.3, 0.2, -0.1, 0.1], [0.2]],
])('the likelihood of ar %j and ma %j is the normal density, between gaps too', (ar, ma) => {
  const model = arma({ ar, ma, mean: 2, variance: 3 });
  const x = noise.slice(0, 150).map((value, t) => ([50, 51, 110].includes(t) ? NaN : value));
  const times = [...x.keys()].filter((t) => !Number.isNaN(x[t]));
  const covariances = model.autocovariance({ lags: 150 });
  const factor = matrix(times.length, (i, j) => covariances[Math.abs(times[i] - times[j])]);
  cholesky(factor);
  const white = solveTriangular(
    factor,
    block(
      times.length,
      1,
      Float64Array.from(times, (t) => x[t] - 2),
    ),
  ).data;
  expect(model.logLikelihood(x)).toAgreeWith(
    -total(times.length, (i) => Math.log(2 * Math.PI * factor.data[i * (times.length + 1)] ** 2) + white[i] ** 2) / 2,
    1e-10,
  );
});

test.each([0.5, 0.999])('the autocovariance of an AR(1) with %d falls geometrically at every lag', (a) => {
  const covariances = arma({ ar: [a] }).autocovariance({ lags: 5000 });
  expect(covariances).toAgreeWith(
    tabulate(5001, (lag) => a ** lag / (1 - a * a)),
    1e-11,
  );
});

test('a long simulation obeys its recursion', () => {
  const { values: x } = arma({ ar: [0.5, -0.3, 0.2], ma: [0.4, 0.1], mean: 7 }).simulate({ length: 5000, seed: 2 });
  const e = random(2).normals(5002).subarray(2);
  const at = (term) => tabulate(4990, (index) => term(index + 10));
  expect(at((t) => x[t] - 7 - 0.5 * (x[t - 1] - 7) + 0.3 * (x[t - 2] - 7) - 0.2 * (x[t - 3] - 7))).toAgreeWith(
    at((t) => e[t] + 0.4 * e[t - 1] + 0.1 * e[t - 2]),
  );
});

test.each([[[1, 2]], [[2, 1]], [[0, 3]]])(
  "the band of an ARMA%j holds the quantiles of its draws' spectra",
  (order) => {
    const posterior = bayesianArma(noise.subarray(0, 60), { order, draws: 101, chains: 1, warmup: 20 });
    const { ar, ma, variance } = posterior.draws;
    const [poles, zeros] = [ar.toArray(), ma.toArray()];
    const spectra = poles.map(
      (own, draw) => arma({ ar: own, ma: zeros[draw], variance: variance[draw] }).psd({ points: 19 }).power,
    );
    expect(posterior.psd({ points: 19, level: 0.9 }).upper).toAgreeWith(
      tabulate(19, (at) => Float64Array.from(spectra, (power) => power[at]).sort()[95]),
    );
  },
);

test('an epoch is flat exactly when its longest run of equal samples is too long', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 45 }), fc.integer({ min: 8, max: 15 }), (start, length) => {
      const x = noise.slice(0, 120).fill(3, start, start + length);
      expect(epochs(x, { duration: 60 }).leftOut.length).toBe(Number(length > 10));
    }),
    { numRuns: 200 },
  );
});

test('a range of Lomb-Scargle periods is that part of the whole grid', () => {
  const x = series(noise.subarray(0, 200));
  const [whole, part] = [lombScargle(x), lombScargle(x, { period: [4, 10] })];
  const inside = (_, k) => whole.frequency[k] >= 0.1 && whole.frequency[k] <= 0.25;
  expect(part.frequency).toAgreeWith(whole.frequency.filter(inside));
  expect(part.power).toAgreeWith(whole.power.filter(inside));
});

test('far ahead, the forecast of a noisy line is as wide as a regression says', () => {
  const [n, ahead] = [100, 400];
  const x = noise.slice(0, n).map((value, t) => value + t);
  const prior = { lambda: 1e12, alpha: 1e-9, beta: 1e-9 };
  const posterior = bayesianAr(x, { order: 1, prior });
  const { lower, upper } = posterior.forecast({ steps: ahead, draws: 4000 });
  const leverage = 1 / n + (n - 1 + ahead - (n - 1) / 2) ** 2 / ((n * (n * n - 1)) / 12);
  expect((upper.at(-1) - lower.at(-1)) / 2).toAgreeWith(
    1.984 * Math.sqrt(posterior.coefficients().variance.median * (1 + leverage)),
    0.05,
  );
});

test('two slow lines that the longest model cannot part get a warning that names them', () => {
  const drift = arma({ ar: [0.99] }).simulate({ length: 20_000 }).values;
  const x = drift.map(
    (value, t) => value + 30 * (Math.sin((2 * Math.PI * t) / 365) + Math.sin((2 * Math.PI * t) / 433)),
  );
  const named = bayesianAr(x, { draws: 100 })
    .warnings.join()
    .match(/periods (\d+) and (\d+)/);
  expect(named.slice(1).map(Number).sort()).toAgreeWith([365, 433], 0.01);
});
