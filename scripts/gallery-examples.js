// A figure of each kind of result. The gallery prints each function's body under its picture, and the tests draw them all.
import * as b from 'bochner';

export const SET_UP = `import * as b from 'bochner';

const years = await b.sunspots();
const posterior = b.bayesianAr(years);
const { train, test } = await b.mnist({ trainSize: 50, testSize: 50 });
const net = b.mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });
const finite = b.initialize(net, { inputShape: [784], width: 128 });`;

const years = await b.sunspots();
const posterior = b.bayesianAr(years);
const { train, test } = await b.mnist({ trainSize: 50, testSize: 50 });
const net = b.mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });
const finite = b.initialize(net, { inputShape: [784], width: 128 });

export const SECTIONS = {
  Spectra: {
    'A posterior spectrum': () => posterior,
    'Draws and a simultaneous band': () =>
      b.plot(posterior, { draws: true, band: 'simultaneous', xScale: 'log', periodogram: false }),
    'Estimates overlaid': () => [posterior, b.burg(years, { order: 9 }), b.welch(years, { segment: 64 })],
    'Side by side': () =>
      b.plot({ 'To 1800': b.bayesianAr(years.slice({ to: 1800 })), 'All years': posterior }, { layout: 'sideBySide' }),
    'A spectrogram': () => {
      const chirp = b
        .random()
        .normals(20000)
        .map((noise, t) => noise + 3 * Math.sin((t / 150) ** 2));
      return b.spectrogram(b.series(chirp, { fs: 1000, timeUnit: 'second', name: 'A chirp in noise' }));
    },
    'A forecast': () => posterior.forecast({ steps: 30 }),
    Correlations: () => [b.acf(years), b.pacf(years)],
    'Coefficients and poles': () => {
      const fit = b.bayesianAr(years, { order: 9 });
      return [b.plot(fit.coefficients()), b.plot(fit.poles())];
    },
    'The order': () => [b.plot(posterior.orders()), b.plot(b.selectOrder(years))],
    Traces: () => b.bayesianAr(years, { order: 2, method: 'nuts' }).chains,
  },
  Kernels: {
    'A kernel matrix': () => net.ntk.gram(train.x),
    'Empirical, limit and difference': () =>
      b.plot([b.empiricalNtk(finite, train.x), net.ntk.gram(train.x)], { difference: true }),
    'A large matrix, by cluster': async () => {
      const { train } = await b.mnist({ trainSize: 2000, testSize: 0 });
      return b.plot(net.nngp.gram(train.x), { order: 'cluster' });
    },
    Eigenvalues: () => Object.values(net.kernels(train.x)).map((matrix) => b.eigenvalues(matrix)),
    'A Gaussian process': () => {
      const x = [-3, -2.2, -1, 0.3, 0.8, 2.6];
      const gp = b.gpRegression(b.matern({ nu: 2.5 }), { x, y: x.map(Math.sin) }, { noiseVariance: 0.01 });
      return [gp, gp.sample(b.linspace(-3.8, 3.4, 150), { draws: 4 })];
    },
    'A confusion matrix': () => b.plot(b.gpClassification(net.ntk, train)),
    'Signals through depth': () => [0.8, 1.3, 2].map((weightStd) => b.propagate({ weightStd, biasStd: 0.3 })),
    'A phase diagram': () => b.phaseDiagram(),
  },
  Training: {
    'A network and its flow': () => {
      const how = { learningRate: 0.2, test };
      const run = b.trainNetwork(finite, train, { ...how, loss: 'crossEntropy', steps: 200 });
      return [run, b.kernelFlow(net.ntk, train, { ...how, loss: 'crossEntropy', times: run.times, initial: finite })];
    },
    'Widths and training time': () =>
      b.compareWidths(net, train, { widths: [8, 32, 128], steps: 100, every: 10, learningRate: 0.5 }),
    'A finite network': () => finite,
    'A gradient flow': () => b.gradientFlow(([u, v]) => (u - 1) ** 2 + 3 * (v - u * u) ** 2, [-1, 1.5]),
  },
  Data: {
    'A series': async () => await b.co2(),
    'Images by label': async () => b.plot((await b.mnist({ trainSize: 200, testSize: 0 })).train),
    'A table by label': () => {
      const labels = Array.from({ length: 150 }, (_, row) => ['north', 'east', 'south'][row % 3]);
      const x = labels.map((_, row) =>
        b
          .random(row)
          .normals(6)
          .map((noise, at) => noise + (at % 3 === row % 3 ? 3 : 0)),
      );
      return b.plot(b.dataset({ x, labels }));
    },
    'Your own numbers': () => {
      const rows = [
        { kernel: 'NNGP', depth: 1, error: 0.21, low: 0.18, high: 0.24 },
        { kernel: 'NNGP', depth: 3, error: 0.17, low: 0.15, high: 0.2 },
        { kernel: 'NTK', depth: 1, error: 0.19, low: 0.17, high: 0.22 },
        { kernel: 'NTK', depth: 3, error: 0.14, low: 0.12, high: 0.17 },
      ];
      return b.chart(rows, {
        x: 'kernel',
        y: 'error',
        color: 'depth',
        lower: 'low',
        upper: 'high',
        title: 'Made-up numbers',
      });
    },
  },
};

/** Each example's name with its figure. */
export async function* galleryFigures() {
  for (const [name, make] of Object.values(SECTIONS).flatMap(Object.entries)) {
    const value = await make();
    yield [name, value.kind === 'figure' ? value : b.plot(value)];
  }
}
