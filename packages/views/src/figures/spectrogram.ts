import { extent, quantiles } from '@bochner/numerics';
import type { Spectrogram } from '@bochner/spectral';
import { frequencyUnit, powerUnit, withUnit } from '../wording.js';
import type { GridAxis, Range } from '../figure.js';
import { powerTitle } from '../scenes/format.js';
import { pack } from '../values.js';
import type { Drawing } from './finish.js';
import { frequencyRangeOf, labelsOf, type PlotOptions } from './options.js';
import { timeTitle } from './series.js';

const MAX_CELLS = 60_000;
const MAX_ROWS = 160;

/** Gathers evenly spaced positions, some of which may be absent, into at most `most` cells. Those out of range get none. */
function cellsOf(
  title: string,
  positions: Float64Array,
  step: number,
  most: number,
  [low, high]: Range = [-Infinity, Infinity],
): { axis: GridAxis; cell: Float64Array; isReduced: boolean } {
  const [first, last] = extent(positions.filter((position) => position >= low && position <= high));
  if (first > last) throw new RangeError(`plot: the spectrogram has nothing from ${low} to ${high} along ${title}.`);
  const slots = Math.round((last - first) / step) + 1;
  const run = Math.ceil(slots / most);
  const count = Math.ceil(slots / run);
  const from = first - step / 2;
  return {
    axis: { title, count, extent: [from, from + count * run * step] },
    cell: positions.map((at) => (at < first || at > last ? NaN : Math.floor(Math.round((at - first) / step) / run))),
    isReduced: run > 1,
  };
}

export function drawSpectrograms(results: Spectrogram[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    results.map(({ name }) => name ?? 'Spectrogram'),
    options,
  );
  const inDecibels = options.yScale !== 'linear';
  const notes: string[] = [];
  const panels = results.map(({ frequency, time, step, power, units }, index) => {
    const rows = cellsOf(
      withUnit('Frequency', frequencyUnit(units.time)),
      frequency,
      frequency[1] - frequency[0],
      MAX_ROWS,
      frequencyRangeOf(options, options.yRange),
    );
    const columns = cellsOf(
      timeTitle(units.time, time[0]),
      time,
      step,
      Math.floor(MAX_CELLS / results.length / rows.axis.count),
      options.xRange,
    );
    const width = columns.axis.count;
    const highest = new Float64Array(rows.axis.count * width).fill(NaN);
    power.data.forEach((value, entry) => {
      const cell = rows.cell[Math.floor(entry / time.length)] * width + columns.cell[entry % time.length];
      if (cell >= 0 && !(highest[cell] >= value)) highest[cell] = value;
    });
    if (rows.isReduced || columns.isReduced)
      notes.push(`${titles[index]} is reduced from ${power.shape.join(' × ')}: each cell is a maximum.`);
    // A few cells near zero would take up most of the colours.
    const floor =
      quantiles(
        highest.filter((value) => value >= 0),
        [0.02],
      )[0] ||
      1e-12 * extent(highest)[1] ||
      1;
    const values = pack(inDecibels ? highest.map((value) => 10 * Math.log10(Math.max(floor, value))) : highest, 3);
    return { title: titles[index], rows: rows.axis, columns: columns.axis, values };
  });
  return {
    title: '',
    description: `Power against time and frequency: ${titles.join('; ')}.`,
    notes,
    view: {
      type: 'heatMap',
      valueTitle: powerTitle('Power', inDecibels, powerUnit(results[0].units, 'density')),
      panels,
    },
  };
}
drawSpectrograms.kinds = ['spectrogram'];
