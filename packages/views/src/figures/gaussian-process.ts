import type { FunctionDraws, GaussianProcess } from '@bochner/kernels';
import {
  argmax,
  argsort,
  block,
  blockOf,
  columnOf,
  extent,
  linspace,
  NDArray,
  normalQuantile,
  rowOf,
  tabulate,
} from '@bochner/numerics';
import { describeFit } from '../summaries/kernels.js';
import { percent } from '../wording.js';
import { chartOf, counting, type DraftLayer, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const GRID_POINTS = 300;
const MARGIN = 0.15;
const MAX_OUTPUTS = 4;
const MAX_POINTS = 1000;
const MAX_DRAWS = 20;

function column(values: Float64Array | NDArray, output: number, outputs: number): Float64Array {
  const data = values instanceof NDArray ? values.data : values;
  return columnOf(block(data.length / outputs, outputs, data), output);
}

/** Against the input, if that is one number, and else against the index of the example. */
function drawLines({ x, values }: FunctionDraws, label: string, output: number, notes: string[]): DraftLayer[] {
  const [draws, count, outputs = 1] = values.shape;
  const positions = x.data.length === count ? x.data : counting(count);
  const order = Float64Array.from(argsort(positions));
  if (draws > MAX_DRAWS) notes.push(`${MAX_DRAWS} of the ${draws} draws are shown.`);
  return Array.from({ length: Math.min(draws, MAX_DRAWS) }, (_, draw) =>
    layer('thin', label, {
      x: order.map((index) => positions[index]),
      y: order.map((index) => values.data[(draw * count + index) * outputs + output]),
    }),
  );
}

type Band = Record<'x' | 'y' | 'lower' | 'upper', Float64Array>;

/** Beyond the data, the band ends where it would flatten the rest of the figure. */
function nearData({ x, y, lower, upper }: Band, data: Pick<Band, 'x' | 'y'>): Band {
  const [left, right] = extent(data.x);
  let [first, end] = [x.findIndex((at) => at >= left), x.findLastIndex((at) => at <= right) + 1];
  if (first >= end) return { x, y, lower, upper };
  const [low, high] = extent([data.y, lower.subarray(first, end), upper.subarray(first, end)].flatMap(extent));
  const fits = (at: number): boolean => lower[at] >= 2 * low - high && upper[at] <= 2 * high - low;
  while (fits(first - 1)) first--;
  while (fits(end)) end++;
  const part = (values: Float64Array): Float64Array => values.subarray(first, end);
  return { x: part(x), y: part(y), lower: part(lower), upper: part(upper) };
}

function overInput(
  results: (GaussianProcess | FunctionDraws)[],
  labels: readonly string[],
  level: number,
  notes: string[],
): DraftPanel[] {
  const first = results.find((result) => result.kind === 'gaussianProcess')!;
  const outputs = first.y.shape[1];
  if (outputs > MAX_OUTPUTS) notes.push(`${MAX_OUTPUTS} of the ${outputs} outputs are drawn.`);
  const [low, high] = extent(first.x.data);
  const margin = MARGIN * (high - low) || 1;
  const grid = linspace(low - margin, high + margin, GRID_POINTS);
  const predictions = results.map((result) => (result.kind === 'gaussianProcess' ? result.predict(grid) : undefined));
  const z = normalQuantile((1 + level) / 2);
  return Array.from({ length: Math.min(outputs, MAX_OUTPUTS) }, (_, output) => {
    const layers = results.flatMap((result, index) => {
      if (result.kind === 'functionDraws') return drawLines(result, labels[index], output, notes);
      const [y, std] = Object.values(predictions[index]!).map((values) => column(values, output, outputs));
      const [lower, upper] = [-z, z].map((factor) => y.map((value, at) => value + factor * std[at]));
      const data = { x: first.x.data, y: column(first.y, output, outputs) };
      return [layer('band', labels[index], nearData({ x: grid, y, lower, upper }, data))];
    });
    return {
      xTitle: 'Input',
      yTitle: outputs > 1 ? `Output ${output + 1}` : 'Output',
      layers: [
        ...layers,
        layer('points', 'Data', { x: first.x.data, y: column(first.y, output, outputs), tone: 'ink' }),
      ],
    };
  });
}

/** Whether each example has one target above the rest, which are equal. */
function isOneHot({ data, shape: [, outputs] }: NDArray): boolean {
  const [low, high] = extent(data);
  const highs = data.filter((value) => value === high).length;
  return outputs > 1 && highs * outputs === data.length && data.every((value) => value === low || value === high);
}

/** Each example's score for its own class against its best for another. Above the diagonal it is classified rightly. */
function marginPanel(gp: GaussianProcess, title: string): DraftPanel {
  const { indices, mean } = gp.leaveOneOut({ examples: MAX_POINTS });
  const scoresOf = (row: number): Float64Array => rowOf(blockOf(mean as NDArray), row);
  const truths = indices.map((example) => argmax(rowOf(blockOf(gp.y), example)));
  const own = truths.map((truth, row) => scoresOf(row)[truth]);
  const best = truths.map((truth, row) => extent(scoresOf(row).with(truth, NaN))[1]);
  const points = (label: string, isRight: boolean): DraftLayer => {
    const [x, y] = [best, own].map((scores) => scores.filter((_, row) => own[row] > best[row] === isRight));
    return layer('points', label, { x, y });
  };
  const ends = Float64Array.from(extent(best));
  return {
    title: `${title}, each example left out`,
    xTitle: 'Best score of another class',
    yTitle: 'Score of its own class',
    layers: [points('Right', true), points('Wrong', false), layer('dashed', 'Tie', { x: ends, y: ends, tone: 'grey' })],
  };
}

function leftOutPanel(gp: GaussianProcess, title: string): DraftPanel {
  if (isOneHot(gp.y)) return marginPanel(gp, title);
  const outputs = gp.y.shape[1];
  const { indices, mean } = gp.leaveOneOut({ examples: Math.ceil(MAX_POINTS / outputs) });
  const targets = tabulate(indices.length * outputs, (at) => gp.y.get(indices[Math.floor(at / outputs)], at % outputs));
  const ends = Float64Array.from(extent(targets));
  return {
    title,
    xTitle: 'Target',
    yTitle: 'Prediction from the other examples',
    layers: [
      layer('points', 'Examples', { x: targets, y: column(mean, 0, 1) }),
      layer('dashed', 'Exact', { x: ends, y: ends, tone: 'grey' }),
    ],
  };
}

/** Fits with their bands and draws, for one input. For more inputs, each target against its leave-one-out prediction. */
export function drawProcesses(results: (GaussianProcess | FunctionDraws)[], options: PlotOptions): Drawing {
  const notes: string[] = [];
  const { level = 0.95 } = options;
  const fits = results.filter((result) => result.kind === 'gaussianProcess');
  const isCurve = fits.every(({ x }) => x.data.length === x.shape[0]);
  const labels = labelsOf(
    results.map((result) =>
      result.kind === 'functionDraws'
        ? result.name
        : `${result.kernel.name}${isCurve ? `, ${percent(level)} band` : ''}`,
    ),
    options,
  );
  const alone = (result: GaussianProcess | FunctionDraws, index: number): DraftPanel =>
    result.kind === 'gaussianProcess'
      ? leftOutPanel(result, labels[index])
      : {
          title: labels[index],
          xTitle: result.x.data.length === result.x.shape[0] ? 'Input' : 'Example',
          yTitle: 'Output',
          layers: drawLines(result, 'Draws', 0, notes),
        };
  return chartOf(
    results
      .map((result, index) => `${labels[index]}${result.kind === 'gaussianProcess' ? `: ${describeFit(result)}` : '.'}`)
      .join(' '),
    fits.length > 0 && isCurve ? overInput(results, labels, level, notes) : results.map(alone),
    notes,
  );
}
drawProcesses.kinds = ['gaussianProcess', 'functionDraws'];
