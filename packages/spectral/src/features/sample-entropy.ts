import { dot, is, mean, readOptions } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { countMatches } from './matches.js';
import { samplesOf } from './samples.js';

/** The options of `sampleEntropy`. */
export interface SampleEntropyOptions {
  /** The length m of the templates. Default 2. */
  order?: number;
  /** How far two samples may differ and still match, in standard deviations of the series. Default 0.2. */
  tolerance?: number;
}

// The work grows with the square of the length.
const MOST_SAMPLES = 5e6;

/**
 * The sample entropy of Richman and Moorman: −ln of the chance that two stretches which match for `order` samples
 * match for one more. It is 0 for a series that repeats exactly, and −ln erf(tolerance/2) for Gaussian white noise.
 */
export function sampleEntropy(data: SeriesInput, options: SampleEntropyOptions = {}): number {
  const { order, tolerance } = readOptions('sampleEntropy', options, {
    order: is.integer(1, 20).or(2),
    tolerance: is.nonNegative.or(0.2),
  });
  const values = samplesOf('sampleEntropy', data, order + 2);
  if (values.length > MOST_SAMPLES)
    throw new RangeError(
      `sampleEntropy: the limit is ${MOST_SAMPLES} samples, got ${values.length}. Cut the series into epochs.`,
    );
  const centre = mean(values);
  const centred = values.map((value) => value - centre);
  const { shorter, longer } = countMatches(values, order, tolerance * Math.sqrt(dot(centred, centred) / values.length));
  if (longer > 0) return Math.log(shorter / longer);
  throw new RangeError(
    `sampleEntropy: no two stretches of ${order + 1} samples match among these ${values.length}, so it is undefined. Use a longer series or a larger tolerance.`,
  );
}
