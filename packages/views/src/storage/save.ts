import { describe } from '@bochner/numerics';
import type { Figure } from '../figure.js';
import { isFigure, plot, type Plottable } from '../plot.js';
import { toVegaLite } from '../specs/index.js';
import { toPng, toSvg } from '../output/images.js';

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

const FORMATS: Record<string, (figure: Figure) => Promise<string | Buffer>> = {
  '.png': async (figure) => (await toPng(figure)).bytes,
  '.svg': toSvg,
  '.html': toHtml,
  '.vl.json': async (figure) => JSON.stringify(toVegaLite(figure)),
};

/** Writes a figure, or the figure of a result, as `.png`, `.svg`, `.html` or `.vl.json`. The write is atomic. */
export async function save(data: Figure | Plottable, path: string): Promise<void> {
  const ending = Object.keys(FORMATS).find((known) => String(path).toLowerCase().endsWith(known));
  if (!ending)
    throw new RangeError(
      `save: the file's name must end in one of ${Object.keys(FORMATS).join(', ')}, got ${describe(path)}.`,
    );
  const contents = await FORMATS[ending](isFigure(data) ? data : plot(data));
  const { default: writeFile } = await import('write-file-atomic');
  await writeFile(path, contents).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `save: cannot write ${path}: ${cause.code === 'ENOENT' ? 'its folder does not exist.' : cause.message}`,
      { cause },
    );
  });
}
