// What all specs share. A stored figure may come from a stranger, so outside of inline data every text passes
// through `String` and every number through `Number`, and no text becomes part of an expression.
import type { Values } from '../figure.js';

/** Part of a Vega-Lite spec, using only what versions 5 and 6 have in common. */
export type Spec = Record<string, unknown>;

/** How a figure is shown just now. */
export interface Look {
  /** The room for the whole figure, in pixels. */
  width: number;
  dark: boolean;
  /** Set for an image, which needs no marks for the pointer. */
  still?: boolean;
  /** The settings of the view's controls. */
  choices: Record<string, string>;
}

/** A setting that a widget offers. The first choice is the default. */
export interface Control {
  name: string;
  label: string;
  choices: string[];
  /** A slider in place of a menu. It starts at the last choice. */
  isSlider?: boolean;
}

export const PRINT: Look = { width: 720, dark: false, choices: {} };

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#882255', '#999933'];

export function colourOf(index: number, { dark }: Look): string {
  return dark && index === 0 ? '#6cb8f0' : COLOURS[index % COLOURS.length];
}

export function inks({ dark }: Look): { text: string; faint: string; grid: string; paper: string } {
  return dark
    ? { text: '#e6e6e6', faint: '#7d7d7d', grid: '#333333', paper: '#111111' }
    : { text: '#222222', faint: '#b0b0b0', grid: '#ebebeb', paper: '#ffffff' };
}

export function configOf(look: Look): Spec {
  const { text, faint, grid } = inks(look);
  const lettering = {
    labelColor: text,
    titleColor: text,
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: 'normal',
  };
  return {
    aria: false,
    font: 'sans-serif',
    view: { stroke: null },
    title: { color: text, subtitleColor: text, fontSize: 14, subtitleFontSize: 11, anchor: 'start' },
    axis: {
      ...lettering,
      gridColor: grid,
      domainColor: faint,
      tickColor: faint,
      labelOverlap: true,
      labelSeparation: 4,
    },
    legend: { ...lettering, labelLimit: 320 },
    text: { color: text },
  };
}

export function legendOf({ width }: Look, labels: readonly string[]): Spec {
  const widest = 40 + 6.5 * Math.max(...labels.map((label) => String(label).length));
  return {
    orient: 'top',
    title: null,
    columns: Math.max(1, Math.floor((width - 70) / widest)),
    symbolType: 'stroke',
    symbolStrokeWidth: 3,
    symbolOpacity: 1,
    symbolSize: 250,
    offset: 8,
  };
}

/** Inline data kept as columns, which is several times smaller than as records, and the transform that unpacks it. */
export function columnar(records: Record<string, unknown>[], columns: string[], ...transforms: Spec[]): Spec {
  return { data: { values: records }, transform: [{ flatten: columns }, ...transforms] };
}

export function finite(...lists: (Values | undefined)[]): number[] {
  return lists.flatMap((values) => values ?? []).filter((value): value is number => Number.isFinite(value));
}

export function rangeOf(values: number[]): [number, number] {
  return values.length === 0
    ? [0, 1]
    : [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** Scroll to zoom and drag to pan. */
export function zoom(name: string, encodings: string[]): Spec {
  return { name, select: { type: 'interval', encodings }, bind: 'scales' };
}

/** A layer that marks the point nearest to the pointer and gives its tooltip. `fields` tell points apart. */
export function hoverLayers(
  name: string,
  { still }: Look,
  fields: string[],
  tooltip: Spec[],
  transform: Spec[] = [],
): Spec[] {
  // resvg aborts the process on a translucent mark that lies outside the picture.
  if (still) return [];
  const params = [{ name, select: { type: 'point', fields, nearest: true, on: 'pointerover', clear: 'pointerout' } }];
  const opacity = { condition: { param: name, empty: false, value: 1 }, value: 0 };
  return [{ transform, params, mark: { type: 'circle', size: 60, clip: true }, encoding: { opacity, tooltip } }];
}

export function panelTitle(title: string | undefined): Spec {
  return title ? { title: { text: String(title), fontSize: 12, anchor: 'middle' } } : {};
}
