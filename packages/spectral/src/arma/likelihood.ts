// The exact Gaussian likelihood by a Kalman filter, whose state is the predictions of this sample and the next few.
import { checkpoint } from '@bochner/numerics';
import { armaAutocovariance, fromPartials, impulseResponse, predictAt } from './levinson.js';

const SETTLED = 1e-11;
const IN_REGISTERS = 4;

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

function entry(values: Float64Array, index: number): number {
  return index < values.length ? values[index] : 0;
}

/**
 * Runs a small filter that has settled from `from` up to the next gap, adds to `sums`, and gives the time it reached.
 * It works in direct form, where each prediction lacks the part that the nearer ones explain.
 */
function runSettled(
  { values, level, ar, ma }: { values: Float64Array; level: number; ar: Float64Array; ma: Float64Array },
  state: Float64Array,
  from: number,
  sums: Innovations,
): number {
  for (let i = state.length - 1; i > 0; i--) state[i] -= predictAt(ar, Math.min(i, ar.length), state, i);
  const a0 = entry(ar, 0),
    a1 = entry(ar, 1),
    a2 = entry(ar, 2),
    a3 = entry(ar, 3);
  const m0 = entry(ma, 0),
    m1 = entry(ma, 1),
    m2 = entry(ma, 2);
  let w0 = entry(state, 0),
    w1 = entry(state, 1),
    w2 = entry(state, 2),
    w3 = entry(state, 3);
  let squares = 0;
  let t = from;
  for (; t < values.length && !Number.isNaN(values[t]); t++) {
    const x = values[t] - level;
    const error = x - w0;
    squares += error * error;
    w0 = w1 + a0 * x + m0 * error;
    w1 = w2 + a1 * x + m1 * error;
    w2 = w3 + a2 * x + m2 * error;
    w3 = a3 * x;
  }
  const direct = [w0, w1, w2, w3];
  for (let i = 0; i < state.length; i++) state[i] = direct[i] + predictAt(ar, Math.min(i, ar.length), state, i);
  sums.squares += squares;
  sums.count += t - from;
  return t;
}

/** `values` have the mean `level`, and may have gaps. */
export function innovations(values: Float64Array, partials: Float64Array, ma: Float64Array, level = 0): Innovations {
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
  const sums = { squares: 0, logVariances: 0, count: 0 };
  let product = 1;
  // Once the past pins the state down, the covariance stays put until the next gap.
  let settled = false;
  for (let t = 0; t < values.length; t++) {
    if (settled && size <= IN_REGISTERS) t = runSettled({ values, level, ar, ma }, state, t, sums);
    if (t === values.length) break;
    if (t % 64 === 63) checkpoint();
    const missing = Number.isNaN(values[t]);
    const error = missing ? 0 : values[t] - level - state[0];
    if (missing || !settled) {
      const variance = covariance[0];
      if (!(variance > 0)) return { squares: NaN, logVariances: NaN, count: NaN };
      for (let i = 0; i < size; i++) gain[i] = covariance[i] / variance;
      if (!missing) {
        for (let i = 0; i < size; i++)
          for (let j = 0; j < size; j++) covariance[i * size + j] -= variance * gain[i] * gain[j];
        sums.squares += (error * error) / variance;
        if ((product *= variance) > 1e100) [sums.logVariances, product] = [sums.logVariances + Math.log(product), 1];
      }
      settled = advanceCovariance(covariance, last, response, work) < SETTLED && !missing;
      if (settled) gain.set(response);
    } else sums.squares += error * error;
    if (!missing) sums.count++;
    let next = last[0] * (state[0] + gain[0] * error);
    for (let i = 1; i < size; i++) next += last[i] * (state[i - 1] = state[i] + gain[i] * error);
    state[size - 1] = next;
  }
  sums.logVariances += Math.log(product);
  return sums;
}
