// Given an autoregression, the missing samples are jointly normal with a banded precision matrix, so they can be drawn exactly.
import { checkpoint, copyOf, laggedProducts, type Random } from '@bochner/numerics';

/** The entries of AᵀA, where A applies `filter` at the times `first` to `last`. */
class Precision {
  readonly #filter: Float64Array;
  readonly #first: number;
  readonly #last: number;
  readonly #interior: Float64Array;
  readonly #runningSums: Float64Array[] = [];

  constructor(filter: Float64Array, first: number, last: number) {
    this.#filter = filter;
    this.#first = first;
    this.#last = last;
    this.#interior = laggedProducts(filter, filter.length - 1);
  }

  /** Between the time `later` and the one `distance` before it. */
  entry(later: number, distance: number): number {
    const terms = this.#filter.length - distance;
    const from = Math.max(0, this.#first - later);
    const to = Math.min(terms, this.#last - later + 1);
    if (from === 0 && to === terms) return this.#interior[distance];
    const sums = (this.#runningSums[distance] ??= this.#sumsAt(distance));
    return from < to ? sums[to] - sums[from] : 0;
  }

  /** The row of the time `t`, which may lie before the series, times the series. */
  rowTimes(t: number, x: Float64Array): number {
    const interior = this.#interior;
    const order = interior.length - 1;
    let total = 0;
    if (t >= this.#first && t >= order && t + 2 * order <= this.#last) {
      for (let distance = order; distance > 0; distance--)
        total += interior[distance] * (x[t - distance] + x[t + distance]);
      return total + interior[0] * x[t];
    }
    for (let s = Math.max(0, t - order); s <= Math.min(this.#last, t + order); s++)
      total += this.entry(Math.max(s, t), Math.abs(s - t)) * x[s];
    return total;
  }

  #sumsAt(distance: number): Float64Array {
    const filter = this.#filter;
    const sums = new Float64Array(filter.length - distance + 1);
    for (let k = 1; k < sums.length; k++) sums[k] = sums[k - 1] + filter[k - 1] * filter[k - 1 + distance];
    return sums;
  }
}

/** A lower triangle whose row i holds the columns from `firsts[i]` on, with column j at `data[offsets[i] + j]`. */
interface Skyline {
  data: Float64Array;
  firsts: Int32Array;
  offsets: Int32Array;
}

// 2 GB. The work is this times the order, for each of about a hundred draws.
const MOST_ENTRIES = 2 ** 28;

function factorise(times: Int32Array, order: number, precision: Precision, ridge: number): Skyline {
  const [firsts, offsets] = [new Int32Array(times.length), new Int32Array(times.length)];
  let size = 0;
  for (let i = 0, first = 0; i < times.length; i++) {
    while (times[first] - times[i] > order) first++;
    offsets[i] = size - (firsts[i] = first);
    size += i - first + 1;
  }
  if (size > MOST_ENTRIES) {
    throw new RangeError(
      `${times.length} missing samples are too many for a model of order ${order}. Pass the stretches between long gaps as several series.`,
    );
  }
  const data = new Float64Array(size);
  for (let i = 0; i < times.length; i++) {
    if (i % 16 === 0) checkpoint();
    const row = offsets[i];
    for (let j = firsts[i]; j <= i; j++) {
      let rest = precision.entry(times[j], times[j] - times[i]);
      for (let k = firsts[i], other = offsets[j]; k < j; k++) rest -= data[row + k] * data[other + k];
      // Taken latest first, a sample's pivot is at least 1, whatever rounding says.
      data[row + j] =
        j < i ? rest / data[offsets[j] + j] : Math.sqrt(times[i] < 0 ? Math.max(rest, 0) + ridge : Math.max(rest, 1));
    }
  }
  return { data, firsts, offsets };
}

export class GapSampler {
  /** The series, with the latest draw in its gaps. */
  readonly completed: Float64Array;
  /** The indices of the missing samples, latest first. */
  readonly missing: Int32Array;
  readonly #spread: number;

  /** `values` have mean zero and about the variance `spread`. */
  constructor(values: Float64Array, spread: number) {
    const missing = [];
    for (let t = values.length - 1; t >= 0; t--) if (Number.isNaN(values[t])) missing.push(t);
    this.missing = Int32Array.from(missing);
    this.completed = missing.length > 0 ? copyOf(values) : values;
    this.#spread = spread;
  }

  /** Draws all the missing samples afresh. */
  draw(coefficients: Float64Array, variance: number, source: Random): void {
    const { completed: x, missing } = this;
    if (missing.length === 0) return;
    const order = coefficients.findLastIndex((value) => value !== 0) + 1;
    // A gap among the first samples needs a past. Those values are drawn too, with the series' own spread.
    const past = missing[missing.length - 1] < order ? order : 0;
    const times = new Int32Array(missing.length + past);
    times.set(missing);
    for (let back = 0; back < past; back++) times[missing.length + back] = -1 - back;
    const filter = new Float64Array(order + 1).map((_, k) => (k === 0 ? 1 : -coefficients[k - 1]));
    const precision = new Precision(filter, order - past, x.length - 1);
    const { data, firsts, offsets } = factorise(times, order, precision, variance / this.#spread);

    for (let i = 0; i < missing.length; i++) x[missing[i]] = 0;
    const unknown = new Float64Array(times.length);
    for (let i = 0; i < times.length; i++) {
      let rest = -precision.rowTimes(times[i], x);
      for (let j = firsts[i]; j < i; j++) rest -= data[offsets[i] + j] * unknown[j];
      unknown[i] = rest / data[offsets[i] + i];
    }
    for (let i = times.length - 1; i >= 0; i--) {
      const value = (unknown[i] + Math.sqrt(variance) * source.normal()) / data[offsets[i] + i];
      for (let j = firsts[i]; j < i; j++) unknown[j] -= data[offsets[i] + j] * value;
      if (times[i] >= 0) x[times[i]] = value;
    }
  }
}
