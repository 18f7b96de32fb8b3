// The extension's gallery: the notebooks that ship with Bochner, a picture of each, and an index.
import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { installation } from '../installation.js';
import type { Notebook } from '../run/notebook-file.js';

const FIRST = 'tour';

function plainText(markdown: string): string {
  return markdown
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[*`]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The heading, and the sentences of the first paragraph that need no typesetting. */
function introductionOf({ cells }: Notebook): { title: string; summary: string } {
  const text = [cells.find(({ cell_type }) => cell_type === 'markdown')?.source ?? ''].flat().join('');
  const [heading, paragraph = ''] = text.split(/\n\s*\n/).map(plainText);
  const sentences = paragraph.split(/(?<=[.?]) /).filter((sentence) => !/[$@]/.test(sentence));
  return { title: heading.replace(/^#+ /, ''), summary: sentences.join(' ') };
}

function pictureOf({ cells }: Notebook): Buffer | undefined {
  const pictures = cells.flatMap(({ outputs = [] }) =>
    outputs.flatMap(({ data }) => (data as Record<string, string> | undefined)?.['image/png'] ?? []),
  );
  return pictures.length > 0 ? Buffer.from(pictures[0], 'base64') : undefined;
}

/** The gallery's files, by name. */
export async function exampleFiles(): Promise<Map<string, Buffer>> {
  const folder = join(installation.root, 'notebooks');
  const stems = (await readdir(folder))
    .filter((name) => name.endsWith('.ipynb'))
    .map((name) => basename(name, '.ipynb'));
  stems.sort((a, b) => Number(b === FIRST) - Number(a === FIRST) || a.localeCompare(b));
  const files = new Map<string, Buffer>();
  const index = [];
  for (const stem of stems) {
    const bytes = await readFile(join(folder, `${stem}.ipynb`));
    const notebook: Notebook = JSON.parse(bytes.toString());
    const picture = pictureOf(notebook);
    files.set(`${stem}.ipynb`, bytes);
    if (picture) files.set(`${stem}.png`, picture);
    index.push({ stem, ...introductionOf(notebook), hasPicture: Boolean(picture) });
  }
  return files.set('index.json', Buffer.from(JSON.stringify(index)));
}
