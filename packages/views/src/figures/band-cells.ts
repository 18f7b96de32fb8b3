// The power in narrow cells of the frequency axis, which a brush adds up.
import { rowQuantiles, tabulate, transpose } from '@bochner/numerics';
import { cellPowersOf, type Posterior, type Spectrum } from '@bochner/spectral';
import type { SpectrumCurve } from '../figure.js';
import { roundStep } from '../scenes/axes.js';
import { pack } from '../values.js';

const STEPS_PER_DEVIATION = 4;

/** Round frequencies, and the two ends, to which a brushed band snaps. */
export function edgesOf(spectra: Spectrum[], cells: number): Float64Array | undefined {
  const low = Math.min(...spectra.map(({ frequency }) => frequency[0]));
  const high = Math.max(...spectra.map(({ frequency }) => frequency.at(-1)!));
  if (!(high > low) || spectra[0].scaling !== 'density') return undefined;
  const step = roundStep((high - low) / cells);
  const inner = tabulate(cells + 1, (index) => (Math.ceil(low / step) + index) * step);
  return Float64Array.of(low, ...inner.filter((edge) => edge > low + step / 10 && edge < high - step / 10), high);
}

/** The area under the curve between each two edges. */
export function areasOf({ frequency, power }: Spectrum, edges: Float64Array): Float64Array {
  const areas = new Float64Array(edges.length - 1);
  for (let i = 1, cell = 0; i < frequency.length && cell < areas.length;) {
    const [from, to] = [Math.max(frequency[i - 1], edges[cell]), Math.min(frequency[i], edges[cell + 1])];
    const share = ((from + to) / 2 - frequency[i - 1]) / (frequency[i] - frequency[i - 1]);
    if (to > from) areas[cell] += (to - from) * (power[i - 1] + share * (power[i] - power[i - 1]));
    if (frequency[i] < edges[cell + 1]) i++;
    else cell++;
  }
  return areas;
}

export function cellsOf(posterior: Posterior, edges: Float64Array, draws: number): SpectrumCurve['cells'] {
  const powers = cellPowersOf(posterior, edges, draws);
  const [median, upper] = rowQuantiles(powers, [0.5, 0.84]);
  const deviations = upper.map((value, cell) => Math.log(value / median[cell])).filter((value) => value > 0);
  const unit = Math.min(0.05, ...deviations.map((deviation) => deviation / STEPS_PER_DEVIATION));
  const spread = transpose(powers).data.map(
    (power, at) => Math.round(Math.max(-10, Math.log(power / median[at % median.length])) / unit) || 0,
  );
  return { power: pack(median), spread: pack(spread), unit };
}
