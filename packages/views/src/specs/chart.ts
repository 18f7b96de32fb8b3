import type { ChartLayer, ChartPanel, ChartView } from '../figure.js';
import {
  colourOf,
  columnar,
  finite,
  hoverLayers,
  legendOf,
  type Look,
  panelTitle,
  rangeOf,
  type Spec,
  zoom,
} from './style.js';

const SMALLEST_PANEL = 300;
const LARGEST_SQUARE = 360;
const MAX_ACROSS = 2;

function marksOf({ mark }: ChartLayer, y: Spec): Spec[] {
  const line = { type: 'line', strokeWidth: 1.6, clip: true };
  const points = { mark: { type: 'circle', size: 30, opacity: 1, clip: true } };
  const span = { y: { ...y, field: 'lower' }, y2: { field: 'upper' } };
  const marks: Record<ChartLayer['mark'], Spec[]> = {
    line: [{ mark: line }],
    dashed: [{ mark: { ...line, strokeWidth: 2, strokeDash: [6, 4] } }],
    thin: [{ mark: { ...line, strokeWidth: 0.6 } }],
    path: [{ mark: { ...line, strokeWidth: 1, order: false } }],
    points: [points],
    cloud: [{ mark: { ...points.mark, size: 8, fillOpacity: 0.3 } }],
    bars: [{ mark: { type: 'rule', strokeWidth: 3, clip: true }, encoding: { y2: { datum: 0 } } }],
    band: [{ mark: { type: 'area', fillOpacity: 0.25, clip: true }, encoding: span }, { mark: line }],
    intervals: [{ mark: { type: 'rule', strokeWidth: 1.6, clip: true }, encoding: span }, points],
  };
  return marks[mark];
}

function panelSpec(
  { title, xTitle, yTitle, xLog, yLog, square, layers }: ChartPanel,
  index: number,
  room: number,
  color: Spec,
  look: Look,
): Spec {
  const width = square ? Math.min(room, LARGEST_SQUARE) : room;
  const reach = 1.05 * rangeOf(finite(...layers.flatMap(({ x, y }) => [x, y])).map(Math.abs))[1];
  const [first, last] = square ? [-reach, reach] : rangeOf(finite(...layers.map(({ x }) => x)));
  const margin = layers.some(({ mark }) => mark === 'points' || mark === 'bars' || mark === 'intervals')
    ? 0.02 * (last - first)
    : 0;
  const x = {
    field: 'x',
    type: 'quantitative',
    title: String(xTitle),
    scale: xLog
      ? { type: 'log', domain: [first / 1.2, last * 1.2], nice: false }
      : { domain: [first - margin, last + margin], nice: false },
    axis: { format: '.6~g', tickCount: Math.round(width / 70) },
  };
  const y = {
    field: 'y',
    type: 'quantitative',
    title: String(yTitle),
    scale: square ? x.scale : yLog ? { type: 'log', nice: false, padding: 8 } : { zero: false },
    axis: { format: '.6~g', tickCount: 6 },
  };
  const hover = hoverLayers(
    `hover${index}`,
    look,
    ['label', 'x', 'y'],
    [
      { field: 'label', title: 'Curve' },
      { field: 'x', type: 'quantitative', title: 'x', format: '.7~g' },
      { field: 'y', type: 'quantitative', title: 'y', format: '.5~g' },
    ],
  );
  const records = layers.map((layer, place) => ({
    ...layer,
    lower: layer.lower ?? [],
    upper: layer.upper ?? [],
    place,
  }));
  return {
    ...panelTitle(title),
    width,
    height: square ? width : Math.round(Math.min(260, Math.max(170, 0.75 * width))),
    ...columnar(records, ['x', 'y', 'lower', 'upper']),
    encoding: { x, y, color },
    layer: [
      ...layers.flatMap((layer, place) =>
        marksOf(layer, y).map((mark) => ({ transform: [{ filter: `datum.place === ${place}` }], ...mark })),
      ),
      ...hover.map((layer) => ({
        ...layer,
        params: [...(layer.params as Spec[]), zoom(`zoom${index}`, square ? ['x', 'y'] : ['x'])],
      })),
    ],
  };
}

export function chartSpec({ panels }: ChartView, look: Look): Spec {
  const across = Math.max(1, Math.min(panels.length, MAX_ACROSS, Math.floor(look.width / SMALLEST_PANEL)));
  const labels = [...new Set(panels.flatMap(({ layers }) => layers.map(({ label }) => String(label))))];
  const color = {
    field: 'label',
    type: 'nominal',
    scale: { domain: labels, range: labels.map((_, index) => colourOf(index, look)) },
    legend: labels.length > 1 ? legendOf(look, labels) : null,
  };
  return {
    columns: across,
    concat: panels.map((panel, index) => panelSpec(panel, index, Math.floor(look.width / across) - 80, color, look)),
  };
}
