import { describe } from '@bochner/numerics';
import type { Figure } from '../figure.js';
import { isFigure, plot, type Plottable } from '../plot.js';
import { toVegaLite } from '../specs/index.js';
import { toPng, toSvg } from '../output/images.js';
import { toCsv, toNpy } from './tables.js';
import { toStored } from './to-stored.js';

async function toHtml(figure: Figure): Promise<string> {
  const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${escaped(figure.title || 'Figure')}</title>
<style>svg { max-width: 100%; height: auto }</style>
<div role="img" aria-label="${escaped(figure.description)}">${await toSvg(figure)}</div>
`;
}

const figureOf = (data: unknown): Figure => (isFigure(data) ? data : plot(data as Plottable));

/** The first ending that fits is used. */
const FORMATS: Record<string, (data: unknown) => Promise<string | Buffer>> = {
  '.png': async (data) => (await toPng(figureOf(data))).bytes,
  '.svg': (data) => toSvg(figureOf(data)),
  '.html': (data) => toHtml(figureOf(data)),
  '.vl.json': async (data) => JSON.stringify(toVegaLite(figureOf(data))),
  '.json': async (data) => JSON.stringify(toStored(data)),
  '.csv': toCsv,
  '.npy': async (data) => toNpy(data),
};

/**
 * Writes a figure, or the figure of a result, as `.png`, `.svg`, `.html` or `.vl.json`; a whole result as `.json`, for
 * `load`; or its numbers as `.csv` or `.npy`. The write is atomic.
 */
export async function save(data: object, path: string): Promise<void> {
  const ending = Object.keys(FORMATS).find((known) => String(path).toLowerCase().endsWith(known));
  if (!ending)
    throw new RangeError(
      `save: the file's name must end in one of ${Object.keys(FORMATS).join(', ')}, got ${describe(path)}.`,
    );
  if (Object(data) !== data)
    throw new TypeError(`save: expected a figure, a result or an array, got ${describe(data)}.`);
  const contents = await FORMATS[ending](data).catch((error: Error) => {
    throw Object.assign(error, { message: `save: cannot write ${path}: ${error.message}` });
  });
  const { default: writeFile } = await import('write-file-atomic');
  await writeFile(path, contents).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `save: cannot write ${path}: ${cause.code === 'ENOENT' ? 'its folder does not exist.' : cause.message}`,
      { cause },
    );
  });
}
