// Bochner's assignments are kept as Markdown, in which each fenced block is a cell and the text between is read-only.
import { KERNEL_SPEC, LANGUAGE_INFO } from '@bochner/notebook';
import { type Cell, createCell, type Notebook } from '../notebook.js';

/** The language, then for nbgrader's cells a kind, an id and any points, as in "ts test gradient 3". */
const FENCE = /^```(ts|text)(?: (given|answer|test|proof) ([\w-]+)(?: ([\d.]+))?)?\n([^]*?)\n```$/gm;

function marked(type: 'code' | 'markdown', source: string, kind: string, id: string, points?: string): Cell {
  const solution = kind === 'answer' || kind === 'proof';
  const nbgrader = {
    grade_id: kind === 'test' || kind === 'proof' ? `${id}-${kind}` : id,
    grade: points !== undefined,
    solution,
    locked: !solution,
    task: false,
    schema_version: 3,
    ...(points && { points: Number(points) }),
  };
  return createCell(type, source, { nbgrader });
}

export function toNotebook(text: string): Notebook {
  const cells: Cell[] = [];
  let read = 0;
  function addProse(end: number): void {
    const prose = text.slice(read, end).trim();
    if (prose) cells.push(marked('markdown', prose, 'given', `text-${cells.length + 1}`));
  }
  for (const match of text.matchAll(FENCE)) {
    const [whole, language, kind, id, points, source] = match;
    const type = language === 'ts' ? 'code' : 'markdown';
    addProse(match.index);
    cells.push(kind ? marked(type, source, kind, id, points) : createCell(type, source));
    read = match.index + whole.length;
  }
  addProse(text.length);
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: KERNEL_SPEC, language_info: LANGUAGE_INFO },
    cells: cells.map((cell, index) => ({ ...cell, id: `cell-${index + 1}` })),
  };
}
