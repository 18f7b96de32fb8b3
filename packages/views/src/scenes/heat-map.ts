import { tabulate } from '@bochner/numerics';
import type { GridAxis, HeatMapPanel, HeatMapView, Range } from '../figure.js';
import { unpack } from '../values.js';
import { domainOf, namedTicks, valueAt } from './axes.js';
import { formatNumber, optional } from './format.js';
import { requireCells } from './limits.js';
import type { Axis, Colours, Layer, Panel, Part, Settings } from './scene.js';

const MOST_NUMBERED_ROWS = 12;

export function chooseScheme(settings: Settings): Colours['scheme'] {
  return settings.choose('menu', 'scheme', 'Colours', ['viridis', 'magma', 'greys']) as Colours['scheme'];
}

function axisOf({ title, count, extent, names }: GridAxis, direction: 'x' | 'y'): Axis {
  const domain: Range = extent ? [Number(extent[0]), Number(extent[1])] : [0, Number(count)];
  const axis = { title: String(title), domain, link: `${direction} ${title} ${domain}` };
  return names ? { ...axis, ticks: namedTicks(names, 0.5), reverse: direction === 'y' } : axis;
}

function numbersOf(values: Float64Array, columns: number): Layer {
  return {
    mark: 'numbers',
    label: '',
    x: tabulate(values.length, (at) => (at % columns) + 0.5),
    y: tabulate(values.length, (at) => Math.floor(at / columns) + 0.5),
    text: Array.from(values, (value) => (value ? String(value) : '')),
  };
}

function panelOf(stored: HeatMapPanel, paint: Colours, { areCounts }: HeatMapView): Panel {
  const [x, y] = [axisOf(stored.columns, 'x'), axisOf(stored.rows, 'y')];
  const [rows, columns] = [Number(stored.rows.count), Number(stored.columns.count)];
  const values = requireCells(unpack(stored.values), rows * columns);
  const nameOf = (axis: Axis, index: number, count: number): number | string =>
    axis.ticks?.[index]?.label ?? Number(valueAt(axis, (index + 0.5) / count).toPrecision(6));
  const layers: Layer[] =
    areCounts && Math.max(rows, columns) <= MOST_NUMBERED_ROWS ? [numbersOf(values, columns)] : [];
  const { line } = stored;
  if (line)
    layers.push({ mark: 'path', label: String(line.label), tone: 'grey', x: unpack(line.x), y: unpack(line.y) });
  return {
    title: optional(stored.title),
    x,
    y,
    aspect: x.ticks && rows / columns,
    layers,
    raster: {
      rows,
      columns,
      x: x.domain,
      y: y.domain,
      values,
      paint,
      place: (row, column) => [nameOf(y, row, rows), nameOf(x, column, columns)],
      describe: (row, column) => [
        [paint.title, formatNumber(values[row * columns + column], 4)],
        [y.title, String(nameOf(y, row, rows))],
        [x.title, String(nameOf(x, column, columns))],
      ],
    },
  };
}

export function heatMapScene(view: HeatMapView, settings: Settings): Part {
  const [low, high] = domainOf(view.panels.map(({ values }) => unpack(values)));
  const title = String(view.valueTitle);
  const middle = Number(view.midpoint);
  const reach = Math.max(middle - low, high - middle);
  const paint: Colours =
    view.midpoint === undefined
      ? { title, scheme: view.areCounts ? 'blues' : chooseScheme(settings), domain: [low, high] }
      : { title, scheme: 'diverging', domain: [middle - reach, middle + reach] };
  return { panels: view.panels.map((panel) => panelOf(panel, paint, view)), palette: [], captions: [] };
}
