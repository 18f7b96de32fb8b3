// A function with kinks is a sum of ramps, which carry the jumps of its first four derivatives, and a smooth rest. Its
// Hermite series converges slowly near a correlation of ±1 only because of the ramps, whose part has a closed form.
import { block, type Block, extent, rowOf, sum, tabulate } from '@bochner/numerics';
import type { Activation, Expectations, PairFormula } from './activation.js';
import { coefficientsOf, deviationsOf, firstEnough, hasDiedAway, seriesLengths, seriesTerms } from './hermite.js';
import { integratePair } from './quadrature.js';
import { HIGHEST_ORDER, normalDensity, productIndex, rampMeans, rampProducts } from './ramps.js';

/** The ramps Σ jumps[m] · Rₘ(side · x − distance). They face away from zero, so that those of a far kink add nothing. */
export interface Kink {
  distance: number;
  side: number;
  jumps: Float64Array;
}

type Curve = (x: number) => number;

const DEGREE = 10;
const WIDEST_STENCIL = 0.25;
const [FEWEST_COEFFICIENTS, MOST_COEFFICIENTS] = [64, 2200];
// In standard deviations.
const OUT_OF_REACH = 9;
const LOG_NEGLIGIBLE = Math.log(1e-8);
// Ramps whose mean square is more than this times the function's would leave it too few digits.
const MOST_CANCELLED = 1e6;
const SETTLED = 2e-7;

/** The derivatives at 0 of the polynomial through Chebyshev points of [0, width], and the rounding that each may hold. */
function derivativesAtZero(at: Curve, width: number): { values: Float64Array; noise: Float64Array } {
  const nodes = tabulate(DEGREE + 1, (node) => width * Math.sin((Math.PI * node) / (2 * DEGREE)) ** 2);
  const values = nodes.map(at);
  const noise = new Float64Array(HIGHEST_ORDER + 1).fill(1e-15 * sum(values.map(Math.abs)));
  // Newton's divided differences, and from them the coefficients of the powers.
  for (let k = 1; k <= DEGREE; k++)
    for (let i = DEGREE; i >= k; i--) values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - k]);
  for (let k = DEGREE - 1; k >= 0; k--) for (let i = k; i < DEGREE; i++) values[i] -= nodes[k] * values[i + 1];
  for (let m = 1, factorial = 1; m <= HIGHEST_ORDER; factorial *= ++m) {
    values[m] *= factorial;
    noise[m] = (noise[m - 1] * 2 * DEGREE ** 2) / width / (2 * m - 1);
  }
  return { values, noise };
}

/** An inexact jump costs no accuracy. It leaves the rest less smooth, and so the series longer. */
export function kinksOf(at: Curve, places: readonly number[]): Kink[] {
  return [...new Set(places)].map((place) => {
    const gaps = places.filter((other) => other !== place).map((other) => Math.abs(other - place));
    const [width, side] = [Math.min(WIDEST_STENCIL, ...gaps), place < 0 ? -1 : 1];
    const [outer, inner] = [side, -side].map((way) => derivativesAtZero((t) => at(place + way * t), width));
    const jumps = tabulate(HIGHEST_ORDER + 1, (m) => {
      const jump = outer.values[m] - (-1) ** m * inner.values[m];
      return m > 0 && Math.abs(jump) > outer.noise[m] + inner.noise[m] ? jump : 0;
    });
    return { distance: Math.abs(place), side, jumps };
  });
}

function rampsAt(kinks: readonly Kink[], x: number): number {
  let total = 0;
  for (const { distance, side, jumps } of kinks) {
    const beyond = Math.max(0, side * x - distance);
    let own = 0;
    for (let m = HIGHEST_ORDER; m > 0; m--) own = ((own + jumps[m]) * beyond) / m;
    total += own;
  }
  return total;
}

/** Adds the Hermite coefficients of the ramps. By parts, the n-th of Rₘ is the (n − 1)-th of Rₘ₋₁ over √n. */
function addRampCoefficients({ distance, side, jumps }: Kink, deviation: number, into: Float64Array): void {
  const a = distance / deviation;
  if (a > OUT_OF_REACH) return;
  const byOrder = new Float64Array(HIGHEST_ORDER + 1);
  rampMeans(-a, 1, 1, byOrder, 0, 1);
  let ofDelta = normalDensity(a);
  for (let n = 0, before = 0, root = 0, parity = 1; n < into.length; n++, parity *= side) {
    const nextRoot = Math.sqrt(n + 1);
    const share = 1 / nextRoot;
    let own = 0;
    for (let m = HIGHEST_ORDER; m > 0; m--) {
      own = (own + jumps[m] * byOrder[m]) * deviation;
      byOrder[m] = share * byOrder[m - 1];
    }
    into[n] += parity * own;
    byOrder[0] = share * ofDelta;
    const next = share * (a * ofDelta - root * before);
    before = ofDelta;
    ofDelta = next;
    root = nextRoot;
  }
}

