// Each case has a small, a usual and a large size, and gives the work to time at one. This file also runs in a browser.
import data from './areas/data.js';
import dynamics from './areas/dynamics.js';
import kernels from './areas/kernels.js';
import spectral from './areas/spectral.js';
import { makersOn } from './work.js';

const PORTABLE_AREAS = { spectral, kernels, dynamics, data };
const [TURNS, TURN_SECONDS, LONG_CALL_SECONDS] = [3, 0.08, 0.5];

/** The cases whose area is among `names`, or whose name holds one of them. No names choose all. */
export function chooseCases(inputs, names, furtherAreas = {}) {
  return Object.entries({ ...PORTABLE_AREAS, ...furtherAreas }).flatMap(([area, casesOn]) =>
    Object.entries(casesOn({ ...inputs, ...makersOn(inputs) }))
      .filter(([name]) => names.length === 0 || names.some((part) => part === area || name.includes(part)))
      .map(([name, parts]) => ({ area, name, ...parts })),
  );
}

/** Lets go of a result at once, as the peers do. Gives a promise of nothing if it has yet to come. */
const dropping = (result) => (typeof result?.then === 'function' ? result.then(() => {}) : undefined);

/** Gives the times of the calls of `work` that fill a turn. It may be asynchronous. */
export const turnsOf = (work) => async (seconds) => {
  const times = [];
  for (const end = performance.now() + 1000 * seconds; times.length === 0 || performance.now() < end;) {
    const start = performance.now();
    const pending = dropping(work());
    if (pending) await pending;
    times.push((performance.now() - start) / 1000);
  }
  return times;
};

/** For each side, the median seconds of its calls after the first. They take turns, since a shared machine's speed drifts. */
export async function secondsOfEach(sides) {
  const times = sides.map(() => []);
  for (const turn of sides) await turn(0);
  for (let round = 0; round < TURNS; round++)
    for (const [side, turn] of sides.entries())
      if (!(times[side][0] > LONG_CALL_SECONDS)) times[side] = times[side].concat(await turn(TURN_SECONDS));
  return times.map((own) => own.sort((a, b) => a - b)[(own.length - 1) >> 1]);
}

/** By name, the seconds of a call at each case's usual size, once it has run at its small one. */
export async function timeCases(cases) {
  const seconds = {};
  for (const { name, sizes, prepare } of cases)
    for (const size of sizes.slice(0, 2)) [seconds[name]] = await secondsOfEach([turnsOf(await prepare(size))]);
  return seconds;
}
