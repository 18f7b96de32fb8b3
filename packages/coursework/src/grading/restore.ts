// Rebuilds a submission on the students' copy, so that nothing but the text of its cells comes from the student.
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { unescape } from 'node:querystring';
import { textOf } from '@bochner/notebook';
import { type Cell, createCell, idOf, isAnswer, isReadOnly, type Notebook } from '../notebook.js';
import { isInside } from './sandbox.js';

const MAX_MEGABYTES = 100;
const MAX_CELLS = 2000;
const PICTURES = ['image/png', 'image/jpeg', 'image/gif'];
/** The start of any tag but a few without attributes. */
const TAG = /<(?!\/?(?:b|i|u|p|br|em|strong|sub|sup)\s*\/?>)(?=[a-z/!?])/gi;

export interface Restored {
  notebook: Notebook;
  /** What was wrong with the submission. */
  notes: string[];
  /** Whether it was handed in under another name. */
  isRenamed?: boolean;
}

const isText = (value: unknown): boolean => [value].flat().every((line) => typeof line === 'string');

/** The cells of a submitted file. It throws the reason if there are none to grade. */
export function readSubmission(path: string, course: string): Cell[] {
  const real = realpathSync(path);
  if (isInside(real, realpathSync(course)) && !isInside(real, realpathSync(dirname(path))))
    throw new Error('it is a link to another file of the course');
  const stats = statSync(real);
  if (!stats.isFile() || stats.size > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`it is no file of up to ${MAX_MEGABYTES} MB`);
  let cells: Cell[];
  try {
    ({ cells } = JSON.parse(new TextDecoder().decode(readFileSync(real))));
  } catch {
    throw new Error('it is not a notebook');
  }
  if (!Array.isArray(cells)) throw new Error('it is not a notebook');
  if (cells.length > MAX_CELLS) throw new Error(`it has more than ${MAX_CELLS} cells`);
  return cells.filter((cell) => isText(cell?.source));
}

/** nbgrader copies a link's target, which might be the solutions. This removes such copies, and names them. */
export function dropLinkedFiles(submitted: string, graded: string, source: string): string[] {
  return readdirSync(submitted, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink() && !entry.name.endsWith('.ipynb'))
    .map((entry) => relative(submitted, join(entry.parentPath, entry.name)))
    .filter((name) => !existsSync(join(source, name)))
    .map((name) => {
      rmSync(join(graded, name), { force: true });
      return `The file ${name} is a link, and was left out.`;
    });
}

/** The attachments that are pictures, by their names. */
function picturesOf({ attachments }: Cell): Map<string, Record<string, string>> {
  const pictures = Object.entries(attachments ?? {}).flatMap(([name, bundle]) => {
    const type = PICTURES.find((known) => isText(bundle?.[known]) && /^[\w+/=\s]+$/.test(textOf(bundle[known])));
    return type ? [[name, { [type]: textOf(bundle[type]) }] as const] : [];
  });
  return new Map(pictures);
}

/** A script in a proof would run in the marker's browser. A space after < disarms it, and changes no formula. */
function asPlainMarkdown(cell: Cell): Pick<Cell, 'source' | 'attachments'> {
  const pictures = picturesOf(cell);
  const keys = new Map<Record<string, string>, string>();
  // nbgrader cannot show a notebook that refers to an attachment which it lacks.
  const source = sourceOf(cell)
    .replace(TAG, '< ')
    .replace(/attachment:([^\s)]*)/g, (_, name: string) => {
      const picture = pictures.get(name) ?? pictures.get(unescape(name));
      if (!picture) return 'missing-picture';
      if (!keys.has(picture)) keys.set(picture, `picture-${keys.size + 1}`);
      return `attachment:${keys.get(picture)}`;
    });
  const attachments = Object.fromEntries(Array.from(keys, ([picture, key]) => [key, picture]));
  return { source, ...(keys.size > 0 && { attachments }) };
}

