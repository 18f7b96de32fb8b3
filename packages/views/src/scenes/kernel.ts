import { extent, tabulate } from '@bochner/numerics';
import type { ExampleSet, KernelView, Range, StoredMatrix } from '../figure.js';
import { unpack } from '../values.js';
import { domainOf, roundStep } from './axes.js';
import { chooseRank, eigenvaluePanel, truncated } from './eigenvalues.js';
import { describeExample, pictureOf } from './examples.js';
import { formatNumber } from './format.js';
import { chooseScheme } from './heat-map.js';
import { LIMITS, requireAtMost, requireCells } from './limits.js';
import { clusterOrder, labelOrder } from './ordering.js';
import type { Axis, Colours, Panel, Part, Settings } from './scene.js';

type Placed = KernelView['panels'][number];

/** The examples along one side of a matrix, in the order that they are drawn. */
interface Side {
  set: ExampleSet;
  order: number[];
  axis: Axis;
}

const MAX_GROUPS = 20;
const TICKS = 6;
const ALL_WIDTHS = 'all';
const OFF_DIAGONAL = 'off-diagonal range';
const ORDERS = { label: 'by label', cluster: 'by cluster', given: 'as given' };

const sizeOf = ({ indices }: ExampleSet): number => unpack(indices).length;

/** All the entries, row by row. */
function entriesOf({ sets }: KernelView, { values, rows, columns }: Placed): Float64Array {
  const size = sizeOf(sets[rows]);
  if (columns !== undefined) return requireCells(unpack(values), size * sizeOf(sets[columns]));
  const triangle = requireCells(unpack(values), (size * (size + 1)) / 2);
  return tabulate(size * size, (at) => {
    const row = Math.floor(at / size);
    const column = at - row * size;
    const last = Math.max(row, column);
    return triangle[(last * (last + 1)) / 2 + Math.min(row, column)];
  });
}

const clusterings = new WeakMap<ExampleSet, number[]>();

/** By the first matrix that has these examples along a side. */
function clustersOf(view: KernelView, place: number): number[] {
  const set = view.sets[place];
  if (!clusterings.has(set)) {
    const panel = view.panels.find(({ rows, columns }) => rows === place || columns === place)!;
    const entries = entriesOf(view, panel);
    const [count, length] = [sizeOf(set), entries.length / sizeOf(set)];
    const entry = (own: number, other: number): number =>
      entries[panel.rows === place ? own * length + other : other * count + own];
    clusterings.set(
      set,
      clusterOrder(Array.from({ length: count }, (_, own) => tabulate(length, (other) => entry(own, other)))),
    );
  }
  return clusterings.get(set)!;
}

function ticksOf({ labels, indices }: ExampleSet, order: number[], how: string): NonNullable<Axis['ticks']> {
  if (how === ORDERS.cluster) return [];
  const nameOf = (at: number): string =>
    labels && how === ORDERS.label ? String(labels[order[at]]) : String(unpack(indices)[order[at]]);
  const starts = [...order.keys()].filter((at) => at === 0 || nameOf(at) !== nameOf(at - 1));
  if (labels && how === ORDERS.label && starts.length <= MAX_GROUPS)
    return starts.map((start, index) => ({
      at: (start + (starts[index + 1] ?? order.length)) / 2,
      label: nameOf(start),
    }));
  const step = roundStep(Math.max(1, order.length / TICKS));
  return [...order.keys()].filter((at) => at % step === 0).map((at) => ({ at: at + 0.5, label: nameOf(at) }));
}

function sideOf(view: KernelView, place: number, how: string): Side {
  const set = view.sets[place];
  const labels = how === ORDERS.label ? set.labels : undefined;
  const order = how === ORDERS.cluster ? clustersOf(view, place) : labelOrder(sizeOf(set), labels);
  const title = labels || how === ORDERS.cluster ? `Examples ${how}` : 'Example';
  return {
    set,
    order,
    axis: { title, domain: [0, order.length], ticks: ticksOf(set, order, how), link: `examples ${place}` },
  };
}

function panelOf(title: string, entries: Float64Array, [down, across]: Side[], paint: Colours): Panel {
  const [rows, columns] = [down.order.length, across.order.length];
  const values = tabulate(
    rows * columns,
    (at) => entries[down.order[Math.floor(at / columns)] * columns + across.order[at % columns]],
  );
  return {
    title,
    x: { ...across.axis, link: `x ${across.axis.link}` },
    y: { ...down.axis, link: `y ${down.axis.link}`, reverse: true },
    aspect: Math.min(1.25, Math.max(0.5, rows / columns)),
    layers: [],
    raster: {
      rows,
      columns,
      x: across.axis.domain,
      y: down.axis.domain,
      values,
      paint,
      place: (row, column) => [
        unpack(down.set.indices)[down.order[row]],
        unpack(across.set.indices)[across.order[column]],
      ],
      describe: (row, column) => [
        [paint.title, formatNumber(values[row * columns + column], 4)],
        ['Row', describeExample(down.set, down.order[row])],
        ['Column', describeExample(across.set, across.order[column])],
      ],
      pictures: (row, column) => [
        ...pictureOf(down.set, down.order[row]),
        ...pictureOf(across.set, across.order[column]),
      ],
    },
  };
}

