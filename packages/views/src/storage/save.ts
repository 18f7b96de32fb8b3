import { dirname, resolve } from 'node:path';
import { checkpoint, describe, Interrupted } from '@bochner/numerics';
import { removeAbandonedWrites, writeAtomically } from '@bochner/numerics/node';
import type { Figure } from '../figure.js';
import { isFigure, plot, type Plottable } from '../plot.js';
import { toPng, toSpec, toSvg } from '../output/images.js';
import { toJson } from './json-text.js';
import { toCsv, toNpy } from './tables.js';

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

type Part = string | Uint8Array;

// Listing a folder for each file would be slow.
const tidied = new Set<string>();

/** Frees the room that killed writers took. */
function tidy(folder: string): void {
  if (tidied.has(folder)) return;
  tidied.add(folder);
  try {
    removeAbandonedWrites(folder);
  } catch {
    // One may be allowed to write there, and not to list or remove what others wrote.
  }
}

const figureOf = (data: unknown): Figure => (isFigure(data) ? data : plot(data as Plottable));

/** The first ending that fits is used. */
const FORMATS: Record<string, (data: unknown) => Promise<Part | Iterable<Part>>> = {
  '.png': async (data) => (await toPng(figureOf(data))).bytes,
  '.svg': (data) => toSvg(figureOf(data)),
  '.html': (data) => toHtml(figureOf(data)),
  '.vl.json': async (data) => JSON.stringify(await toSpec(figureOf(data))),
  '.json': async (data) => toJson(data),
  '.csv': toCsv,
  '.npy': async (data) => toNpy(data),
};

/**
 * Writes a figure, or the figure of a result, as `.png`, `.svg`, `.html` or `.vl.json`; a whole result as `.json`, for
 * `load`; or its numbers as `.csv` or `.npy`. An existing file is replaced whole or, if anything fails, not at all.
 */
export async function save(data: object, path: string): Promise<void> {
  const ending = Object.keys(FORMATS).find((known) => typeof path === 'string' && path.toLowerCase().endsWith(known));
  if (!ending)
    throw new RangeError(
      `save: the file's name must end in one of ${Object.keys(FORMATS).join(', ')}, got ${describe(path)}.`,
    );
  if (Object(data) !== data)
    throw new TypeError(`save: expected a figure, a result or an array, got ${describe(data)}.`);
  try {
    const contents = await FORMATS[ending](data);
    tidy(resolve(dirname(path)));
    writeAtomically(path, (write) => {
      for (const part of typeof contents === 'string' || contents instanceof Uint8Array ? [contents] : contents) {
        checkpoint();
        write(part);
      }
    });
  } catch (error) {
    if (error instanceof Interrupted) throw error;
    const reason = (error as Error).message.replace(`Cannot write ${path}: `, '');
    throw Object.assign(error as Error, { message: `save: cannot write ${path}: ${reason}` });
  }
}
