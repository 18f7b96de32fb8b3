import { checkpoint, is, mean, quantiles, readOptions, requireMemory } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

/** The options of `lempelZiv`. */
export interface LempelZivOptions {
  /** A sample above it counts as 1, and any other as 0. Default 'median'. */
  threshold?: 'median' | 'mean' | number;
  /** Divides the count by n/log₂ n, which it nears for coin flips. Default true. */
  normalize?: boolean;
}

// A state of the automaton is four integers: where a 0 and a 1 lead, its suffix link, and its longest word's length.
const LINK = 2;
const LENGTH = 3;
const STATE = 4;
const NONE = 0;
const ROOT = STATE;

/**
 * The number of phrases, each the shortest that cannot be copied from an earlier start. A suffix automaton of the
 * bits so far answers that in constant time, where the usual search takes time in proportion to their number.
 */
function countPhrases(values: Float64Array, threshold: number): number {
  const states = new Int32Array(2 * STATE * (values.length + 1));
  let [size, last, phrases] = [ROOT + STATE, ROOT, 0];
  // The state of the unfinished phrase, and its length.
  let [phrase, matched] = [ROOT, 0];
  for (let t = 0; t < values.length; t++) {
    if ((t & 0xffff) === 0) checkpoint();
    const bit = +(values[t] > threshold);
    phrase = states[phrase + bit];
    matched++;
    if (phrase === NONE) {
      phrases++;
      phrase = ROOT;
      matched = 0;
    }

    let suffix = last;
    last = size;
    size += STATE;
    states[last + LENGTH] = t + 1;
    for (; suffix !== NONE && states[suffix + bit] === NONE; suffix = states[suffix + LINK])
      states[suffix + bit] = last;
    const known = suffix === NONE ? ROOT : states[suffix + bit];
    const length = states[suffix + LENGTH] + 1;
    if (suffix === NONE || states[known + LENGTH] === length) {
      states[last + LINK] = known;
      continue;
    }
    // The shorter words of `known` now end in one more place, and get a state of their own.
    const clone = size;
    size += STATE;
    for (let field = 0; field < LENGTH; field++) states[clone + field] = states[known + field];
    states[clone + LENGTH] = length;
    for (; suffix !== NONE && states[suffix + bit] === known; suffix = states[suffix + LINK])
      states[suffix + bit] = clone;
    states[known + LINK] = states[last + LINK] = clone;
    if (phrase === known && matched <= length) phrase = clone;
  }
  return phrases + +(matched > 0);
}

/** The complexity of Lempel and Ziv (1976) of the series made binary. Normalised, it is near 0 for a rhythm and near 1 for noise. */
export function lempelZiv(data: SeriesInput, options: LempelZivOptions = {}): number {
  const { threshold, normalize } = readOptions('lempelZiv', options, {
    threshold: is.either(is.oneOf(['median', 'mean'] as const), is.number).or('median'),
    normalize: is.boolean.or(true),
  });
  const values = samplesOf('lempelZiv', data, 2);
  const { length } = values;
  requireMemory(`lempelZiv: a series of ${length} samples`, STATE * length, 'Cut it into epochs.');
  const level = threshold === 'median' ? quantiles(values, [0.5])[0] : threshold === 'mean' ? mean(values) : threshold;
  const phrases = countPhrases(values, level);
  return normalize ? (phrases * Math.log2(length)) / length : phrases;
}
