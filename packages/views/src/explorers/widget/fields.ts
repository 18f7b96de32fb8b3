import { element } from '../../widgets/toolbar.js';
import type { SeriesSettings } from '../explorer.js';
import type { Control, Menu, Slider } from './controls.js';

const ROW_STYLE = 'grid-template-columns: 5.2em minmax(0, 1fr) 5em; gap: 8px; align-items: center; min-height: 26px';
const ACCENT = 'var(--accent)';
const SVG = 'http://www.w3.org/2000/svg';
const STRIP_COLUMNS = 400;

export interface Field<Settings> {
  node: HTMLElement;
  show(settings: Settings): void;
}

type Choose<Settings> = (change: (settings: Settings) => Partial<Settings>) => void;

function slider<Settings>(control: Slider<Settings>, choose: Choose<Settings>): [Field<Settings>, HTMLElement] {
  const [min, max, step] = control.range.map(String);
  const node = element('input', 'width: 100%');
  Object.assign(node, { type: 'range', min, max, step });
  node.addEventListener('input', () => choose((settings) => control.change(node.valueAsNumber, settings)));
  const reading = element('span', 'font-variant-numeric: tabular-nums; white-space: nowrap');
  function show(settings: Settings): void {
    node.value = String(control.position(settings));
    reading.textContent = node.ariaValueText = control.text(settings);
  }
  return [{ node, show }, reading];
}

function menu<Settings>(control: Menu<Settings>, choose: Choose<Settings>): [Field<Settings>] {
  const node = element('select', 'min-width: 0', ...control.choices.map((choice) => new Option(choice)));
  node.addEventListener('change', () => choose((settings) => control.pick(node.value, settings)));
  return [{ node, show: (settings) => (node.value = control.text(settings)) }];
}

/** A control as a row of its name, its input and its reading. */
export function createRow<Settings>(control: Control<Settings>, choose: Choose<Settings>): Field<Settings> {
  const [input, reading = ''] = 'choices' in control ? menu(control, choose) : slider(control, choose);
  input.node.ariaLabel = control.label;
  const [name, subscript] = control.label.split('_');
  const title = element('span', '', name, subscript ? element('sub', '', subscript) : '');
  const node = Object.assign(element('label', ROW_STYLE, title, input.node, reading), { title: control.hint });
  return {
    node,
    show(settings) {
      node.style.display = control.isHidden?.(settings) ? 'none' : 'grid';
      input.show(settings);
    },
  };
}

function shape(tag: string, attributes: Record<string, string | number>, style: string): SVGElement {
  const made = document.createElementNS(SVG, tag) as SVGElement;
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.style.cssText = style;
  return made;
}

/** A path through the lowest and highest sample of each column, in a unit square. It breaks at gaps. */
function outlineOf(values: Float64Array): string {
  const columns = Math.min(STRIP_COLUMNS, values.length);
  const [lows, highs] = [Infinity, -Infinity].map((start) => new Float64Array(columns).fill(start));
  values.forEach((value, index) => {
    const column = Math.floor((index * columns) / values.length);
    if (value < lows[column]) lows[column] = value;
    if (value > highs[column]) highs[column] = value;
  });
  const [low, high] = [Math.min(...lows), Math.max(...highs)];
  const point = (column: number, value: number): string =>
    `${(column / (columns - 1 || 1)).toFixed(4)} ${((high - value) / (high - low || 1)).toFixed(3)}`;
  return Array.from(lows, (least, column) =>
    Number.isFinite(least)
      ? `${Number.isFinite(lows[column - 1]) ? 'L' : 'M'}${point(column, least)}L${point(column, highs[column])}`
      : '',
  ).join('');
}

/** The whole series above the sliders of the stretch, which is shaded. */
export function createStrip(values: Float64Array): Field<SeriesSettings> {
  const stretch = shape('rect', { height: 1 }, `fill: ${ACCENT}; opacity: 0.2`);
  const line = shape(
    'path',
    { d: outlineOf(values) },
    'fill: none; stroke: currentColor; opacity: 0.7; vector-effect: non-scaling-stroke',
  );
  // The margins are half a slider's thumb, so that the thumbs stand under the ends of the stretch.
  const picture = shape(
    'svg',
    { viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    'width: calc(100% - 16px); height: 36px; margin: 0 8px; overflow: visible',
  );
  picture.append(stretch, line);
  return {
    node: element('div', `display: grid; ${ROW_STYLE}`, element('span', '', 'Data'), picture),
    show({ first, last }) {
      stretch.setAttribute('x', String(first / (values.length - 1 || 1)));
      stretch.setAttribute('width', String((last - first) / (values.length - 1 || 1)));
    },
  };
}
