// Each case has a small, a usual and a large size, and gives the work to time at one. This file also runs in a browser.
import dynamics from './areas/dynamics.js';
import kernels from './areas/kernels.js';
import spectral from './areas/spectral.js';
import { makersOn } from './work.js';

const AREAS = { spectral, kernels, dynamics };
const [LEAST_CALLS, BUDGET_MS] = [2, 250];

/** For each case, the seconds of a call at each of its first `count` sizes: the median of those after the first. */
export function timeCases(inputs, names, count = 3) {
  const cases = Object.entries(AREAS).flatMap(([area, casesOn]) =>
    Object.entries(casesOn(makersOn(inputs))).filter(
      ([name]) => names.length === 0 || names.some((part) => part === area || name.includes(part)),
    ),
  );
  const time = (work) => {
    const times = [];
    for (const end = performance.now() + BUDGET_MS; times.length < LEAST_CALLS || performance.now() < end;) {
      const start = performance.now();
      work();
      times.push(performance.now() - start);
    }
    return times.slice(1).sort((a, b) => a - b)[(times.length - 2) >> 1] / 1000;
  };
  return cases.map(([name, { sizes, prepare }]) => ({
    name,
    sizes,
    seconds: sizes.slice(0, count).map((n) => time(prepare(n))),
  }));
}
