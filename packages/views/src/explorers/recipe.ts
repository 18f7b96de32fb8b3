// The fixed choices, which the computation and the copied code share.
import type { PlotOptions } from '../figures/options.js';
import type { SeriesSubject } from './explorer.js';

/** Enough for a figure, and few enough to follow a slider. */
export const DRAWS = 500;

/** The times of the flow are 10 to the power of `linspace(...TIME_POWERS)`. */
export const TIME_POWERS = [-1, 5, 61] as const;

export const PLOTS = {
  spectrum: { controls: false },
  kernel: { title: 'Kernel', controls: false, eigenvalues: false },
  posterior: { title: 'Posterior', height: 280 },
  flow: { title: 'Flow', xScale: 'log', height: 300 },
} satisfies Record<string, PlotOptions>;

/** The time of a sample, with the fewest digits that tell it from its neighbours, rounded outward from the stretch. */
export function timeOf({ options: { start, fs } }: SeriesSubject, index: number, end: 'from' | 'to'): number {
  const exact = start + index / fs;
  for (let digits = 0; digits <= 15; digits++) {
    const scale = 10 ** digits;
    const slack = 1e-7 / fs;
    const time = (end === 'from' ? Math.floor((exact + slack) * scale) : Math.ceil((exact - slack) * scale)) / scale;
    if (Math.abs(time - exact) * fs < 0.5) return time + 0;
  }
  return exact;
}
