import { extent, quantiles } from '@bochner/numerics';
import type { Spectrogram } from '@bochner/spectral';
import type { Drawing, MatrixAxis } from '../figure.js';
import { frequencyUnit, withUnit } from '../wording.js';
import { labelsOf, type PlotOptions } from './options.js';
import { rounded } from './reduce.js';
import { timeTitle } from './series.js';

const MAX_CELLS = 25000;
const MAX_ROWS = 130;

/** Gathers evenly spaced positions, some of which may be absent, into at most `most` cells. */
function cellsOf(
  title: string,
  positions: Float64Array,
  step: number,
  most: number,
): { axis: MatrixAxis; cell: Float64Array } {
  const [first, last] = extent(positions);
  const slots = Math.round((last - first) / step) + 1;
  const run = Math.ceil(slots / most);
  const count = Math.ceil(slots / run);
  const from = first - step / 2;
  const names = Array.from({ length: count }, (_, index) =>
    String(Number((from + (index + 0.5) * run * step).toPrecision(6))),
  );
  return {
    axis: { title, names, extent: [from, from + count * run * step] },
    cell: positions.map((position) => Math.floor(Math.round((position - first) / step) / run)),
  };
}

export function drawSpectrograms(results: Spectrogram[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    results.map(({ name }) => name ?? 'Spectrogram'),
    options,
  );
  const inDecibels = options.scale !== 'linear';
  const notes: string[] = [];
  const panels = results.map(({ frequency, time, step, power, units }, index) => {
    const rows = cellsOf(
      withUnit('Frequency', frequencyUnit(units.time)),
      frequency,
      frequency[1] - frequency[0],
      MAX_ROWS,
    );
    const columns = cellsOf(
      timeTitle(units.time, time[0]),
      time,
      step,
      Math.floor(MAX_CELLS / results.length / rows.axis.names.length),
    );
    const width = columns.axis.names.length;
    const highest = new Float64Array(rows.axis.names.length * width).fill(NaN);
    power.data.forEach((value, entry) => {
      const cell = rows.cell[Math.floor(entry / time.length)] * width + columns.cell[entry % time.length];
      if (!(highest[cell] >= value)) highest[cell] = value;
    });
    if (highest.length < power.data.length)
      notes.push(`${titles[index]} is reduced from ${power.shape.join(' × ')}: each cell is a maximum.`);
    // A few cells near zero would take up most of the colours.
    const floor =
      quantiles(
        highest.filter((value) => value >= 0),
        [0.02],
      )[0] ||
      1e-12 * extent(highest)[1] ||
      1;
    const values = rounded(inDecibels ? highest.map((value) => 10 * Math.log10(Math.max(floor, value))) : highest, 4);
    return { title: titles[index], rows: rows.axis, columns: columns.axis, symmetric: false, values };
  });
  return {
    title: '',
    description: `Power against time and frequency: ${titles.join('; ')}.`,
    notes,
    view: { type: 'matrix', valueTitle: inDecibels ? 'Power (dB)' : 'Power', panels },
  };
}
