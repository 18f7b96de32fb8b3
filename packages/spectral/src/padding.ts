const SHORTEST_RUN = 50;
// A coarse or saturated sensor stands still in the middle too.
const TIMES_LONGER = 4;

/** Whether `length` samples in a row are equal, for a length of 2 or more. Any such run holds a pair that is probed. */
export function hasRun(values: Float64Array, length: number): boolean {
  for (let probe = length - 1; probe < values.length; probe += length - 1) {
    if (values[probe] !== values[probe - 1]) continue;
    let [first, last] = [probe - 1, probe];
    while (first > 0 && values[first - 1] === values[probe]) first--;
    while (last - first < length && values[last + 1] === values[probe]) last++;
    if (last - first + 1 >= length) return true;
  }
  return false;
}

/** How many samples at each end are padding: long constant runs, unlike any between them. */
export function paddingOf(values: Float64Array): [before: number, after: number] {
  let shortest = Infinity;
  const runsFrom = (first: number, step: number): number => {
    for (let count = 0; ;) {
      const start = first + step * count;
      let run = 1;
      while (count + run < values.length && values[start + step * run] === values[start]) run++;
      if (run < SHORTEST_RUN) return count;
      shortest = Math.min(shortest, run);
      count += run;
    }
  };
  const [before, after] = [runsFrom(0, 1), runsFrom(values.length - 1, -1)];
  const rest = values.subarray(before, values.length - after);
  const isPadded =
    before + after > 0 && rest.length > SHORTEST_RUN && !hasRun(rest, Math.ceil(shortest / TIMES_LONGER));
  return isPadded ? [before, after] : [0, 0];
}