/** The finite networks that the two scrubbers choose, each with the name of its eigenvalues' curve. */
function chooseRuns({ runs }: KernelView, settings: Settings): [string, Placed][] {
  if (!runs) return [];
  const widths = runs.widths.map(String);
  const width = settings.choose(
    'slider',
    'width',
    'Width',
    [...widths, ALL_WIDTHS],
    runs.showsAll ? ALL_WIDTHS : widths.at(-1),
  );
  const times = runs.times.map((time) => `step ${time}`);
  const frame = times.indexOf(settings.choose('slider', 'time', 'Time', times, times.at(-1)));
  const named = (name: string, place: number): [string, Placed] => [name, { ...runs.frames[place][frame], rows: 0 }];
  return width === ALL_WIDTHS
    ? widths.map((name, place) => named(`Width ${name}`, place))
    : [named('Finite width', widths.indexOf(width))];
}

const reaches = new WeakMap<KernelView, number>();

/** One range for the differences in all frames, so that scrubbing shows them shrink: that of the middle frame. */
function commonReach(view: KernelView, frames: StoredMatrix[]): number {
  if (!reaches.has(view)) {
    const limit = unpack(view.panels[0].values);
    const largest = Float64Array.from(
      frames,
      ({ values }) => extent(unpack(values).map((value, at) => Math.abs(value - limit[at])))[1],
    );
    reaches.set(view, largest.sort()[Math.floor((largest.length - 1) / 2)]);
  }
  return reaches.get(view)!;
}

export function kernelScene(view: KernelView, settings: Settings): Part {
  for (const set of view.sets) requireAtMost('examples along a side', sizeOf(set), LIMITS.examples);
  const named = [
    ...chooseRuns(view, settings),
    ...view.panels.map((panel): [string, Placed] => [String(panel.title), panel]),
  ];
  const matrices = named.map(([, matrix]) => matrix);
  const frames = view.runs?.frames.flat() ?? [];
  const rank = chooseRank(matrices, settings);
  const orders = Object.values(ORDERS).slice(view.sets.some(({ labels }) => labels) ? 0 : 1);
  const how = settings.choose(
    'menu',
    'order',
    'Order',
    orders,
    orders.includes(ORDERS[view.order]) ? ORDERS[view.order] : ORDERS.given,
  );
  const sides = view.sets.map((_, place) => sideOf(view, place, how));
  const sidesOf = ({ rows, columns }: Placed): Side[] => [sides[rows], sides[columns ?? rows]];

  const ranges = view.panels.some(({ columns }) => columns === undefined)
    ? ['full range', OFF_DIAGONAL]
    : ['full range'];
  const skipsDiagonal = settings.choose('menu', 'range', 'Colour scale', ranges) === OFF_DIAGONAL;
  const scaled = (panel: Placed, entries: Float64Array): Float64Array => {
    const period = sizeOf(view.sets[panel.rows]) + 1;
    return skipsDiagonal && panel.columns === undefined ? entries.filter((_, at) => at % period !== 0) : entries;
  };
  const domain = domainOf(view.panels.map((panel) => scaled(panel, entriesOf(view, panel))));
  const paint: Colours = { title: 'Value', scheme: chooseScheme(settings), domain };
  const entries = matrices.map((matrix) =>
    rank ? truncated(matrix, sizeOf(view.sets[matrix.rows]), rank) : entriesOf(view, matrix),
  );
  const panels = matrices.map((matrix, index) =>
    panelOf(`${matrix.title}${rank ? `, rank ${rank}` : ''}`, entries[index], sidesOf(matrix), paint),
  );

  const [first, second] = matrices;
  const isPair = matrices.length === 2 && sidesOf(first).every((side, axis) => side === sidesOf(second)[axis]);
  if ((isPair || view.runs) && settings.isOn('difference', 'Difference', view.showsDifference) && isPair) {
    const difference = entries[0].map((value, at) => value - entries[1][at]);
    const reach = (view.runs ? commonReach(view, frames) : extent(scaled(first, difference).map(Math.abs))[1]) || 1;
    const range: Range = reach > 0 ? [-reach, reach] : [-1, 1];
    panels.push(
      panelOf('The first less the second', difference, sidesOf(first), {
        title: 'Difference',
        scheme: 'diverging',
        domain: range,
      }),
    );
  }
  const spectra = named.filter(([, { eigenvalues }]) => eigenvalues);
  if (spectra.length > 0 && settings.isOn('eigenvalues', 'Eigenvalues', view.showsEigenvalues)) {
    const isReduced = view.sets.some((set) => sizeOf(set) < set.count);
    panels.push(eigenvaluePanel(spectra, rank, { isReduced, all: [...view.panels, ...frames] }));
  }
  return {
    panels,
    palette: named.map(([name]) => name),
    captions: view.runs ? ['The colours span the range of the limit.'] : [],
  };
}
