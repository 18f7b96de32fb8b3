// Each case has a small, a usual and a large size, and gives the work to time at one. This file also runs in a browser.
import * as kernels from '@bochner/kernels';
import * as dynamics from '@bochner/ntk-dynamics';
import { linspace, ndarray } from '@bochner/numerics';
import * as spectral from '@bochner/spectral';

const LONG = [1009, 100_003, 1_000_003];
const MEDIUM = [307, 10_007, 100_003];
// A matrix has ten times the entries at the large size.
const SQUARE = [53, 1009, 3191];
const CUBIC = [53, 701, 1511];

/** `pool` holds normal numbers, and `signal` an autoregression. */
export function casesOn({ pool, signal }) {
  const points = (count, ...shape) =>
    ndarray(
      pool.subarray(
        0,
        shape.reduce((total, size) => total * size, count),
      ),
      [count, ...shape],
    );
  const targets = (x, outputs) =>
    ndarray(
      Float64Array.from(
        { length: x.shape[0] * outputs },
        (_, at) => Math.sin(2 * x.get(Math.floor(at / outputs), 0)) + 0.1 * pool.at(-1 - at),
      ),
      [x.shape[0], outputs],
    );
  const onSeries = (sizes, work) => ({
    sizes,
    prepare: (n) => work.bind(null, signal.subarray(0, n), pool.subarray(0, n)),
  });
  const onPoints = (sizes, shape, work, outputs = 1) => ({
    sizes,
    prepare(n) {
      const x = points(n, ...shape);
      return work.bind(null, x, targets(x, outputs));
    },
  });
  const after = (sizes, make, work) => ({ sizes, prepare: (n) => work.bind(null, make(n)) });
  const fitted = (n) => spectral.bayesianAr(signal.subarray(0, n));
  const model = spectral.arma({ ar: [1.2, -0.7], ma: [0.4], variance: 1 });
  const smooth = kernels.squaredExponential({ lengthScale: 2 });
  const net = (outputs) => kernels.mlp({ hiddenLayers: 2, weightStd: Math.SQRT2, biasStd: 0.05, outputs });
  const finite = dynamics.initialize(net(3), { inputShape: [17], width: 131 });
  const noiseVariance = 0.01;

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
    'squaredExponential, 1 input': onPoints(SQUARE, [1], (x) => smooth.gram(x)),
    'squaredExponential, 3,001 inputs': onPoints(SQUARE, [3001], (x) => smooth.gram(x)),
    'squaredExponential, nested arrays': after(
      SQUARE,
      (n) => points(n, 101).toArray(),
      (x) => smooth.gram(x),
    ),
    'matern 5/2': onPoints(SQUARE, [7], (x) => kernels.matern({ nu: 2.5, lengthScale: 2 }).gram(x)),
    'matern 0.8': onPoints(CUBIC, [7], (x) => kernels.matern({ nu: 0.8, lengthScale: 2 }).gram(x)),
    rationalQuadratic: onPoints(SQUARE, [7], (x) => kernels.rationalQuadratic({ alpha: 1.3, lengthScale: 2 }).gram(x)),
    periodic: onPoints(SQUARE, [1], (x) => kernels.periodic({ period: 1.3, lengthScale: 2 }).gram(x)),
    polynomial: onPoints(SQUARE, [7], (x) => kernels.polynomial({ degree: 3 }).gram(x)),
    'ReLU kernels, depth 100': onPoints([53, 503, 1597], [7], (x) =>
      kernels.mlp({ hiddenLayers: 100, weightStd: Math.SQRT2, biasStd: 0.05 }).kernels(x),
    ),
    'gpRegression and predict': onPoints(SQUARE, [7], (x, y) =>
      kernels.gpRegression(smooth, { x, y }, { noiseVariance }).predict(points(211, 7)),
    ),
    'gpRegression, 101 outputs': onPoints(
      SQUARE,
      [7],
      (x, y) => kernels.gpRegression(smooth, { x, y }, { noiseVariance }).mean(points(211, 7)),
      101,
    ),
    'gpRegression, fitted': onPoints([53, 307, 661], [3], (x, y) =>
      kernels.gpRegression(kernels.squaredExponential(), { x, y }),
    ),
    eigenvalues: after(
      CUBIC,
      (n) => smooth.gram(points(n, 7)),
      (matrix) => kernels.eigenvalues(matrix),
    ),
    empiricalNtk: onPoints(SQUARE, [17], (x) => dynamics.empiricalNtk(finite, x)),
    'trainNetwork, Adam on batches': onPoints(
      [53, 1009, 10_007],
      [17],
      (x, y) =>
        dynamics.trainNetwork(
          finite,
          { x, y },
          { optimizer: 'adam', batchSize: 32, steps: 5 * Math.ceil(x.shape[0] / 32) },
        ),
      3,
    ),
    'kernelFlow, squared error': onPoints(
      CUBIC,
      [17],
      (x, y) => dynamics.kernelFlow(net(3).ntk, { x, y }, { times: linspace(0, 1000, 101) }),
      3,
    ),
    compareWidths: onPoints(
      [13, 101, 317],
      [17],
      (x, y) =>
        dynamics.compareWidths(
          net(3),
          { x, y },
          { widths: [17, 67], seeds: 3, steps: 100, every: 10, learningRate: 0.3 },
        ),
      3,
    ),
  };
}

const [LEAST_CALLS, BUDGET_MS] = [2, 250];

/** For each case, the seconds of a call at each of its first `count` sizes: the median of those after the first. */
export function timeCases(inputs, names, count = 3) {
  const cases = Object.entries(casesOn(inputs)).filter(
    ([name]) => names.length === 0 || names.some((part) => name.includes(part)),
  );
  const time = (work) => {
    const times = [];
    for (const end = performance.now() + BUDGET_MS; times.length < LEAST_CALLS || performance.now() < end;) {
      const start = performance.now();
      work();
      times.push(performance.now() - start);
    }
    return times.slice(1).sort((a, b) => a - b)[(times.length - 2) >> 1] / 1000;
  };
  return cases.map(([name, { sizes, prepare }]) => ({
    name,
    sizes,
    seconds: sizes.slice(0, count).map((n) => time(prepare(n))),
  }));
}
