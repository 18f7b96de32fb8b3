import { type ArrayInput, is, toVector } from '@bochner/numerics';

export const isTimes = is.any<ArrayInput>('a list of times');

/** A copy of times that ascend from 0. `whyFinite`, if given, is the reason that Infinity is refused. */
export function readTimes(caller: string, input: ArrayInput, whyFinite?: string): Float64Array {
  const times = toVector(`${caller}: times`, input).slice();
  if (times.length === 0) throw new RangeError(`${caller}: times is empty.`);
  const wrong = times.findIndex((time, index) => !(time >= (times[index - 1] ?? 0)));
  if (wrong >= 0)
    throw new RangeError(`${caller}: times must ascend from 0 or later, but times[${wrong}] is ${times[wrong]}.`);
  if (whyFinite && times.includes(Infinity))
    throw new RangeError(`${caller}: times must be finite, since ${whyFinite}.`);
  return times;
}