/** A row for each deviation: `count` Hermite coefficients of the function, and then as many of its ramps. */
function bothSeries(at: Curve, kinks: readonly Kink[], deviations: Float64Array, count: number): Block {
  const rest = coefficientsOf((x) => at(x) - rampsAt(kinks, x), deviations, count);
  const both = block(deviations.length, 2 * count);
  deviations.forEach((deviation, row) => {
    const [own, smooth] = [rowOf(both, row), rowOf(rest, row)];
    const ramps = own.subarray(count);
    for (const kink of kinks) addRampCoefficients(kink, deviation, ramps);
    for (let n = 0; n < count; n++) own[n] = smooth[n] + ramps[n];
  });
  return both;
}

function isLongEnough(both: Float64Array): boolean {
  const count = both.length / 2;
  const [whole, ramps] = [both.subarray(0, count), both.subarray(count)];
  const [slope, ofRamps] = [whole, ramps].map((series) => sum(series.map((h, n) => n * h * h)));
  const left = whole.map((h, n) => n * Math.abs(h - ramps[n]) * (Math.abs(h) + Math.abs(ramps[n])));
  return hasDiedAway(left, slope) && ofRamps <= MOST_CANCELLED * slope;
}

/** Whether two rules give the same coefficients, as far as the shorter goes. */
function haveSettled(shorter: Float64Array, longer: Float64Array): boolean {
  const series = shorter.subarray(0, shorter.length / 2);
  const [change, size] = [
    series.map((h, n) => (n + 1) * Math.abs(h * (h - longer[n]))),
    series.map((h, n) => (n + 1) * h * h),
  ].map(sum);
  return change <= SETTLED * size;
}

/**
 * Where no series is long enough for correlations near ±1, those pairs alone are left to quadrature. It gives nothing if
 * not even the coefficients can be found, as at a very large variance.
 */
export function byRamps(
  at: Curve,
  kinks: readonly Kink[],
  variances: Float64Array,
  scale: number,
): Expectations | undefined {
  const deviations = deviationsOf(variances);
  const largest = Math.max(1e-3, extent(deviations)[1]);
  const seriesAt = (part: Float64Array, count: number): Block => bothSeries(at, kinks, part, count);
  const lengths = seriesLengths(FEWEST_COEFFICIENTS, MOST_COEFFICIENTS);
  const enough = firstEnough(lengths, largest, seriesAt, isLongEnough);
  if (!enough) {
    const [shorter, longer] = lengths.slice(-2).map((count) => seriesAt(Float64Array.of(largest), count).data);
    if (!haveSettled(shorter, longer)) return undefined;
  }
  const length = enough ?? lengths.at(-1)!;
  const terms = seriesTerms(deviations, 2 * length, (part) => seriesAt(part, length));
  return { formula: enough ? 'ramps' : 'quadrature', parameters: [scale], kinks, ...terms };
}

/** Adds to `sums` the mean product of two kinks' ramps, and its derivative in the correlation. */
function addRampProducts(first: Kink, p: number, second: Kink, q: number, rho: number, sums: Float64Array): void {
  const [a, b, side] = [first.distance / p, second.distance / q, first.side * second.side];
  if (a > OUT_OF_REACH || b > OUT_OF_REACH) return;
  const products = rampProducts(a, b, side * rho);
  for (let m = 1, left = p; m <= HIGHEST_ORDER; m++, left *= p) {
    for (let n = 1, right = q; n <= HIGHEST_ORDER; n++, right *= q) {
      const jumps = first.jumps[m] * second.jumps[n];
      if (jumps === 0) continue;
      sums[0] += jumps * left * right * products[productIndex(m, n)];
      sums[1] += side * jumps * left * right * products[productIndex(m - 1, n - 1)];
    }
  }
}

/** The formula for the terms that `byRamps` gives. With `integrated`, that is what the slowly converging pairs take. */
export function rampFormula({ kinks = [], count }: Expectations, integrated?: Activation): PairFormula {
  const length = (count - 1) / 2;
  return (left, i, right, j, covariance, sums) => {
    const inverses = left[i] * right[j];
    const correlation = covariance * inverses;
    // Rounding would cost equal inputs half their digits.
    const rho = Math.abs(correlation) > 1 - 4e-15 ? Math.sign(correlation) : correlation;
    const enough = 2 + Math.ceil(Math.abs(LOG_NEGLIGIBLE / Math.log(Math.abs(rho))));
    const isSlow = enough > length;
    if (isSlow && integrated) return sums.set(integratePair(integrated, left[i] ** -2, right[j] ** -2, covariance));
    let value = 0;
    let slope = 0;
    for (let at = 2 * Math.min(enough, length); at > 0; at -= 2) {
      let term = left[i + at] * right[j + at];
      if (isSlow) term -= left[i + at + 2 * length] * right[j + at + 2 * length];
      slope = slope * rho + value;
      value = value * rho + term;
    }
    sums[0] = value;
    sums[1] = slope;
    if (isSlow)
      for (const first of kinks)
        for (const second of kinks) addRampProducts(first, 1 / left[i], second, 1 / right[j], rho, sums);
    sums[1] *= inverses;
  };
}
