import { describe, is, readOptions } from '@bochner/numerics';
import { type Activation, type ActivationLayer, defineFamily } from './activation.js';
import { byQuadrature, coefficientsNeeded, smoothActivation } from './hermite.js';
import { byRamps, kinksOf } from './kinks.js';
import { isListOrEmpty } from '../input-checks.js';

interface Custom {
  at(x: number): number;
  kinks: readonly number[];
}

const STEP = 1e-5;
const MOST_KINKS = 20;

/** By second-order differences, which stay on one side of a kink. */
function slopeOf({ at, kinks }: Custom, x: number): number {
  const step = STEP * Math.max(1, Math.abs(x));
  const near = kinks.find((kink) => Math.abs(x - kink) <= step);
  if (near === undefined) return (at(x + step) - at(x - step)) / (2 * step);
  const away = x > near ? step : -step;
  return (4 * at(x + away) - 3 * at(x) - at(x + 2 * away)) / (2 * away);
}

function custom(own: Custom): Activation {
  const { at, kinks } = own;
  const smooth = smoothActivation(at, (x) => slopeOf(own, x));
  if (kinks.length === 0) return smooth;
  return {
    ...smooth,
    kinks,
    expectations: (variances, scale) =>
      byRamps(at, kinksOf(at, kinks), variances, scale) ?? byQuadrature(variances, scale),
  };
}

/** Says why the function cannot serve, if it cannot. */
function objectionTo({ at, kinks }: Custom): string | undefined {
  if (kinks.length > MOST_KINKS) return `the limit is ${MOST_KINKS} kinks, got ${kinks.length}.`;
  const bad = [0, 1, -1, 13, -13].find((x) => !Number.isFinite(at(x)));
  if (bad !== undefined) return `the function must give a finite number, but gives ${at(bad)} at ${bad}.`;
  const jump = kinks.find((kink) => Math.abs(at(kink + 1e-9) - at(kink - 1e-9)) > 1e-6 * (1 + Math.abs(at(kink))));
  if (jump !== undefined) return `the function jumps at ${jump}, so it has no tangent kernel. For a step, use sign().`;
  if (kinks.length > 0 || coefficientsNeeded(at, 1)) return undefined;
  return 'the function is not smooth. List the points where it or a derivative jumps, as in { kinks: [0] }.';
}

const layer = defineFamily('custom', custom);

/**
 * Your own continuous function. A smooth one is nearly as fast as tanh. If it or a derivative jumps, list those points
 * in `kinks`, at most 20: an entry then takes microseconds. If it curves beside a kink and the variance is large,
 * some or all entries take a quadrature of milliseconds. Such a network cannot be saved.
 */
export function activation(at: (x: number) => number, options: { kinks?: readonly number[] } = {}): ActivationLayer {
  if (typeof at !== 'function') throw new TypeError(`activation: expected a function, got ${describe(at)}.`);
  const { kinks } = readOptions('activation', options, { kinks: isListOrEmpty(is.number) });
  const objection = objectionTo({ at, kinks });
  if (objection) throw new RangeError(`activation: ${objection}`);
  return layer(at.name || 'activation', { at, kinks: [...kinks] });
}
