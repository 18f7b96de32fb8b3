// The steps that every Fourier estimator shares: detrend, taper, transform and scale.
import { dot, is, realFft, reusableArray, sum, tabulate } from '@bochner/numerics';
import { type Detrend, DETRENDS, fitTrend } from '../detrend.js';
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

const padded = reusableArray();

/** The Fourier transform of one detrended and tapered segment. */
export function transformSegment(
  segment: Float64Array,
  { taper, detrend, nfft }: Framing,
  into?: Float64Array,
): Float64Array {
  const { level, slope } = fitTrend(segment, detrend);
  const frame = padded(nfft).fill(0, segment.length);
  for (let i = 0; i < segment.length; i++) frame[i] = (segment[i] - level - slope * i) * taper[i];
  return realFft(frame, into);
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
