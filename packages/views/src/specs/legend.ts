import type { Layer, Scene } from '../scenes/scene.js';
import { PIXELS_PER_LETTER, type Spec } from './style.js';

// All symbols are drawn with one pen, since Vega cannot lay out a legend whose entries differ in more than shape.
const DOT = 'M-.2,0a.2,.2 0 1,0 .4,0a.2,.2 0 1,0 -.4,0M-.1,0H.1';
const SYMBOLS = new Map<Layer['mark'], string>([
  ['points', DOT],
  ['cloud', DOT],
  ['intervals', DOT],
  ['dashed', 'M-1,0H-.2M.2,0H1'],
  ['columns', 'M-.4,-.4H.4V.4H-.4ZM-.4,-.14H.4M-.4,.14H.4'],
]);
const UNLISTED: Layer['mark'][] = ['draws', 'peaks', 'numbers'];

/** A layer with no marks, which is there for the legend of all panels. None if the titles already say it all. */
export function legendSpecs({ panels }: Scene, colourOf: (layer: Layer) => string, width: number): Spec[] {
  const entries = new Map<string, Layer>();
  const listed = panels.map(({ layers }) => layers.filter(({ mark }) => !UNLISTED.includes(mark)));
  for (const [index, { title }] of panels.entries())
    for (const layer of listed[index]) {
      const isTitled = layer.label === title && listed[index].every(({ label, tone }) => tone || label === title);
      if (!isTitled && !entries.has(layer.label)) entries.set(layer.label, layer);
    }
  const layers = [...entries.values()];
  const hasBand = layers.some(({ mark, label }) => mark === 'band' && label.includes('%'));
  if (layers.length === 0 || (layers.length === 1 && !layers[0].tone && !hasBand && !/[=%]/.test(layers[0].label)))
    return [];
  const lengths = layers.map(({ label }) => 36 + PIXELS_PER_LETTER * label.length);
  const room = width - 70;
  const fitsOneRow = lengths.reduce((a, b) => a + b) <= room;
  const shapes = layers.map(({ mark }) => SYMBOLS.get(mark) ?? 'stroke');
  const legend = {
    orient: 'top',
    title: null,
    columns: fitsOneRow ? layers.length : Math.max(1, Math.floor(room / Math.max(...lengths))),
    labelLimit: room - 30,
    symbolType: { expr: `${JSON.stringify(shapes)}[datum.index]` },
    symbolSize: 300,
    symbolStrokeWidth: 2.5,
    symbolOpacity: 1,
    rowPadding: 0,
    columnPadding: 14,
    offset: panels[0].title ? 12 : 6,
  };
  const scale = { domain: [...entries.keys()], range: layers.map(colourOf) };
  return [
    { data: { values: [] }, mark: 'point', encoding: { color: { field: 'label', type: 'nominal', scale, legend } } },
  ];
}
