// Finds the layout of a text table from its first lines.
import { isWord } from '../cells.js';
import { footerOf, TAIL_ROWS } from '../footer.js';
import { layoutOf, type Row } from '../layout.js';
import { roughNumber } from '../numbers.js';
import { readBytes, type Source } from '../source.js';
import { HEAD_ROWS, headingOf, type OpenOptions, SAMPLE_ROWS, type Table } from '../table.js';
import { isComment, isIgnored, separatorOf, split } from './fields.js';
import { linesOf, MAX_LINE_BYTES, NEWLINE, readText, type TextFile } from './lines.js';
import { TextTable } from './text-table.js';

const HEAD_BYTES = 2 ** 16;
const TAIL_BYTES = 2 ** 12;
// With very long lines, a few are enough to judge by.
const [ENOUGH_BYTES, ENOUGH_LINES] = [2 ** 18, 24];
const [PROBES, PROBE_BYTES] = [8, 2 ** 12];
const RATE =
  /\b(?:fs|sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?))\b[\s:=,;"]*(\d[\d.]{0,20}(?:,\d{1,20})?)[\s,;"]*(k?)Hz/i;

/** The indices of the first lines that hold something. */
function keptOf(lines: readonly string[]): number[] {
  const kept: number[] = [];
  for (let index = 0; index < lines.length && kept.length < HEAD_ROWS; index++)
    if (!isIgnored(lines[index])) kept.push(index);
  return kept;
}

function readHead(file: TextFile): string[] {
  for (let length = HEAD_BYTES; ; length *= 4) {
    const bytes = readText(file, 0, Math.min(file.size, length));
    if (bytes.includes(0))
      throw new Error(
        'it holds zero bytes, so it is not UTF-8 text, and it is no xlsx, Parquet, .npy, .npz, WAV, EDF, IDX or CIFAR file. Save it as "CSV UTF-8".',
      );
    const lines = linesOf(bytes);
    if (length >= file.size) return lines;
    const count = keptOf(lines).length;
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

const linesIn = (cells: string[]): number =>
  cells.reduce((count, cell) => count + (cell.includes('\n') ? cell.split('\n').length - 1 : 0), 1);

/** The first lines, and the rows that they hold. */
function startOf(file: TextFile, decimal: OpenOptions['decimal']): { head: string[]; rows: Row[]; separator: string } {
  const head = readHead(file);
  const kept = keptOf(head);
  const texts = kept.map((index) => head[index]);
  const separator = separatorOf(texts, decimal);
  let next = 0;
  const rows = split(texts, separator).map((cells) => {
    const line = kept[next] + 1;
    next += linesIn(cells);
    return { line, cells };
  });
  return { head, rows, separator };
}

/** The size of the file without the totals and notes under its table, and a warning if there are any. */
function withoutFooter(file: TextFile, head: Row[], separator: string): { size: number; warnings: string[] } {
  const longest = head.slice(-3).reduce((most, { cells }) => Math.max(most, cells.join().length), 0);
  const from = Math.max(0, file.size - TAIL_BYTES - 8 * longest);
  const bytes = readText(file, from, file.size);
  const [tail, starts]: [Row[], number[]] = [[], []];
  for (let end = bytes.length, line = 0; end > 0 && tail.length < TAIL_ROWS; line--) {
    const start = bytes.lastIndexOf(NEWLINE, end - 1) + 1;
    const text = bytes.toString('utf8', start, end).trimEnd();
    // A line with an odd quote is part of a field.
    if ((start === 0 && from > 0) || text.split('"').length % 2 === 0) break;
    if (!isIgnored(text)) {
      tail.unshift({ line, cells: split([text], separator)[0] ?? [] });
      starts.unshift(from + start);
    }
    end = start - 1;
  }
  const { rows, warnings } = footerOf(tail, head);
  return { size: starts[tail.length - rows.length] ?? file.size, warnings };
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
  const hasLoneReturns = /\r[^\n]/.test(
    readBytes(source.descriptor, 0, Math.min(source.size, HEAD_BYTES)).toString('latin1'),
  );
  const whole = { descriptor: source.descriptor, size: source.size, hasLoneReturns };
  const first = startOf(whole, decimal);
  const { size, warnings } = withoutFooter(whole, first.rows, first.separator);
  const file = { ...whole, size };
  const { head, rows, separator } = size < whole.size ? startOf(file, decimal) : first;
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
    hasNames && columns[0].kind === 'text' ? rows[start - 1].line + linesIn(rows[start - 1].cells) : rows[start].line;
  return Object.assign(new TextTable(file, separator, layout, firstLine), {
    hasDoubtfulNames: Boolean(commented),
    warnings,
  });
}
