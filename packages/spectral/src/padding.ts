const SHORTEST_RUN = 50;
// A coarse or saturated sensor stands still in the middle too.
const TIMES_LONGER = 4;

/** The most equal samples in a row. */
export function longestRun(values: Float64Array): number {
  let longest = 1;
  for (let i = 1, run = 1; i < values.length; i++)
    longest = Math.max(longest, (run = values[i] === values[i - 1] ? run + 1 : 1));
  return longest;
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
  const isPadded = before + after > 0 && rest.length > SHORTEST_RUN && shortest > TIMES_LONGER * longestRun(rest);
  return isPadded ? [before, after] : [0, 0];
}
