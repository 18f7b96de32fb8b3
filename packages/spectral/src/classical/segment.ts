// The steps that every Fourier estimator shares: detrend, taper, transform and scale.
import { dot, is, realFft, SimdModule, sum, tabulate } from '@bochner/numerics';
import { type Detrend, DETRENDS, fitTrend } from '../detrend.js';
import { binaries } from '../generated/segment.js';
import type { Window } from './windows.js';

export interface FourierOptions {
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  window?: Window;
  /** What is removed from each segment. Default 'constant'. */
  detrend?: Detrend;
  /** The length to which each segment is padded with zeros. Default: none. */
  nfft?: number;
  /** 'density' (the default) is power per unit of frequency; 'spectrum' is the power of a tone. */
  scaling?: 'density' | 'spectrum';
  /** Default true. A two-sided result runs from the most negative frequency upward. */
  oneSided?: boolean;
}

export const FOURIER_RULES = {
  fs: is.positive,
  detrend: is.oneOf(DETRENDS).or('constant'),
  nfft: is.integer(2),
  scaling: is.oneOf(['density', 'spectrum']).or('density'),
  oneSided: is.boolean.or(true),
};

export interface Framing {
  taper: Float64Array;
  detrend: Detrend;
  nfft: number;
}

export function framingOf(caller: string, taper: Float64Array, detrend: Detrend, nfft = taper.length): Framing {
  if (nfft < taper.length)
    throw new RangeError(`${caller}: nfft must be at least the ${taper.length} samples of a segment, got ${nfft}.`);
  return { taper, detrend, nfft };
}

export function binCount(nfft: number): number {
  return Math.floor(nfft / 2) + 1;
}

interface Functions {
  total(values: number, count: number): number;
  detrendAndTaper(values: number, taper: number, count: number, level: number, slope: number): void;
  addSquares(sums: number, transform: number, count: number): void;
}

/** Transforms segments of one framing. It has a WebAssembly memory of its own, which is freed with it. */
export class SegmentTransform {
  /** The sum so far of the squared magnitudes. */
  readonly sums: Float64Array;
  readonly #simd = new SimdModule<Functions>(binaries);
  readonly #detrend: Detrend;
  readonly #taper: Float64Array;
  readonly #work: Float64Array;
  readonly #frame: Float64Array;

  constructor({ taper, detrend, nfft }: Framing) {
    [this.sums, this.#taper, this.#work] = this.#simd.scratch(binCount(nfft), taper.length, nfft + 8);
    this.#taper.set(taper);
    this.#frame = this.#work.subarray(0, nfft);
    this.#detrend = detrend;
  }

  /** The Fourier transform of the detrended and tapered segment, valid until the next. */
  transform(segment: Float64Array): Float64Array {
    this.#work.fill(0, segment.length).set(segment);
    const mean = (): number => this.#simd.functions.total(this.#work.byteOffset, segment.length) / segment.length;
    const { level, slope } =
      this.#detrend === 'constant' ? { level: mean(), slope: 0 } : fitTrend(segment, this.#detrend);
    this.#simd.functions.detrendAndTaper(this.#frame.byteOffset, this.#taper.byteOffset, segment.length, level, slope);
    return realFft(this.#frame);
  }

  add(segment: Float64Array): this {
    this.#work.set(this.transform(segment));
    this.#simd.functions.addSquares(this.sums.byteOffset, this.#work.byteOffset, this.sums.length);
    return this;
  }
}

export function squaredTransform(segment: Float64Array, framing: Framing): Float64Array {
  return new SegmentTransform(framing).add(segment).sums.slice();
}

/** Turns squared magnitudes into power against frequency. */
export function scalePower(
  squares: Float64Array,
  { taper, nfft }: Framing,
  { fs, scaling, oneSided }: Required<Pick<FourierOptions, 'fs' | 'scaling' | 'oneSided'>>,
): { frequency: Float64Array; power: Float64Array } {
  const scale = 1 / (scaling === 'density' ? fs * dot(taper, taper) : sum(taper) ** 2);
  const [first, count] = oneSided ? [0, squares.length] : [-Math.floor(nfft / 2), nfft];
  const folds = (bin: number): number => (oneSided && bin > 0 && 2 * bin < nfft ? 2 : 1);
  return {
    frequency: tabulate(count, (index) => ((first + index) * fs) / nfft),
    power: tabulate(count, (index) => scale * folds(index) * squares[Math.abs(first + index)]),
  };
}
