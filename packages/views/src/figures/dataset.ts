import {
  block,
  blockOf,
  columnOf,
  type Examples,
  type Label,
  mean,
  multiplyByTranspose,
  multiply,
  type NDArray,
  type Result,
  pickRows,
  rowOf,
  spreadOver,
  sum,
  symmetricEigen,
  transpose,
} from '@bochner/numerics';
import { labelOrder } from '../scenes/ordering.js';
import { chartOf, type DraftLayer, layer } from './chart.js';
import { type ImageShape, imageShapeOf, storeExamples } from './examples.js';
import { type Drawing, figureOf } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';
import { pick } from './reduce.js';

/** What a figure needs of a data set. */
export interface Drawable extends Result<'dataset'> {
  x: Examples;
  y: NDArray;
  labels?: readonly Label[];
  features?: readonly string[];
}

const MAX_ROWS = 12;
const MAX_PICTURES_ACROSS = 12;
const UNLABELLED_ROWS = 5;
const MAX_COLOURS = 10;
const MAX_POINTS = 1000;
// The components come from a matrix of this size at most.
const MAX_EIGENPROBLEM = 300;

/** The examples of each label, in the labels' order. Nothing if there are too many labels to be classes. */
function classesOf({ labels }: Drawable, most: number): Map<Label, number[]> | undefined {
  if (!labels || new Set(labels).size > most) return undefined;
  const classes = new Map<Label, number[]>();
  for (const index of labelOrder(labels.length, labels)) {
    if (!classes.has(labels[index])) classes.set(labels[index], []);
    classes.get(labels[index])!.push(index);
  }
  return classes;
}

function summaryOf(data: Drawable): string {
  const [count, ...shape] = data.x.shape;
  const classes = classesOf(data, MAX_ROWS);
  const counts = classes && Array.from(classes, ([label, own]) => `${label} (${own.length})`).join(', ');
  return `${count.toLocaleString('en')} examples of ${shape.join(' × ')} values${counts ? `, labelled ${counts}` : ''}.`;
}

function sheetOf(data: Drawable, image: ImageShape, share: number): Drawing {
  const count = data.x.shape[0];
  const classes = classesOf(data, MAX_ROWS);
  const firstOf = (row: number): number[] =>
    Array.from({ length: MAX_PICTURES_ACROSS }, (_, at) => row * MAX_PICTURES_ACROSS + at).filter((at) => at < count);
  const groups = classes
    ? Array.from(classes, ([label, own]) => ({ name: String(label), own: own.slice(0, MAX_PICTURES_ACROSS) }))
    : Array.from({ length: UNLABELLED_ROWS }, (_, row) => ({ name: '', own: firstOf(row) })).filter(
        ({ own }) => own.length,
      );
  const indices = groups.flatMap(({ own }) => own);
  return {
    title: '',
    description: `Pictures of ${summaryOf(data)}`,
    notes:
      indices.length < count
        ? [`The first ${classes ? 'of each label' : indices.length}, out of ${count.toLocaleString('en')} examples.`]
        : [],
    view: {
      type: 'sheet',
      examples: storeExamples(data.x, indices, { labels: data.labels, image, share }),
      rows: groups.map(({ name, own }) => ({ name, places: own.map((index) => indices.indexOf(index)) })),
    },
  };
}

interface Coordinate {
  title: string;
  values: Float64Array;
}

/** The features themselves if there are two at most, and else the first principal components of the standardised ones. */
function coordinatesOf(x: NDArray, features?: readonly string[]): Coordinate[] {
  const byFeature = transpose(block(x.shape[0], x.data.length / x.shape[0], x.data));
  if (byFeature.rows <= 2)
    return Array.from({ length: byFeature.rows }, (_, row) => ({
      title: features?.[row] ?? `Feature ${row + 1}`,
      values: rowOf(byFeature, row),
    }));
  for (let row = 0; row < byFeature.rows; row++) {
    const values = rowOf(byFeature, row);
    const centre = mean(values);
    const deviation = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
    values.set(values.map((value) => (deviation > 1e-12 * Math.abs(centre) ? (value - centre) / deviation : 0) || 0));
  }
  const isTall = byFeature.rows <= byFeature.columns;
  const { values, vectors } = symmetricEigen(multiplyByTranspose(isTall ? byFeature : transpose(byFeature)));
  return [1, 2].map((rank) => {
    const place = Math.max(0, values.length - rank);
    const vector = rowOf(vectors, place);
    return {
      title: `Component ${rank} (${Math.round((100 * values[place]) / sum(values)) || 0}% of variance)`,
      values: isTall
        ? multiply(block(1, vector.length, vector), byFeature).data
        : vector.map((value) => value * Math.sqrt(Math.max(0, values[place]))),
    };
  });
}

function scatterOf(data: Drawable): Drawing {
  const count = data.x.shape[0];
  const shown = spreadOver(count, data.x.data.length / count > MAX_EIGENPROBLEM ? MAX_EIGENPROBLEM : MAX_POINTS);
  const [across, second] = coordinatesOf(pickRows(data.x, shown), data.features);
  const labels = data.labels && Array.from(shown, (index) => data.labels![index]);
  const classes = classesOf({ ...data, labels }, Math.min(MAX_COLOURS, Math.max(2, count / 2)));
  const target = data.y.data.length > 0 && { title: 'Target', values: columnOf(blockOf(pickRows(data.y, shown)), 0) };
  const up = (!classes && target) || (second ?? { title: 'Example', values: shown });
  const points = (label: Label, own: number[]): DraftLayer =>
    layer('points', String(label), { x: pick(across.values, own), y: pick(up.values, own) });
  const layers = classes
    ? Array.from(classes, ([label, own]) => points(label, own))
    : [points('Examples', Array.from(shown.keys()))];
  return chartOf(
    `A scatter plot of ${summaryOf(data)}`,
    [{ xTitle: across.title, yTitle: up.title, layers }],
    shown.length < count
      ? [`${shown.length.toLocaleString('en')} of the ${count.toLocaleString('en')} examples are drawn.`]
      : [],
  );
}

/** Pictures in a row for each label. Other examples as points, coloured by label or against their target. */
export function drawDatasets(sets: Drawable[], options: PlotOptions): Drawing {
  const drawings = sets.map((data) => {
    if (data.x.data.length === 0)
      return chartOf('A data set with no examples.', [{ xTitle: '', yTitle: '', layers: [] }], ['It has no examples.']);
    const image = imageShapeOf(data.x, options.imageShape);
    return image ? sheetOf(data, image, 1 / sets.length) : scatterOf(data);
  });
  if (drawings.length === 1) return drawings[0];
  const titles = labelsOf(
    sets.map(() => 'Set'),
    options,
  );
  const figures = drawings.map((drawing, index) => figureOf(drawing, { ...options, title: titles[index] }));
  return {
    title: '',
    description: drawings.map(({ description }, index) => `${titles[index]}: ${description}`).join(' '),
    notes: figures.flatMap(({ title, warnings }) => warnings.map((warning) => `${title}: ${warning}`)),
    view: { type: 'group', figures },
  };
}
drawDatasets.kinds = ['dataset'];

export function drawSplits(splits: { train: Drawable; test: Drawable }[], options: PlotOptions): Drawing {
  if (splits.length > 1) throw new RangeError('plot: splits are drawn one at a time.');
  return drawDatasets([splits[0].train, splits[0].test], { ...options, labels: ['Training set', 'Test set'] });
}
drawSplits.kinds = ['split'];
