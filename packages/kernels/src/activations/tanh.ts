import { extent, readOptions, sum, tabulate } from '@bochner/numerics';
import {
  type Activation,
  type ActivationLayer,
  defineFamily,
  type ActivationOptions,
  closedForm,
  type Expectations,
  SHAPING,
} from './activation.js';
import { bySeries, coefficientsNeeded, MOST_SERIES_TERMS } from './hermite.js';
import { applyInSimd } from './values.js';

// Past this variance the series needs so many terms that the mixture is quicker.
const SERIES_UP_TO = 12;

// tanh x = E erf(x/(√2 K)) for Kolmogorov's K. This is the trapezoid rule in log K, good to 1e-9.
const SCALES = tabulate(17, (node) => Math.exp(-1.5 + 0.17 * node));
const DENSITIES = SCALES.map((x) => sum(tabulate(30, (k) => (-1) ** k * (k * x) ** 2 * -Math.exp(-2 * (k * x) ** 2))));

const RUNGS_PER_OCTAVE = 8;
const lengths = new Map<number, number>();

/** The length of the series of tanh up to this deviation, from a ladder whose rungs are each searched once. */
function lengthFor(deviation: number): number {
  const rung = Math.ceil(RUNGS_PER_OCTAVE * Math.log2(Math.max(0.1, deviation)));
  if (!lengths.has(rung)) lengths.set(rung, coefficientsNeeded(Math.tanh, 2 ** (rung / RUNGS_PER_OCTAVE))!);
  return lengths.get(rung)!;
}

function byMixture(a: number, b: number, c: number, variances: Float64Array, scale: number): Expectations {
  const terms = Array.from(SCALES, (size, node) =>
    [1, DENSITIES[node] / sum(DENSITIES), size / Math.abs(b)].map(
      (factor) => (q: number) => factor / Math.sqrt((size / b) ** 2 + q),
    ),
  );
  return closedForm('erfMixture', [(2 * scale * a * a) / Math.PI, 0, scale * c * c], variances, ...terms.flat());
}

/** a · tanh(b x) + c. */
function scaledTanh({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const at = (x: number): number => a * Math.tanh(b * x) + c;
  return {
    at,
    slopeAt: (x) => (a * b) / Math.cosh(b * x) ** 2,
    applyAll: (values, slopes) => applyInSimd('applyTanh', values, slopes, a, b, c),
    mostTerms: MOST_SERIES_TERMS,
    expectations: (variances, scale) =>
      variances.some((q) => q * b * b > SERIES_UP_TO)
        ? byMixture(a, b, c, variances, scale)
        : bySeries(
            at,
            lengthFor(Math.abs(b) * Math.sqrt(Math.max(0, extent(variances)[1]))),
            variances,
            scale,
            1 / Math.abs(b),
          ),
  };
}

const layer = defineFamily('tanh', scaledTanh);

/** a · tanh(b x) + c, with the defaults 1, 1 and 0. Its kernels have no closed form, and are exact to about 10⁻⁷. */
export function tanh(options: ActivationOptions = {}): ActivationLayer {
  return layer('tanh', readOptions('tanh', options, SHAPING));
}

/** 1/(1 + e⁻ˣ). Its kernels are found as those of `tanh` are. */
export function sigmoid(): ActivationLayer {
  return layer('sigmoid', { a: 0.5, b: 0.5, c: 0.5 });
}
