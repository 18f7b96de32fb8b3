// Tones in noise need hundreds of lags, and so many free coefficients ripple and bury a weak tone. But the best predictor
// of a tone is itself a sinusoid in the lag. These candidates are a few such sinusoids plus a short autoregression.
import { block, type Block, multiply, quantiles, rowOf, subBlock, tabulate } from '@bochner/numerics';
import { defaultLags } from '../classical/autoregression.js';
import { paddedPeriodogram } from '../classical/padded-periodogram.js';
import type { Candidate } from './average.js';
import { fitByGram } from './conjugate.js';
import type { LagRegression } from './lags.js';
import { defaultPriors } from './priors.js';

const MOST_SAMPLES = 2 ** 17;
const MOST_TONES = 16;
const FALSE_ALARM = 0.01;
// In bins of the unpadded periodogram: the stretch that gives the noise level, and the reach of a tone's own leakage.
const NEIGHBOURHOOD = 60;
const LEAKAGE = 3;
/** A cosine and a sine, and both again times the lag, which lets the frequency and the damping vary. */
const COLUMNS_PER_TONE = 4;
/** In cycles over all the lags. Any slower, and the sines would vanish. */
const SLOWEST = 0.25;
/** In cycles over all the lags. Lines that differ by less merge, unless they stand far above the noise. */
const RESOLUTION = 0.5;

/** Whether at most `allowed` values within `radius` of `bin` are above `limit`. */
function fewAbove(power: Float64Array, bin: number, radius: number, limit: number, allowed: number): boolean {
  const end = Math.min(power.length, bin + radius + 1);
  for (let other = Math.max(0, bin - radius); other < end && allowed >= 0; other++) allowed -= +(power[other] > limit);
  return allowed >= 0;
}

/** The frequencies, in cycles per sample, at which the periodogram stands far above its surroundings, strongest first. A curved trend counts as a slow tone. */
export function suspectedTones(whole: Float64Array): number[] {
  const values = whole.subarray(0, MOST_SAMPLES);
  const power = paddedPeriodogram(values, 2).variances.subarray(0, -1);
  const [stretch, reach] = [NEIGHBOURHOOD, LEAKAGE].map((bins) => Math.ceil((2 * bins * power.length) / values.length));
  const threshold = Math.log(values.length / FALSE_ALARM) / Math.LN2;
  const found = [];
  for (let bin = 0; bin < power.length - 1; bin++) {
    if (!fewAbove(power, bin, reach, power[bin], 0)) continue;
    // Counting is quicker than finding the median, and rules out nearly all.
    if (!fewAbove(power, bin, stretch, power[bin] / threshold, stretch + 1)) continue;
    const strength = power[bin] / quantiles(power.subarray(Math.max(0, bin - stretch), bin + stretch + 1), [0.5])[0];
    if (strength > threshold) found.push({ strength, frequency: bin / (2 * power.length) });
  }
  return found
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MOST_TONES)
    .map(({ frequency }) => frequency);
}

/** The strongest two lines that a record of `length` samples tells apart well, but `order` lags may not. */
export function unresolvedPair(frequencies: number[], length: number, order: number): number[] | undefined {
  const apart = (2 * LEAKAGE) / length;
  const lines = frequencies.filter((frequency) => frequency > apart);
  return lines
    .flatMap((weaker, rank) => lines.slice(0, rank).map((stronger) => [stronger, weaker]))
    .find(([a, b]) => Math.abs(a - b) > apart && Math.abs(a - b) < RESOLUTION / order);
}

/** Rows that map the weights of the tones, then of the first lags, to coefficients. The last row keeps the target. */
function basisOf(frequencies: number[], lags: number, order: number): Block {
  const basis = block(COLUMNS_PER_TONE * frequencies.length + lags + 1, order + 1);
  frequencies.forEach((frequency, tone) => {
    for (let column = 0; column < COLUMNS_PER_TONE; column++) {
      // A sinusoid that stopped short at the last lag would put side lobes beside its peak.
      const taper = (u: number): number => (1 - u) * (column < 2 ? 4 : 12 * u - 4);
      rowOf(basis, COLUMNS_PER_TONE * tone + column).set(
        tabulate(
          order,
          (k) =>
            (Math.cos(2 * Math.PI * (Math.max(frequency, SLOWEST / order) * k + column / 4)) * taper(k / order)) /
            order,
        ),
      );
    }
  });
  for (let k = 0; k < lags; k++) rowOf(basis, basis.rows - 1 - lags + k)[k] = 1;
  rowOf(basis, basis.rows - 1)[order] = 1;
  return basis;
}

/** The candidates with the strongest tone, the two strongest, and so on. `noise` is about the noise variance. */
export function candidatesWithTones(frequencies: number[], { order, rows }: LagRegression, noise: number): Candidate[] {
  const lags = Math.min(defaultLags(rows), order >> 1);
  const priors = defaultPriors(lags).filter((_, index) => index % 2 === 0);
  return frequencies.slice(0, Math.floor((order - lags) / COLUMNS_PER_TONE)).flatMap((_, last) => {
    const basis = basisOf(frequencies.slice(0, last + 1), lags, order);
    const grams = new WeakMap<LagRegression, Block>();
    function gramOf(regression: LagRegression): Block {
      if (!grams.has(regression))
        grams.set(regression, multiply(multiply(basis, regression.gram), basis, { transposeB: true }));
      return grams.get(regression)!;
    }
    const count = COLUMNS_PER_TONE * (last + 1);
    return priors.map((prior): Candidate => {
      const precision = Float64Array.of(...new Float64Array(count).fill(noise), ...prior.precision);
      return {
        structure: 'tones',
        // Each frequency was picked from the data, among about as many as there are rows.
        logPrior: -Math.log(priors.length) - (last + 1) * Math.log(rows),
        order: count + lags,
        fit: (regression) => fitByGram({ gram: gramOf(regression), rows: regression.rows }, { ...prior, precision }),
        expand(weights) {
          const own = block(1, count + lags, weights.slice(0, count + lags));
          multiply(own, subBlock(basis, 0, 0, own.columns, order), { into: block(1, order, weights) });
        },
      };
    });
  });
}
