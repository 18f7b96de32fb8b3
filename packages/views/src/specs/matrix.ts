import type { MatrixAxis, MatrixView } from '../figure.js';
import { columnar, type Control, finite, type Look, panelTitle, rangeOf, type Spec, zoom } from './style.js';

const FULL_RANGE = 'full range';
const OFF_DIAGONAL = 'off-diagonal range';
const SMALLEST_PANEL = 200;
const LARGEST_PANEL = 400;

export function matrixControls({ panels }: MatrixView): Control[] {
  return [
    ...(panels.some(({ symmetric }) => symmetric)
      ? [{ name: 'range', label: 'Colour scale', choices: [FULL_RANGE, OFF_DIAGONAL] }]
      : []),
    { name: 'scheme', label: 'Colours', choices: ['viridis', 'magma', 'greys'] },
  ];
}

function position(field: string, { title, names, groups }: MatrixAxis, panel: number): Spec {
  const count = Number(names.length);
  const scale = { domain: [0, count], nice: false, reverse: field === 'row' };
  const axis = { grid: false, domain: false, title: String(title) };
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

export function matrixSpec({ panels }: MatrixView, look: Look): Spec {
  const room = look.width - 90;
  const across = Math.max(1, Math.min(panels.length, Math.floor(room / (SMALLEST_PANEL + 55))));
  const side = Math.min(LARGEST_PANEL, Math.floor(room / across) - 55);
  const scaled = panels.map(({ values, symmetric, columns }) =>
    symmetric && look.choices.range === OFF_DIAGONAL
      ? values.filter((_, index) => index % (columns.names.length + 1) !== 0)
      : values,
  );
  const color = {
    field: 'value',
    type: 'quantitative',
    scale: { scheme: look.choices.scheme ?? 'viridis', domain: rangeOf(finite(...scaled)), clamp: true, nice: false },
    legend: { title: 'Value', gradientLength: Math.round(0.8 * side), gradientThickness: 12, format: '.6~g' },
  };
  const tooltip = [
    { field: 'value', type: 'quantitative', title: 'Value', format: '.5~g' },
    { field: 'rowName', title: 'Row' },
    { field: 'columnName', title: 'Column' },
  ];
  // Panels of one size zoom together.
  const linked = new Set(panels.map(({ rows, columns }) => `${rows.names.length} ${columns.names.length}`)).size === 1;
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
      width: side,
      height: side,
      ...columnar(
        [{ value: values, rowNames: rows.names, columnNames: columns.names }],
        ['value'],
        { window: [{ op: 'row_number', as: 'cell' }] },
        { calculate: 'floor((datum.cell - 1) / length(datum.columnNames))', as: 'row' },
        { calculate: '(datum.cell - 1) % length(datum.columnNames)', as: 'column' },
        ...['row', 'column'].flatMap((field) => [
          // Cells overlap a little, or hairlines would show between them.
          { calculate: `datum.${field} + 1.05`, as: `${field}End` },
          { calculate: `datum.${field}Names[datum.${field}]`, as: `${field}Name` },
        ]),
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
