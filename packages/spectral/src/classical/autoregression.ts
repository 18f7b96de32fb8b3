// What the classical autoregressive estimators share.
import { is } from '@bochner/numerics';
import { isRate, requireVarying, type Series, type SeriesInput, toCompleteSeries } from '../series.js';

/** The options of `burg` and `yuleWalker`. */
export interface ArOptions {
  /** The number of lags, at most 10,000. */
  order: number;
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  /** Whether the mean is taken off first. Default true. */
  demean?: boolean;
}

/** The recursions between a model's descriptions take O(order²). */
export const MAX_LAGS = 10_000;

export const AR_RULES = { order: is.integer(1, MAX_LAGS).needed(), fs: isRate, demean: is.boolean.or(true) };

/** Views a series that varies, has no gaps and has at least `needed` samples. */
export function toArSeries(caller: string, data: SeriesInput, fs: number | undefined, needed: number): Series {
  const source = toCompleteSeries(caller, data, fs);
  if (source.values.length < needed)
    throw new RangeError(`${caller}: so many lags need at least ${needed} samples, got ${source.values.length}.`);
  requireVarying(caller, source.values);
  return source;
}

/** The usual number of lags to look at. */
export function defaultLags(length: number): number {
  return Math.floor(10 * Math.log10(length));
}
