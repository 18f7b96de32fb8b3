// Finds the layout of a text table from its first lines.
import { isWord } from '../cells.js';
import { layoutOf, type Row } from '../layout.js';
import { roughNumber } from '../numbers.js';
import { readBytes, type Source } from '../source.js';
import { headingOf, type OpenOptions, SAMPLE_ROWS, type Table } from '../table.js';
import { isComment, isIgnored, separatorOf, split } from './fields.js';
import { linesOf, MAX_LINE_BYTES, readText, type TextFile } from './lines.js';
import { TextTable } from './text-table.js';

const HEAD_BYTES = 2 ** 16;
// With very long lines, a few are enough to judge by.
const [ENOUGH_BYTES, ENOUGH_LINES] = [2 ** 18, 24];
const [PROBES, PROBE_BYTES] = [8, 2 ** 12];
const RATE = /\b(?:fs|sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?))\b[\s:=,;"]*(\d[\d.]*(?:,\d+)?)[\s,;"]*(k?)Hz/i;

function readHead(file: TextFile): string[] {
  for (let length = HEAD_BYTES; ; length *= 4) {
    const bytes = readText(file, 0, Math.min(file.size, length));
    if (bytes.includes(0))
      throw new Error(
        'it holds zero bytes, so it is not UTF-8 text, and it is no xlsx, Parquet, .npy, .npz, WAV, EDF, IDX or CIFAR file. Save it as "CSV UTF-8".',
      );
    const lines = linesOf(bytes);
    if (length >= file.size) return lines;
    const count = lines.filter((line) => !isIgnored(line)).length;
    if (count > (length < ENOUGH_BYTES ? SAMPLE_ROWS : ENOUGH_LINES) || (length > MAX_LINE_BYTES && count > 1))
      return lines.slice(0, -1);
    if (length > MAX_LINE_BYTES) throw new Error(`no row ends within the limit of ${MAX_LINE_BYTES / 1e6} MB.`);
  }
}

/** A few lines from all over the file, for columns that start out empty. */
function probe(file: TextFile): string[] {
  return Array.from({ length: file.size > 4 * PROBE_BYTES ? PROBES : 0 }, (_, index) => {
    const end = Math.floor((file.size * (index + 1 + PROBES)) / (2 * PROBES));
    return linesOf(readText(file, end - PROBE_BYTES, end))
      .slice(1, -1)
      .slice(-ENOUGH_LINES);
  }).flat();
}

function rowsOf(head: string[], decimal: OpenOptions['decimal']): { rows: Row[]; separator: string } {
  const kept = head.flatMap((text, index) => (isIgnored(text) ? [] : [index])).slice(0, 2 * SAMPLE_ROWS);
  const texts = kept.map((index) => head[index]);
  const separator = separatorOf(texts, decimal);
  let next = 0;
  const rows = split(texts, separator).map((cells) => {
    const line = kept[next] + 1;
    next += cells.join('').split('\n').length;
    return { line, cells };
  });
  return { rows, separator };
}

/** The names in the last comment above the data, as NumPy writes them. */
function namesInComment(above: string[], separator: string, width: number): string[] | undefined {
  const last = above.findLast((line) => /[\p{L}\d]/u.test(line));
  if (!last || !isComment(last)) return undefined;
  const [names = []] = split([last.replace(/^\s*[#%/]+ */, '')], separator);
  return width > 1 && names.length === width && names.every((name) => !name || isWord(name)) ? names : undefined;
}

/** Values separated by commas, semicolons, tabs, bars or spaces. */
export function openText(source: Source, { header, decimal }: OpenOptions): Table {
  const hasLoneReturns = /\r[^\n]/.test(readBytes(source.descriptor, 0, HEAD_BYTES).toString('latin1'));
  const file = { descriptor: source.descriptor, size: source.size, hasLoneReturns };
  const head = readHead(file);
  const { rows, separator } = rowsOf(head, decimal);
  const later = probe(file).filter((line) => !isIgnored(line));
  const layout = layoutOf(rows, split(later, separator), header);
  const { columns, start, usualWidth } = layout;
  const hasNames = columns.some(({ named }) => named);
  const rename = (names: string[]): void =>
    columns.forEach((column, index) => Object.assign(column, headingOf(index, names[index])));
  if (separator === ' ' && columns.length > usualWidth && columns.at(-1)!.kind === 'empty') {
    // Names with spaces in them line up with their columns only if wider gaps set them apart.
    const names = head[rows[start - 1].line - 1].trim().split(/\s{2,}/);
    columns.length = usualWidth;
    rename(names.length === usualWidth ? names : []);
  }
  const title = hasNames || header === false || separator !== ',' ? undefined : rows[start - 1];
  if (title?.line === rows[start].line - 1 && title.cells.length > 1 && title.cells.every(isWord))
    throw new Error(
      `line ${title.line} names ${title.cells.length} columns, but the rows have ${usualWidth} fields. If numbers hold commas, put them in quotes. If that line is a title, set the option header to false.`,
    );
  const above = head.slice(0, rows[start].line - 1);
  const commented = hasNames || header === false ? undefined : namesInComment(above, separator, columns.length);
  if (commented) rename(commented);
  const rate = RATE.exec(above.join('\n'));
  if (rate) for (const column of columns) column.fs = roughNumber(rate[1]) * (rate[2] ? 1000 : 1) || undefined;
  // Rows that start like comments may lie between the header and the first row that does not.
  const firstLine =
    hasNames && columns[0].kind === 'text'
      ? rows[start - 1].line + rows[start - 1].cells.join('').split('\n').length
      : rows[start].line;
  return Object.assign(new TextTable(file, separator, layout, firstLine), { hasDoubtfulNames: Boolean(commented) });
}
