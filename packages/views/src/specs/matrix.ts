import type { MatrixAxis, MatrixView } from '../figure.js';
import { columnar, type Control, finite, type Look, panelTitle, rangeOf, type Spec, zoom } from './style.js';

const FULL_RANGE = 'full range';
const OFF_DIAGONAL = 'off-diagonal range';
const SMALLEST_PANEL = 200;
const LARGEST_PANEL = 400;

export function matrixControls({ panels, midpoint, history }: MatrixView): Control[] {
  if (midpoint !== undefined) return [];
  const times = history && [...Array.from(history.frames, ({ label }) => String(label)), String(history.now)];
  return [
    ...(times ? [{ name: 'time', label: 'Time', choices: times, isSlider: true }] : []),
    ...(panels.some(({ symmetric }) => symmetric)
      ? [{ name: 'range', label: 'Colour scale', choices: [FULL_RANGE, OFF_DIAGONAL] }]
      : []),
    { name: 'scheme', label: 'Colours', choices: ['viridis', 'magma', 'greys'] },
  ];
}

function position(field: string, { title, names, groups, extent }: MatrixAxis, panel: number): Spec {
  const count = Number(names.length);
  const scale = { domain: [0, count], nice: false, reverse: field === 'row' };
  const axis = { grid: false, domain: false, title: String(title) };
  if (extent)
    return {
      field,
      type: 'quantitative',
      scale: { domain: Array.from(extent, Number), nice: false, zero: false },
      axis: { ...axis, format: '.6~g', tickCount: 8 },
    };
  if (!groups) return { field, type: 'quantitative', scale, axis: { ...axis, tickMinStep: 1, format: 'd' } };
  const middles = Array.from(
    groups,
    ({ start }, index) => (Number(start) + Number(groups[index + 1]?.start ?? count)) / 2,
  );
  const labelExpr = `${field}Labels${panel}[indexof(${JSON.stringify(middles)}, datum.value)]`;
  return {
    field,
    type: 'quantitative',
    scale,
    axis: { ...axis, values: middles, ticks: false, labelPadding: 4, labelFlush: false, labelExpr },
  };
}

function cellEdges(field: string, index: string, { names, extent }: MatrixAxis): Spec[] {
  const count = Number(names.length);
  const [from, to] = Array.from(extent ?? [0, count], Number);
  const step = (to - from) / count;
  // Cells overlap a little, or hairlines would show between them.
  const overlap = (to - from) / 600;
  return [
    { calculate: `datum.${field}Names[${index}]`, as: `${field}Name` },
    { calculate: `${from} + ${step} * (${index})`, as: field },
    { calculate: `datum.${field} + ${step + overlap}`, as: `${field}End` },
  ];
}

export function matrixSpec({ panels: latest, history, valueTitle = 'Value', midpoint }: MatrixView, look: Look): Spec {
  const frame = history?.frames.find(({ label }) => label === look.choices.time);
  const panels = latest.map((panel, index) => ({ ...panel, ...frame?.panels[index] }));
  const room = look.width - 90;
  const across = Math.max(1, Math.min(panels.length, Math.floor(room / (SMALLEST_PANEL + 55))));
  const side = Math.min(LARGEST_PANEL, Math.floor(room / across) - 55);
  const isWide = panels.some(({ columns }) => columns.extent);
  const height = isWide ? Math.min(side, 280) : side;
  const scaled = panels
    .slice(history ? -1 : 0)
    .map(({ values, symmetric, columns }) =>
      symmetric && look.choices.range === OFF_DIAGONAL
        ? values.filter((_, index) => index % (columns.names.length + 1) !== 0)
        : values,
    );
  const color = {
    field: 'value',
    type: 'quantitative',
    scale: {
      ...(midpoint === undefined
        ? { scheme: look.choices.scheme ?? 'viridis' }
        : { scheme: 'redblue', reverse: true, domainMid: Number(midpoint) }),
      domain: rangeOf(finite(...scaled)),
      clamp: true,
      nice: false,
    },
    legend: {
      title: String(valueTitle),
      gradientLength: Math.round(0.8 * height),
      gradientThickness: 12,
      format: '.6~g',
    },
  };
  const tooltip = [
    { field: 'value', type: 'quantitative', title: 'Value', format: '.5~g' },
    { field: 'rowName', title: 'Row' },
    { field: 'columnName', title: 'Column' },
  ];
  // Panels of one size zoom together.
  const linked =
    new Set(
      panels.map(
        ({ rows, columns }) => `${rows.extent ?? rows.names.length} ${columns.extent ?? columns.names.length}`,
      ),
    ).size === 1;
  const own = linked ? 'shared' : 'independent';
  return {
    params: panels.flatMap(({ rows, columns }, index) =>
      Object.entries({ row: rows, column: columns }).map(([field, { groups = [] }]) => ({
        name: `${field}Labels${index}`,
        value: Array.from(groups, ({ label }) => String(label)),
      })),
    ),
    columns: across,
    resolve: { scale: { x: own, y: own } },
    concat: panels.map(({ title, rows, columns, values }, index) => ({
      ...panelTitle(title),
      width: isWide ? Math.floor(room / across) - 55 : side,
      height,
      ...columnar(
        [{ value: values, rowNames: rows.names, columnNames: columns.names }],
        ['value'],
        { window: [{ op: 'row_number', as: 'cell' }] },
        ...cellEdges('row', 'floor((datum.cell - 1) / length(datum.columnNames))', rows),
        ...cellEdges('column', '(datum.cell - 1) % length(datum.columnNames)', columns),
      ),
      params: [zoom(linked ? 'zoom' : `zoom${index}`, ['x', 'y'])],
      mark: { type: 'rect', clip: true },
      encoding: {
        x: position('column', columns, index),
        x2: { field: 'columnEnd' },
        y: position('row', rows, index),
        y2: { field: 'rowEnd' },
        color,
        tooltip,
      },
    })),
  };
}
