import { type SeriesInput, toCompleteSeries } from '../series.js';

/** The samples of a feature's input: at least `least`, and none missing. */
export function samplesOf(caller: string, data: SeriesInput, least: number): Float64Array {
  const { values } = toCompleteSeries(caller, data, undefined, 'epochs() gives the stretches without gaps.');
  if (values.length < least)
    throw new RangeError(`${caller}: expected at least ${least} samples, got ${values.length}.`);
  return values;
}
