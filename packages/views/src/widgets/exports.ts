import Papa from 'papaparse';
import type { Figure } from '../figure.js';
import type { Panel, Scene } from '../scenes/scene.js';
import { toVegaLite } from '../specs/index.js';
import type { Look } from '../specs/style.js';
import { renderStill, renderSvg } from '../vega-view.js';
import type { State } from './state.js';
import { createButton, element } from './toolbar.js';

const PNG_SCALE = 3;

type Row = Record<string, number | string | undefined>;

function rowsOf({ title, x, y, raster, layers }: Panel): Row[] {
  const known = (value: number | undefined, digits = 7): number | undefined =>
    Number.isFinite(value) ? Number(value!.toPrecision(digits)) : undefined;
  if (raster)
    return Array.from(raster.values, (value, at) => {
      const [row, column] = raster.place(Math.floor(at / raster.columns), at % raster.columns);
      return { panel: title, row, column, value: known(value) };
    });
  const [across, up] = x.title === y.title ? ['x', 'y'] : [x.title, y.title];
  return layers
    .filter(({ describe, mark }) => describe && mark !== 'peaks')
    .flatMap((layer) =>
      Array.from(layer.x, (value, at) => ({
        panel: title,
        curve: layer.label,
        [across]: x.ticks?.[Math.round(value)]?.label ?? known(value, 15),
        [up]: known(layer.y[at]),
        lower: known(layer.lower?.[at]),
        upper: known(layer.upper?.[at]),
      })),
    );
}

/** The numbers that are drawn, a row for each point or cell. A spreadsheet will not take its texts for formulas. */
export function toCsv({ panels }: Scene): string {
  const rows = panels.flatMap(rowsOf);
  const fields = new Set<string>();
  for (const row of rows) for (const name in row) if (row[name] !== undefined) fields.add(name);
  return Papa.unparse([[...fields], ...rows.map((row) => Array.from(fields, (name) => row[name]))], {
    escapeFormulae: true,
  });
}

async function toPng(figure: Figure, look: Look): Promise<Blob> {
  const canvas = await renderStill(figure, look, (view) => view.toCanvas(PNG_SCALE));
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob!)));
}

const FORMATS: [name: string, ending: string, write: (state: State, look: Look) => Promise<BlobPart> | BlobPart][] = [
  ['SVG', 'svg', ({ figure }, look) => renderSvg(figure, look)],
  ['PNG', 'png', ({ figure }, look) => toPng(figure, look)],
  ['CSV', 'csv', ({ scene }) => toCsv(scene)],
  ['Vega-Lite', 'vl.json', ({ figure }, look) => JSON.stringify(toVegaLite(figure, look), null, 2)],
];

/** Each saves the figure as it is set and zoomed, on white and at the width of a page. */
export function exportButtons(state: State): HTMLElement[] {
  return FORMATS.map(([name, ending, write]) => {
    async function save(): Promise<void> {
      const href = URL.createObjectURL(new Blob([await write(state, { choices: state.choices, zooms: state.zooms })]));
      const stem =
        String(state.figure.title)
          .toLowerCase()
          .match(/[\p{L}\p{N}]+/gu)
          ?.join('-')
          .slice(0, 60) ?? 'figure';
      Object.assign(element('a', ''), { href, download: `${stem}.${ending}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 10_000);
    }
    return createButton(name, () => void save(), `Save as ${name}`);
  });
}
