// Between the three descriptions of an autoregression: coefficients, partial autocorrelations and autocovariances.
import { checkpoint } from '@bochner/numerics';

/** Raises the coefficients from `order` lags to one more, in place. */
export function extend(coefficients: Float64Array, order: number, partial: number): void {
  for (let low = 0, high = order - 1; low <= high; low++, high--) {
    const a = coefficients[low];
    const b = coefficients[high];
    coefficients[low] = a - partial * b;
    coefficients[high] = b - partial * a;
  }
  coefficients[order] = partial;
}

/** Partial autocorrelations within (−1, 1) give exactly the stationary autoregressions. */
export function fromPartials(partials: Float64Array): Float64Array {
  const coefficients = new Float64Array(partials.length);
  for (let order = 0; order < partials.length; order++) extend(coefficients, order, partials[order]);
  return coefficients;
}

/** Nothing, if the autoregression is not stationary. */
export function toPartials(coefficients: Float64Array): Float64Array | undefined {
  const work = coefficients.slice();
  for (let order = work.length - 1; order >= 0; order--) {
    const partial = work[order];
    if (!(Math.abs(partial) < 1)) return undefined;
    const scale = 1 / (1 - partial * partial);
    for (let low = 0, high = order - 1; low <= high; low++, high--) {
      const a = work[low];
      const b = work[high];
      work[low] = (a + partial * b) * scale;
      work[high] = (b + partial * a) * scale;
    }
  }
  return work;
}

/** Σ coefficients[k] · values[at − 1 − k] over the first `order` coefficients. */
export function predictAt(coefficients: Float64Array, order: number, values: Float64Array, at: number): number {
  let total = 0;
  for (let k = 0; k < order; k++) total += coefficients[k] * values[at - 1 - k];
  return total;
}

/** Turns innovations into the autoregression, in place from `from` on: xₜ ← scale · xₜ + Σ coefficients[k] · xₜ₋₁₋ₖ. */
export function autoregress(x: Float64Array, coefficients: Float64Array, from: number, scale = 1): void {
  const order = coefficients.length;
  const first = order > 0 ? coefficients[0] : 0;
  const second = order > 1 ? coefficients[1] : 0;
  // The two latest values come from registers, and the latest last, so that each step waits for little.
  let latest = from > 0 ? x[from - 1] : 0;
  let before = from > 1 ? x[from - 2] : 0;
  for (let t = from; t < x.length;) {
    checkpoint();
    for (const end = Math.min(x.length, t + 4096); t < end; t++) {
      let total = scale * x[t];
      if (order > 2) for (let k = Math.min(order, t) - 1; k > 1; k--) total += coefficients[k] * x[t - 1 - k];
      total += second * before;
      before = latest;
      x[t] = latest = total + first * latest;
    }
  }
}

/** The Levinson-Durbin solution of the Yule-Walker equations. `variance` is that of the prediction error. */
export function solveYuleWalker(autocovariance: Float64Array): { partials: Float64Array; variance: number } {
  const coefficients = new Float64Array(autocovariance.length - 1);
  let variance = autocovariance[0];
  const partials = coefficients.map((_, order) => {
    const partial = (autocovariance[order + 1] - predictAt(coefficients, order, autocovariance, order + 1)) / variance;
    extend(coefficients, order, partial);
    variance *= 1 - partial * partial;
    return partial;
  });
  return { partials, variance };
}

const STRETCH = 1024;

function isNotNegligible(value: number): boolean {
  return Math.abs(value) > 1e-290;
}

/** The autocovariances, to `maxLag`, of the ARMA process with these partials of its AR part and unit noise. */
export function armaAutocovariance(partials: Float64Array, ma: Float64Array, maxLag: number): Float64Array {
  const plain = new Float64Array(maxLag + ma.length + 1);
  const coefficients = new Float64Array(partials.length);
  let variance = (plain[0] = partials.reduce((total, partial) => total / (1 - partial * partial), 1));
  for (let lag = 1; lag < plain.length && lag <= partials.length; lag++) {
    plain[lag] = partials[lag - 1] * variance + predictAt(coefficients, lag - 1, plain, lag);
    extend(coefficients, lag - 1, partials[lag - 1]);
    variance *= 1 - partials[lag - 1] ** 2;
  }
  // Once it has died away, the rest stays zero.
  let end = partials.length + 1;
  for (
    ;
    end + STRETCH < plain.length && plain.subarray(end - partials.length, end).some(isNotNegligible);
    end += STRETCH
  )
    autoregress(plain.subarray(0, end + STRETCH), coefficients, end);
  if (end < plain.length && end + STRETCH >= plain.length) autoregress(plain, coefficients, end);
  const last = Math.min(maxLag, end + STRETCH + ma.length);
  const result = new Float64Array(maxLag + 1);
  for (let shift = 0; shift <= ma.length; shift++) {
    checkpoint();
    let weight = shift === 0 ? 1 : ma[shift - 1];
    for (let k = shift; k < ma.length; k++) weight += ma[k] * ma[k - shift];
    if (shift === 0) weight /= 2;
    for (let lag = 0; lag <= last; lag++) result[lag] += weight * (plain[Math.abs(lag - shift)] + plain[lag + shift]);
  }
  return result;
}

/** The first terms of (1 + Σ ma z) / (1 − Σ ar z). */
export function impulseResponse(ar: Float64Array, ma: Float64Array, length: number): Float64Array {
  const response = new Float64Array(length);
  for (let k = 0; k < length && k <= ma.length; k++) response[k] = k === 0 ? 1 : ma[k - 1];
  autoregress(response, ar, 1);
  return response;
}
