// How a signal fares with depth in a wide, random network (Poole et al., 2016; Schoenholz et al., 2017).
import {
  is,
  linspace,
  NDArray,
  readOptions,
  type Result,
  resultOf,
  sum,
  tabulate,
  withProgress,
} from '@bochner/numerics';
import type { ActivationDescription, Expectations } from '../activations/activation.js';
import { type ActivationInput, activationOf, isActivation, toActivationLayer } from '../activations/index.js';
import { even, simd, Strip, Sweeper, sweeperLength } from '../engine/strip.js';

/** E[φ(u) φ(v)] and E[φ′(u) φ′(v)], entry by entry, where u and v have the same variance. */
function moments(
  activation: ActivationDescription,
  expectations: Expectations,
  covariances: Float64Array,
): Float64Array[] {
  const [nngp, ntk, terms, room] = simd.scratch(
    even(covariances.length),
    even(covariances.length),
    expectations.terms.length,
    sweeperLength(expectations.count),
  );
  nngp.set(covariances);
  terms.set(expectations.terms);
  const strip = new Strip(nngp, ntk.fill(1)).reshape(1, covariances.length, true);
  strip.hasNtk = true;
  new Sweeper(room).apply(strip, expectations, terms, terms, { shift: 0, trainable: 0, activation });
  return [nngp, ntk].map((values) => values.slice(0, covariances.length));
}

/** The options of `propagate`. */
export interface PropagationOptions {
  /** Default 'tanh'. */
  activation?: ActivationInput;
  /** Default 1. */
  weightStd?: number;
  /** Default 0. */
  biasStd?: number;
  /** The number of activations, as `hiddenLayers` of `mlp`. Default 50. */
  depth?: number;
  /** Of two pre-activations in the first layer. The defaults are 1 and 0.5. */
  variance?: number;
  correlation?: number;
}

/** Each list has an entry for the first layer and for each after it. */
export interface Propagation extends Result<'propagation'> {
  name: string;
  variance: Float64Array;
  correlation: Float64Array;
  /** σ_w² E[φ′²] in the last layer. Below 1 inputs merge and gradients vanish; above 1 they part and gradients explode. */
  chi: number;
}

/** The variance of two inputs' pre-activations, and their correlation, layer by layer. */
export function propagate(options: PropagationOptions = {}): Propagation {
  const { depth, weightStd, biasStd, ...start } = readOptions('propagate', options, {
    activation: isActivation.or('tanh'),
    weightStd: is.positive.or(1),
    biasStd: is.nonNegative.or(0),
    depth: is.integer(1, 1e5).or(50),
    variance: is.positive.or(1),
    correlation: is.numberThat('a number from −1 to 1', (value) => Math.abs(value) <= 1).or(0.5),
  });
  const { name, activation } = toActivationLayer(start.activation);
  const [variance, correlation] = [start.variance, start.correlation].map((first) =>
    new Float64Array(depth + 1).fill(first),
  );
  const formula = activationOf(activation);
  let chi = NaN;
  let known: { q: number; expectations: Expectations } | undefined;
  withProgress('Propagating', (report) => {
    for (let layer = 0; layer < depth; layer++) {
      report(layer / depth);
      const q = variance[layer];
      // The variance soon settles.
      if (known?.q !== q) known = { q, expectations: formula.expectations(Float64Array.of(q, q), 1) };
      const [[own, shared], [slope]] = moments(
        activation,
        known.expectations,
        Float64Array.of(q, q * correlation[layer]),
      );
      variance[layer + 1] = weightStd ** 2 * own + biasStd ** 2;
      if (!(variance[layer + 1] < 1e290 && variance[layer + 1] > 1e-290)) {
        throw new RangeError(
          `propagate: the variance leaves the range of numbers at layer ${layer + 1}. Lower the depth, or change weightStd.`,
        );
      }
      correlation[layer + 1] = (weightStd ** 2 * shared + biasStd ** 2) / variance[layer + 1];
      chi = weightStd ** 2 * slope;
    }
  });
  return {
    ...resultOf('propagation'),
    name: `${name}, σ_w² = ${Number((weightStd ** 2).toPrecision(3))}`,
    variance,
    correlation,
    chi,
  };
}

