// Gaussian expectations by nested Gauss-Legendre quadrature, on panels that are split at each bend of the activation
// and shrink toward it.
import { checkpoint } from '@bochner/numerics';
import type { Activation, PairFormula } from './activation.js';

const BELL_CUTS = [-7.5, -4.5, -2, 0, 2, 4.5, 7.5];
const GROWTH = 3;
// The ten-point rule on [−1, 1], by its positive half.
export const HALF_NODES = [
  0.14887433898163122, 0.4333953941292472, 0.6794095682990244, 0.8650633666889845, 0.9739065285171717,
];
export const HALF_WEIGHTS = [
  0.29552422471475287, 0.26926671930999635, 0.21908636251598204, 0.1494513491505806, 0.06667134430868814,
];

/** Cuts around the ξ at which centre + deviation · ξ reaches each bend, from the distance `width` in that quantity outward. */
function cutsAround(bends: readonly number[], centre: number, deviation: number, width = 1): number[] {
  const cuts = [];
  for (const bend of bends) {
    const at = (bend - centre) / deviation;
    cuts.push(at);
    for (let distance = width / Math.abs(deviation); distance < 1.5; distance *= GROWTH)
      cuts.push(at - distance, at + distance);
  }
  return cuts;
}

function overNormal(cuts: number[], visit: (x: number, weight: number) => void): void {
  const edges = [...BELL_CUTS, ...cuts.filter((cut) => Math.abs(cut) < -BELL_CUTS[0])].sort((a, b) => a - b);
  for (let panel = 1; panel < edges.length; panel++) {
    const half = (edges[panel] - edges[panel - 1]) / 2;
    for (let node = 0; half > 0 && node < 2 * HALF_NODES.length; node++) {
      const x = edges[panel] - half + half * HALF_NODES[node >> 1] * (node % 2 ? 1 : -1);
      visit(x, (half * HALF_WEIGHTS[node >> 1] * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI));
    }
  }
}

/** E[φ(u) φ(v)] and E[φ′(u) φ′(v)] for variances `p` and `q` and the covariance `c`. */
export function integratePair(
  { at, slopeAt, kinks = [0] }: Activation,
  p: number,
  q: number,
  c: number,
): [number, number] {
  checkpoint();
  const deviation = Math.sqrt(p);
  // v = along · ξ + across · η, for the ξ that gives u and an independent η.
  const along = p > 0 ? c / deviation : 0;
  const across = q - along * along > 1e-14 * q ? Math.sqrt(q - along * along) : 0;
  let [value, slope] = [0, 0];
  overNormal(
    [...cutsAround(kinks, 0, deviation), ...cutsAround(kinks, 0, along, Math.min(1, across || 1))],
    (x, weight) => {
      const centre = along * x;
      let [innerValue, innerSlope] = across > 0 ? [0, 0] : [at(centre), slopeAt(centre)];
      if (across > 0) {
        overNormal(cutsAround(kinks, centre, across), (y, innerWeight) => {
          innerValue += innerWeight * at(centre + across * y);
          innerSlope += innerWeight * slopeAt(centre + across * y);
        });
      }
      value += weight * at(deviation * x) * innerValue;
      slope += weight * slopeAt(deviation * x) * innerSlope;
    },
  );
  return [value, slope];
}

/** The formula for terms that are the variances themselves. */
export function quadratureFormula(activation: Activation): PairFormula {
  return (left, i, right, j, covariance, sums) => sums.set(integratePair(activation, left[i], right[j], covariance));
}
