// Each case has a small, a usual and a large size, and gives the work to time at one. This file also runs in a browser.
import data from './areas/data.js';
import dynamics from './areas/dynamics.js';
import kernels from './areas/kernels.js';
import spectral from './areas/spectral.js';
import { makersOn } from './work.js';

const PORTABLE_AREAS = { spectral, kernels, dynamics, data };
const [LEAST_CALLS, BUDGET_MS] = [2, 250];

/** The cases whose area is among `names`, or whose name holds one of them. No names choose all. */
export function chooseCases(inputs, names, furtherAreas = {}) {
  return Object.entries({ ...PORTABLE_AREAS, ...furtherAreas }).flatMap(([area, casesOn]) =>
    Object.entries(casesOn({ ...inputs, ...makersOn(inputs) }))
      .filter(([name]) => names.length === 0 || names.some((part) => part === area || name.includes(part)))
      .map(([name, parts]) => ({ area, name, ...parts })),
  );
}

async function secondsOf(work) {
  const times = [];
  for (const end = performance.now() + BUDGET_MS; times.length < LEAST_CALLS || performance.now() < end;) {
    const start = performance.now();
    const result = work();
    if (typeof result?.then === 'function') await result;
    times.push(performance.now() - start);
  }
  return times.slice(1).sort((a, b) => a - b)[(times.length - 2) >> 1] / 1000;
}

/**
 * By name, the seconds of a call at each of a case's first `count` sizes: the median of those after the first. Both
 * `prepare` and the work that it gives may be asynchronous.
 */
export async function timeCases(cases, count = 3) {
  const seconds = {};
  for (const { name, sizes, prepare } of cases) {
    seconds[name] = [];
    for (const size of sizes.slice(0, count)) seconds[name].push(await secondsOf(await prepare(size)));
  }
  return seconds;
}
