import { randomUUID } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { writeAtomically } from '@bochner/numerics/node';
import type { Content } from '../protocol/wire.js';

export interface Cell {
  cell_type: string;
  id?: string;
  source: string | string[];
  metadata?: { tags?: string[] } & Content;
  attachments?: Record<string, Content>;
  outputs?: Content[];
  execution_count?: unknown;
}

export interface Notebook {
  nbformat: number;
  nbformat_minor?: number;
  metadata?: { kernelspec?: { name?: string; language?: string }; language_info?: { name?: string } } & Content;
  cells: Cell[];
}

/** A notebook stores text whole or as a list of lines. */
export function textOf(lines: unknown): string {
  return [lines].flat().join('');
}

const UNREADABLE: Record<string, string> = { ENOENT: 'there is no such file.', EISDIR: 'this is a folder.' };

export async function readNotebook(path: string): Promise<Notebook> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(UNREADABLE[cause.code!] ?? cause.message, { cause });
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

/** The notebook, with the fields that its format requires and that one made by a script may lack. */
export function completed({ nbformat_minor = 4, metadata = {}, ...notebook }: Notebook): Notebook {
  const cells = notebook.cells.map((cell) => {
    const required = {
      ...(nbformat_minor >= 5 && { id: randomUUID().slice(0, 8) }),
      metadata: {},
      ...(cell.cell_type === 'code' && { outputs: [], execution_count: null }),
    };
    return { ...cell, ...Object.fromEntries(Object.entries(required).filter(([field]) => !(field in cell))) };
  });
  return { cells, metadata, nbformat: notebook.nbformat, nbformat_minor };
}

// Jupyter indents every number on a line of its own, which triples the size of a figure.
const NUMBER_LIST = /\[\n(?: +(?:-?\d[\d.e+-]*|null),?\n)+ +\]/g;

export async function writeNotebook(path: string, notebook: Notebook): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  writeAtomically(
    path,
    `${JSON.stringify(notebook, null, 1).replace(NUMBER_LIST, (list) => list.replace(/\s/g, ''))}\n`,
  );
}
