// The exact Gaussian likelihood by a Kalman filter, whose state is the predictions of this sample and the next few.
import { armaAutocovariance, fromPartials, impulseResponse } from './levinson.js';

const SETTLED = 1e-11;

/** For unit noise variance: the sum of squared standardised innovations, and the sum of their log variances. */
export interface Innovations {
  squares: number;
  logVariances: number;
  count: number;
}

/** Moves the covariance one sample on, as C ← F C Fᵀ + ψ ψᵀ, and returns the trace of F C Fᵀ. */
function advanceCovariance(
  covariance: Float64Array,
  last: Float64Array,
  response: Float64Array,
  work: Float64Array,
): number {
  const size = last.length;
  let corner = 0;
  for (let i = 0; i < size; i++) {
    let total = 0;
    for (let j = 0; j < size; j++) total += covariance[i * size + j] * last[j];
    corner += last[i] * (work[i] = total);
  }
  let trace = corner;
  for (let i = 0; i < size - 1; i++) {
    trace += covariance[(i + 1) * (size + 1)];
    for (let j = 0; j < size - 1; j++)
      covariance[i * size + j] = covariance[(i + 1) * size + j + 1] + response[i] * response[j];
  }
  for (let i = 0; i < size; i++) {
    covariance[i * size + size - 1] = covariance[(size - 1) * size + i] =
      (i < size - 1 ? work[i + 1] : corner) + response[i] * response[size - 1];
  }
  return trace;
}

/** `values` have mean zero, and may have gaps. */
export function innovations(values: Float64Array, partials: Float64Array, ma: Float64Array): Innovations {
  const size = Math.max(partials.length, ma.length + 1);
  const ar = fromPartials(partials);
  const response = impulseResponse(ar, ma, size);
  const autocovariance = armaAutocovariance(partials, ma, size);
  const covariance = new Float64Array(size * size);
  const [state, last, gain, work] = [
    new Float64Array(size),
    new Float64Array(size),
    new Float64Array(size),
    new Float64Array(size),
  ];
  for (let i = 0; i < size; i++) {
    if (i < ar.length) last[size - 1 - i] = ar[i];
    for (let j = i; j < size; j++) {
      covariance[i * size + j] = covariance[j * size + i] =
        i === 0 ? autocovariance[j] : covariance[(i - 1) * size + j - 1] - response[i - 1] * response[j - 1];
    }
  }
  let squares = 0,
    logVariances = 0,
    product = 1,
    count = 0;
  // Once the past pins the state down, the covariance stays put until the next gap.
  let settled = false;
  for (let t = 0; t < values.length; t++) {
    const missing = Number.isNaN(values[t]);
    const error = missing ? 0 : values[t] - state[0];
    if (missing || !settled) {
      const variance = covariance[0];
      if (!(variance > 0)) return { squares: NaN, logVariances: NaN, count };
      for (let i = 0; i < size; i++) gain[i] = covariance[i] / variance;
      if (!missing) {
        for (let i = 0; i < size; i++)
          for (let j = 0; j < size; j++) covariance[i * size + j] -= variance * gain[i] * gain[j];
        squares += (error * error) / variance;
        if ((product *= variance) > 1e100) [logVariances, product] = [logVariances + Math.log(product), 1];
      }
      settled = advanceCovariance(covariance, last, response, work) < SETTLED && !missing;
      if (settled) gain.set(response);
    } else squares += error * error;
    if (!missing) count++;
    let next = last[0] * (state[0] + gain[0] * error);
    for (let i = 1; i < size; i++) next += last[i] * (state[i - 1] = state[i] + gain[i] * error);
    state[size - 1] = next;
  }
  return { squares, logVariances: logVariances + Math.log(product), count };
}
