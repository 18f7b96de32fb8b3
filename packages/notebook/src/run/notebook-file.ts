import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFile from 'write-file-atomic';
import type { Content } from '../protocol/wire.js';

export interface Cell {
  cell_type: string;
  source: string | string[];
  metadata?: { tags?: string[] } & Content;
  attachments?: Record<string, Content>;
  outputs?: Content[];
  execution_count?: unknown;
}

export interface Notebook {
  nbformat: number;
  metadata?: { kernelspec?: { name?: string; language?: string } } & Content;
  cells: Cell[];
}

/** A notebook stores text whole or as a list of lines. */
export function textOf(lines: unknown): string {
  return [lines].flat().join('');
}

export async function readNotebook(path: string): Promise<Notebook> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(cause.code === 'ENOENT' ? 'there is no such file.' : cause.message, { cause });
  });
  let notebook: Notebook;
  try {
    notebook = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Error(`this is not a notebook: ${(cause as Error).message}`, { cause });
  }
  if (
    notebook?.nbformat !== 4 ||
    !Array.isArray(notebook.cells) ||
    !notebook.cells.every((cell) => cell?.cell_type && cell.source !== undefined)
  ) {
    throw new Error('this is not a notebook of format 4.');
  }
  return notebook;
}

// Jupyter indents every number on a line of its own, which triples the size of a figure.
const NUMBER_LIST = /\[\n(?: +(?:-?\d[\d.e+-]*|null),?\n)+ +\]/g;

export async function writeNotebook(path: string, notebook: Notebook): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(
    path,
    `${JSON.stringify(notebook, null, 1).replace(NUMBER_LIST, (list) => list.replace(/\s/g, ''))}\n`,
  );
}