function sourceOf(cell: Cell): string {
  return Buffer.from(textOf(cell.source)).toString().replaceAll('\r\n', '\n');
}

function filledIn(blank: Cell, given: Cell): Cell {
  if (sourceOf(given) === sourceOf(blank)) return blank;
  return { ...blank, ...(blank.cell_type === 'code' ? { source: sourceOf(given) } : asPlainMarkdown(given)) };
}

function differenceOf(blank: Cell, given?: Cell): string[] {
  const name = `The read-only cell ${idOf(blank)}`;
  if (!given) return [`${name} was deleted, and has been put back.`];
  if (given.cell_type === blank.cell_type && sourceOf(given) === sourceOf(blank)) return [];
  // With another checksum, it may be the instructor who has changed it since.
  return given.metadata.nbgrader!.checksum === blank.metadata.nbgrader!.checksum
    ? [`${name} was changed, and has been put back.`]
    : [`${name} has been replaced by the instructor's latest version.`];
}

/** The instructor's cells come in their own order. Each cell that the student added follows the one that it followed. */
export function restore(release: Notebook, submitted: Cell[]): Restored {
  const skeleton = new Map(release.cells.filter(idOf).map((cell) => [idOf(cell), cell]));
  const untouched = new Map(release.cells.map((cell) => [`${cell.cell_type} ${sourceOf(cell)}`, cell]));
  // Of several copies of an answer, the last that was worked on counts.
  const chosen = new Map<string | undefined, Cell>();
  for (const cell of submitted) {
    const blank = skeleton.get(idOf(cell));
    if (blank && (!chosen.has(idOf(cell)) || (isAnswer(blank) && sourceOf(cell) !== sourceOf(blank))))
      chosen.set(idOf(cell), cell);
  }
  const added = new Map<string | undefined, Cell[]>([[undefined, []]]);
  let last: string | undefined;
  for (const cell of submitted) {
    if (chosen.get(idOf(cell)) === cell) added.set((last = idOf(cell)), []);
    // An idle copy of a stub would undo the answer, and one of a test is of no use.
    else if (!skeleton.has(idOf(cell)) || sourceOf(cell) !== sourceOf(skeleton.get(idOf(cell))!)) {
      const type = cell.cell_type === 'code' ? 'code' : 'markdown';
      const original = untouched.get(`${type} ${sourceOf(cell)}`);
      added.get(last)!.push(original ? { ...original, metadata: {} } : filledIn(createCell(type, ''), cell));
    }
  }

  const notes: string[] = [];
  function rebuilt(blank: Cell): Cell {
    const [id, given] = [idOf(blank), chosen.get(idOf(blank))];
    if (isAnswer(blank) && given) return filledIn(blank, given);
    if (isAnswer(blank)) {
      notes.push(`The answer cell ${id} was deleted.`);
      // A stub would undo an answer that is in another cell, and would keep a proof from being marked by hand.
      return {
        ...blank,
        source: `${blank.cell_type === 'code' ? '// ' : ''}This cell was deleted. The answer may be in another.`,
      };
    }
    if (isReadOnly(blank) && blank.cell_type === 'code') notes.push(...differenceOf(blank, given));
    return blank;
  }
  const cells = [
    ...added.get(undefined)!,
    ...[...skeleton].flatMap(([id, blank]) => [rebuilt(blank), ...(added.get(id) ?? [])]),
  ];
  return { notebook: { ...release, cells }, notes };
}

/** The notebook with the notes at its top, where the feedback shows them, and with a fresh id for each cell. */
export function withNotes({ notebook, notes }: Restored): Notebook {
  const text = ['**From the grader**', '', ...notes.map((note) => `- ${note.replace(/[<[`\n]/g, ' ')}`)].join('\n');
  const cells = [...(notes.length > 0 ? [createCell('markdown', text)] : []), ...notebook.cells];
  return { ...notebook, nbformat_minor: 5, cells: cells.map((cell, index) => ({ ...cell, id: `cell-${index + 1}` })) };
}
