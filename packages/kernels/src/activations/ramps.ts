// Normal expectations of the ramps Rₘ(x) = max(x, 0)ᵐ/m!, where R₀ is the step and R₋₁ Dirac's delta. Stein's identity
// E[ξ f(ξ)] = E[f′(ξ)] gives each from those of lower order.
import { erf } from '@bochner/numerics';
import { HALF_NODES, HALF_WEIGHTS } from './quadrature.js';

export const HIGHEST_ORDER = 4;

const SIDE = HIGHEST_ORDER + 2;
const FLAT_FROM = 9;

export function normalDensity(x: number): number {
  return Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
}

function normalTail(x: number): number {
  return x === 0 ? 0.5 : Math.abs(x) > FLAT_FROM ? Number(x < 0) : (1 - erf(x / Math.SQRT2)) / 2;
}

/** Writes factor · E Rₘ(centre + spread · ξ) for m = 0, 1, …, `step` apart from `start` on. */
export function rampMeans(
  centre: number,
  spread: number,
  factor: number,
  into: Float64Array,
  start: number,
  step: number,
): void {
  let mean = factor * normalTail(-centre / spread);
  let fromBelow = factor * spread * normalDensity(centre / spread);
  for (let m = 0; m <= HIGHEST_ORDER; m++) {
    into[start + m * step] = mean;
    const next = (centre * mean + fromBelow) / (m + 1);
    fromBelow = spread * spread * mean;
    mean = next;
  }
}

/** Owen's T(h, g/h), for h ≥ 0. */
function owenT(h: number, g: number): number {
  const size = Math.abs(g);
  if (size > h) {
    const [ofH, ofG] = [normalTail(h), normalTail(size)];
    return Math.sign(g) * ((ofH + ofG) / 2 - ofH * ofG - owenT(size, h));
  }
  if (g === 0 || h > FLAT_FROM) return 0;
  const half = g / h / 2;
  let total = 0;
  for (let node = 0; node < 2 * HALF_NODES.length; node++) {
    const secantSquare = 1 + (half * (1 + HALF_NODES[node >> 1] * (node % 2 ? 1 : -1))) ** 2;
    total += (HALF_WEIGHTS[node >> 1] * Math.exp((-h * h * secantSquare) / 2)) / secantSquare;
  }
  return (half * total) / (2 * Math.PI);
}

/** Where `rampProducts` puts the orders m and n, each from −1 on. */
export function productIndex(m: number, n: number): number {
  return (m + 1) * SIDE + n + 1;
}

const products = new Float64Array(SIDE * SIDE);

/** E[Rₘ(ξ − a) Rₙ(ζ − b)] for standard normals of the correlation ρ, and a, b ≥ 0. It is valid until the next call. */
export function rampProducts(a: number, b: number, rho: number): Float64Array {
  const spread = Math.sqrt((1 - rho) * (1 + rho)) || 1e-150;
  rampMeans(rho * a - b, spread, normalDensity(a), products, productIndex(-1, 0), 1);
  rampMeans(rho * b - a, spread, normalDensity(b), products, productIndex(0, -1), SIDE);
  products[productIndex(0, 0)] =
    a + b === 0
      ? Math.acos(-rho) / (2 * Math.PI)
      : (normalTail(a) + normalTail(b)) / 2 - owenT(a, (b - rho * a) / spread) - owenT(b, (a - rho * b) / spread);
  for (let n = 1, at = productIndex(0, 0); n <= HIGHEST_ORDER; n++, at++)
    products[at + 1] = (products[at - 1] + rho * products[at - SIDE] - b * products[at]) / n;
  for (let m = 1; m <= HIGHEST_ORDER; m++) {
    const share = 1 / m;
    for (let at = productIndex(m - 1, 0); at <= productIndex(m - 1, HIGHEST_ORDER); at++)
      products[at + SIDE] = share * (products[at - SIDE] + rho * products[at - 1] - a * products[at]);
  }
  return products;
}