/** The options of `phaseDiagram`. */
export interface PhaseDiagramOptions {
  /** Default 'tanh'. */
  activation?: ActivationInput;
  /** The ranges of σ_w² and σ_b². The defaults are [0, 4] and [0, 1]. */
  weightVariance?: readonly [number, number];
  biasVariance?: readonly [number, number];
  /** Along each axis. Default 81. */
  points?: number;
}

/** What `phaseDiagram` gives. */
export interface PhaseDiagram extends Result<'phaseDiagram'> {
  name: string;
  weightVariance: Float64Array;
  biasVariance: Float64Array;
  /** χ at the variance that deep layers settle to, with a row for each bias variance. Below 1 is ordered, and above 1 chaotic. */
  chi: NDArray;
  /** For each bias variance, the weight variance at which χ is 1, or null if that is outside the range. */
  critical: (number | null)[];
}

// The moments are tabulated at these variances, and a variance that runs off either end stays there.
const LOG_VARIANCES = linspace(-14, 7, 841);

function interpolate(table: Float64Array, position: number): number {
  const below = Math.min(table.length - 2, Math.floor(position));
  return table[below] + (position - below) * (table[below + 1] - table[below]);
}

/** The ordered and the chaotic phase over the weight and the bias variance. */
export function phaseDiagram(options: PhaseDiagramOptions = {}): PhaseDiagram {
  const range = is.satisfying<readonly [number, number]>(
    is.interval.expected,
    (pair) => is.interval.accepts(pair) && (pair as number[])[1] < Infinity,
  );
  const settings = readOptions('phaseDiagram', options, {
    activation: isActivation.or('tanh'),
    weightVariance: range.or([0, 4]),
    biasVariance: range.or([0, 1]),
    points: is.integer(2, 1000).or(81),
  });
  const { name, activation } = toActivationLayer(settings.activation);
  const variances = LOG_VARIANCES.map(Math.exp);
  // A function of the user's may be too sharp for its series at the largest variances, which quadrature is not.
  const bent =
    activation.family === 'custom' ? { ...activation, kinks: [0, ...(activation.kinks as number[])] } : activation;
  const [values, slopes] = moments(bent, activationOf(bent).expectations(variances, 1), variances);
  const start = LOG_VARIANCES.findIndex((log) => log >= 0);

  function chiAt(weight: number, bias: number): number {
    const growth = (at: number): number => (weight * values[at] + bias) / variances[at] - 1;
    const direction = growth(start) > 0 ? 1 : -1;
    let at = start;
    while (at + direction >= 0 && at + direction < variances.length && direction * growth(at + direction) > 0)
      at += direction;
    const crossing = growth(at) / (growth(at) - growth(at + direction));
    return weight * interpolate(slopes, at + direction * (crossing || 0));
  }

  const [weightVariance, biasVariance] = [settings.weightVariance, settings.biasVariance].map(([low, high]) =>
    linspace(low, high, settings.points),
  );
  const rows = Array.from(biasVariance, (bias) => weightVariance.map((weight) => chiAt(weight, bias)));
  if (rows.some((row) => !Number.isFinite(sum(row))))
    throw new RangeError(
      `phaseDiagram: χ of ${name} overflows in these ranges. Lower weightVariance and biasVariance.`,
    );
  const critical = rows.map((row) => {
    const above = row.findIndex((chi) => chi >= 1);
    return above > 0 ? interpolate(weightVariance, above - (row[above] - 1) / (row[above] - row[above - 1])) : null;
  });
  const chi = new NDArray(
    tabulate(rows.length ** 2, (at) => rows[Math.floor(at / rows.length)][at % rows.length]),
    [rows.length, rows.length],
  );
  return { ...resultOf('phaseDiagram'), name, weightVariance, biasVariance, chi, critical };
}
