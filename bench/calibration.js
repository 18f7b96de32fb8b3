// How often the default posterior's bands hold the true spectrum: npm run bench:calibration -- [--runs N] [PART…]
import { parseArgs } from 'node:util';
import { arma, bayesianAr, burg, random, selectOrder } from 'bochner';

const POINTS = 256;

/** The coefficients of 1 + Σ cₖ zᵏ with conjugate roots at these radii and frequencies. */
function withRoots(...roots) {
  const times = (a, b) =>
    Array.from({ length: a.length + 2 }, (_, k) => b.reduce((total, value, j) => total + value * (a[k - j] ?? 0), 0));
  return roots
    .map(([radius, frequency]) => [1, -2 * radius * Math.cos(2 * Math.PI * frequency), radius ** 2])
    .reduce(times)
    .slice(1);
}

const poles = (...roots) => withRoots(...roots).map((value) => -value);

/** An AR(1) of unit variance plus white noise is an ARMA(1, 1). */
function noisyAr1(rho, noise) {
  const [lag0, lag1] = [1 - rho ** 2 + noise * (1 + rho ** 2), -rho * noise];
  const theta = (lag0 - Math.sqrt(lag0 ** 2 - 4 * lag1 ** 2)) / (2 * lag1);
  return { ar: [rho], ma: [theta], variance: lag1 / theta };
}

const PROCESSES = Object.entries({
  'White noise': {},
  'AR(4), two peaks': { ar: poles([0.9, 0.1], [0.85, 0.27]) },
  'AR(4), 65 dB': { ar: [2.7607, -3.8106, 2.6535, -0.9238] },
  'AR(1) plus noise': noisyAr1(Math.exp(-0.1), 0.7 ** 2),
  'MA(1)': { ma: [0.8] },
  'ARMA(2, 2)': { ar: poles([0.9, 0.15]), ma: withRoots([0.8, 0.3]) },
  'MA(4), two notches': { ma: withRoots([0.8, 0.12], [0.7, 0.36]) },
}).map(([name, options]) => [name, arma(options)]);

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '100' } },
});
const seeds = Array.from({ length: Number(flags.runs) }, (_, seed) => seed);
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
const decibels = (a, b) => Array.from(a, (value, index) => 10 * Math.log10(value / b[index]));
const error = ({ power }, truth) => Math.sqrt(mean(decibels(power, truth).map((value) => value ** 2)));
const coverage = ({ lower, upper }, truth) =>
  mean(Array.from(truth, (value, index) => lower[index] <= value && value <= upper[index]));
const width = ({ lower, upper }) => mean(decibels(upper, lower));
const fit = (x) => bayesianAr(x, { draws: 2000 });

/** Prints a row of the means over the runs of what `measure` returns. */
function report(labels, model, length, measure) {
  const truth = model.psd({ points: POINTS }).power;
  const runs = seeds.map((seed) => measure(model.simulate({ length, seed }).values, truth, seed));
  console.log(
    `| ${[...labels, ...runs[0].map((_, column) => mean(runs.map((run) => run[column])).toFixed(2))].join(' | ')} |`,
  );
}

const header = (...titles) => console.log(`\n| ${titles.join(' | ')} |\n|${titles.map(() => '---|').join('')}`);

function burgWithAic(x, truth) {
  const order = selectOrder(x).best.aic;
  const variance = mean(x.map((value) => value ** 2)) - mean(x) ** 2;
  return error((order > 0 ? burg(x, { order }) : arma({ variance })).psd({ points: POINTS }), truth);
}

const PARTS = {
  bands() {
    header('Process', 'T', 'Error, dB', 'Burg with AIC, dB', 'Pointwise coverage', 'Simultaneous coverage');
    for (const [name, model] of PROCESSES) {
      for (const length of [200, 1000]) {
        report([name, length], model, length, (x, truth) => {
          const posterior = fit(x);
          const [pointwise, whole] = ['pointwise', 'simultaneous'].map((band) =>
            posterior.psd({ points: POINTS, band }),
          );
          return [
            error(pointwise, truth),
            burgWithAic(x, truth),
            coverage(pointwise, truth),
            coverage(whole, truth) === 1,
          ];
        });
      }
    }
  },

  units() {
    header('Process', 'Largest change in the band, dB, at × 10⁻⁶', 'At × 10⁶', 'At + 10⁶');
    for (const [name, model] of PROCESSES) {
      report([name], model, 200, (x) => {
        const edge = (scale, offset) =>
          fit(x.map((value) => scale * value + offset))
            .psd({ points: POINTS })
            .upper.map((value) => value / scale ** 2);
        const plain = edge(1, 0);
        return [edge(1e-6, 0), edge(1e6, 0), edge(1, 1e6)].map((other) =>
          Math.max(...decibels(other, plain).map(Math.abs)),
        );
      });
    }
  },

  gaps() {
    header(
      'Process',
      'Coverage, complete',
      'Random gaps: coverage',
      'Width ratio',
      'Two outages: coverage',
      'Width ratio',
    );
    for (const [name, model] of PROCESSES) {
      report([name], model, 1000, (x, truth, seed) => {
        const source = random(seed, 1);
        const starts = [0, 500].map((half) => half + 1 + Math.floor(448 * source.uniform()));
        const patterns = [
          () => false,
          () => source.uniform() < 0.1,
          (t) => starts.some((start) => t >= start && t < start + 50),
        ];
        const [whole, ...gappy] = patterns.map((isMissing) =>
          fit(x.map((value, t) => (isMissing(t) ? NaN : value))).psd({ points: POINTS }),
        );
        return [
          coverage(whole, truth),
          ...gappy.flatMap((band) => [coverage(band, truth), width(band) / width(whole)]),
        ];
      });
    }
  },
};

for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) PARTS[part]();
