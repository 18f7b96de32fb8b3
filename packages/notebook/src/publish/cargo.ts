// What travels with a page so that its cells can run.
import { readFile, realpath } from 'node:fs/promises';
import { basename, dirname, relative, sep } from 'node:path';
import { type CellCode, importedBy, readCell } from './cell-code.js';
import { type EditedCell, type Edition, withoutOptions } from './edition.js';
import { setBy } from './effects.js';
import { type Data, LARGEST_BYTES, megabytes, type PageCell } from './payload.js';
import type { Privacy } from './privacy.js';
import type { Run } from './recording.js';

export const isReadersCode = (cell: EditedCell): boolean => cell.type === 'code' && cell.input !== 'removed';

function tryReading({ type, source }: EditedCell): CellCode | undefined {
  try {
    return type === 'code' ? readCell(source) : undefined;
  } catch {
    // The cell did not run either, so it set nothing.
    return undefined;
  }
}

/** The code cells. Of a removed one there are only names, and only those that the readers' cells hold anyway. */
export function pageCells(cells: EditedCell[]): PageCell[] {
  const codes = cells.map(tryReading);
  const readers = codes.filter((code, index) => code && isReadersCode(cells[index])) as CellCode[];
  const known = new Set(readers.flatMap((code) => [...code.declared, ...code.outerUses.map(({ name }) => name)]));
  return cells.flatMap((cell, index): PageCell[] => {
    if (cell.type !== 'code') return [];
    const isSkipped = cell.tags.includes('skip-execution');
    if (isReadersCode(cell)) {
      const mayFail = cell.tags.includes('raises-exception');
      return [{ source: withoutOptions(cell.source), mayFail, isSkipped, showsOutput: cell.output !== 'removed' }];
    }
    const code = isSkipped ? undefined : codes[index];
    const sets = code
      ? [...importedBy(code), ...setBy(codes.slice(0, index + 1).filter((other) => other !== undefined))]
      : [];
    return [{ sets: sets.filter((name) => known.has(name)) }];
  });
}

/** What the readers' cells loaded, and those files of `embed` that they read or name. */
export async function pageData(
  { path, cells }: Edition,
  run: Run,
  { embed, privacy, log }: { embed: readonly string[]; privacy: Privacy; log(line: string): void },
): Promise<Data> {
  const folder = await realpath(dirname(path));
  const nameOf = (file: string): string => relative(folder, file).replaceAll(sep, '/');
  const calls = run.calls.filter(({ cell }) => isReadersCode(cells[cell]));
  const data: Data = { calls: {}, files: {} };
  for (const { key, stored, files, refusal } of calls) {
    const reasons = {
      private: `${files.map(nameOf).join(', ') || key}. To let readers run on it, add --embed.`,
      unlicensed: `the result of ${key}, which has no licence`,
      large: `the result of ${key}, which is over ${megabytes(LARGEST_BYTES)}`,
    };
    log(refusal ? `not in the page: ${reasons[refusal]}` : `in the page: the result of ${key}`);
    if (!refusal) data.calls[privacy.source(key)] = privacy.data(stored);
  }
  const code = cells.filter(isReadersCode).map(({ source }) => source);
  for (const given of embed) {
    const file = await realpath(given);
    const isUsed =
      calls.some(({ files }) => files.includes(file)) || code.some((text) => text.includes(basename(given)));
    if (!isUsed) {
      log(`not in the page: ${given}, which no published cell uses`);
      continue;
    }
    const bytes = await readFile(file);
    const isNear = !/^(\.\.\/){2}/.test(nameOf(file));
    data.files[isNear ? nameOf(file) : basename(file)] = bytes.toString('base64');
    log(`in the page: your file ${given}, whole (${megabytes(bytes.length)})`);
  }
  return data;
}
