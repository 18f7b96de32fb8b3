// The steps that every Fourier estimator shares: detrend, taper, transform and scale.
import { block, type Block, cachedPlans, dot, FftPlan, is, MAX_FFT_LENGTH, rowOf, sum } from '@bochner/numerics';
import { type Detrend, DETRENDS } from '../detrend.js';
import { binaries } from '../generated/segment.js';
import { isRate } from '../series.js';
import type { WindowInput } from './windows.js';

/** The options of every Fourier estimator. They mean what SciPy's do. */
export interface FourierOptions {
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  /** The taper. Each estimator names its default. */
  window?: WindowInput;
  /** What is removed from each segment. Default 'constant'. */
  detrend?: Detrend;
  /** The length to which each segment is padded with zeros, at most 2²⁴. Default: none. */
  nfft?: number;
  /** 'density' (the default) is power per unit of frequency; 'spectrum' is the power of a tone. */
  scaling?: 'density' | 'spectrum';
  /** Default true. A two-sided result runs from the most negative frequency upward. */
  oneSided?: boolean;
}

export const FOURIER_RULES = {
  fs: isRate,
  detrend: is.oneOf(DETRENDS).or('constant'),
  nfft: is.integer(2, MAX_FFT_LENGTH),
  scaling: is.oneOf(['density', 'spectrum']).or('density'),
  oneSided: is.boolean.or(true),
};

export interface Framing {
  taper: Float64Array;
  detrend: Detrend;
  nfft: number;
}

/** The length of the transform of `length` samples. */
export function transformLength(caller: string, length: number, nfft = length): number {
  if (length > MAX_FFT_LENGTH)
    throw new RangeError(
      `${caller}: one transform takes at most ${MAX_FFT_LENGTH} samples, got ${length}. Use welch with shorter segments.`,
    );
  if (nfft < length)
    throw new RangeError(`${caller}: nfft must be at least the ${length} samples of a segment, got ${nfft}.`);
  return nfft;
}

export function binCount(nfft: number): number {
  return Math.floor(nfft / 2) + 1;
}

type Functions = Record<'frame' | 'addSquares' | 'addProducts' | 'writeSquares', (...numbers: number[]) => void>;

// A batch shares the work on the roots, and should stay in the cache.
const BATCH_SAMPLES = 2 ** 14;
// The squares of many batches are gathered, since each row takes a call to copy out.
const GATHERED_ENTRIES = 2 ** 16;
const GATHERED_COLUMNS = 256;

const planOf = cachedPlans((nfft) => {
  const batch = Math.ceil(BATCH_SAMPLES / nfft);
  const bins = binCount(nfft);
  // A spare column takes the second lane of an odd batch.
  const columns = 1 + Math.max(batch, Math.min(GATHERED_COLUMNS, Math.floor(GATHERED_ENTRIES / bins)));
  const room = [batch * nfft, nfft + 1, bins * Math.max(2 * batch, columns), 4 * (bins + 1)];
  return new FftPlan<Functions>(nfft, { batch, binaries, room });
});

/** Transforms segments of one framing, several at a time. It is valid until the next one is made. */
export class SegmentTransform {
  /** The most segments in one call. */
  readonly batch: number;
  readonly #plan: FftPlan<Functions>;
  readonly #framing: Framing;
  readonly #bins: number;

  constructor(framing: Framing) {
    this.#plan = planOf(framing.nfft);
    this.#framing = framing;
    this.#bins = binCount(framing.nfft);
    this.batch = this.#plan.batch;
    const [, taper] = this.#plan.room;
    taper.set(framing.taper);
    taper[framing.taper.length] = 0;
  }

  /** Of `count` segments without gaps, `step` apart. Bin k of segment b is pair k · count + b, until the next call. */
  #transform(values: Float64Array, start: number, step: number, count: number): Float64Array {
    const { functions, input, room } = this.#plan;
    const { taper, detrend, nfft } = this.#framing;
    const { length } = taper;
    room[0].set(values.subarray(start, start + (count - 1) * step + length));
    const terms = DETRENDS.indexOf(detrend);
    functions.frame(room[0].byteOffset, step, count, length, terms, room[1].byteOffset, input.byteOffset);
    if (nfft > length) input.fill(0, (length + (length % 2)) * count, (nfft + 1) * count);
    return this.#plan.run(count);
  }

  /** Starts rows of sums: of |X|² and, for two series, then of |Y|² and of the real and the imaginary part of conj(X) · Y. */
  startSums(series: number): Block {
    const [rows, stride] = [series * series, this.#bins + 1];
    return { ...block(rows, this.#bins, this.#plan.room[3].fill(0, 0, rows * stride)), stride };
  }

  add([x, y]: readonly Float64Array[], start: number, step: number, count: number): void {
    const { functions, room } = this.#plan;
    const [bins, sums, row, kept] = [this.#bins, room[3].byteOffset, 8 * (this.#bins + 1), room[2]];
    const first = this.#transform(x, start, step, count);
    functions.addSquares(sums, first.byteOffset, bins, count);
    if (!y) return;
    kept.set(first.subarray(0, 2 * bins * count));
    const second = this.#transform(y, start, step, count).byteOffset;
    functions.addSquares(sums + row, second, bins, count);
    functions.addProducts(sums + 2 * row, sums + 3 * row, kept.byteOffset, second, bins, count);
  }

  /** Starts a table of |X|² times each bin's factor, with a row for each bin and room for some segments' columns. */
  startTable(factors: Float64Array): Block {
    const [, , table, weights] = this.#plan.room;
    weights.set(factors);
    const stride = table.length / this.#bins;
    return { ...block(this.#bins, stride - 1, table), stride };
  }

  write(values: Float64Array, start: number, step: number, count: number, column: number): void {
    const { functions, room } = this.#plan;
    const [bins, from] = [this.#bins, this.#transform(values, start, step, count).byteOffset];
    functions.writeSquares(
      room[2].byteOffset + 8 * column,
      room[2].length / bins,
      from,
      room[3].byteOffset,
      bins,
      count,
    );
  }
}

/** The squared magnitudes of the transform of one segment, valid until the next transform. */
export function squaredTransform(segment: Float64Array, framing: Framing): Float64Array {
  const transform = new SegmentTransform(framing);
  const sums = transform.startSums(1);
  transform.add([segment], 0, 0, 1);
  return rowOf(sums, 0);
}

export type Scaling = Required<Pick<FourierOptions, 'fs' | 'scaling' | 'oneSided'>>;

/** Turns squared magnitudes into power against frequency. */
export function scalePower(
  squares: Float64Array,
  { taper, nfft }: Framing,
  { fs, scaling, oneSided }: Scaling,
): { frequency: Float64Array; power: Float64Array } {
  const scale = 1 / (scaling === 'density' ? fs * dot(taper, taper) : sum(taper) ** 2);
  const [first, count] = oneSided ? [0, squares.length] : [-Math.floor(nfft / 2), nfft];
  const [frequency, power] = [new Float64Array(count), new Float64Array(count)];
  for (let index = 0, bin = first; index < count; index++, bin++) {
    frequency[index] = (bin * fs) / nfft;
    power[index] = (oneSided && bin > 0 && 2 * bin < nfft ? 2 * scale : scale) * squares[Math.abs(bin)];
  }
  return { frequency, power };
}
