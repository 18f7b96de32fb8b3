import { platform } from '#platform';

export function erf(x: number): number {
  return platform.special('erf')(x);
}

export function logGamma(x: number): number {
  return platform.special('gammaln')(x);
}

export function normalQuantile(probability: number): number {
  return Math.SQRT2 * platform.special('erfinv')(2 * probability - 1);
}

/** The probability that a χ² variable exceeds `statistic`. */
export function chiSquareTail(statistic: number, degrees: number): number {
  return platform.special('gammainc')(statistic / 2, degrees / 2, true, true);
}
