import { MILLISECONDS } from '../dates.js';
import { requireCells, tableOfGrid } from '../memory-table.js';
import { LIMITS, readWhole } from '../source.js';
import type { Format, Table } from '../table.js';
import { unzip } from '../zip.js';

// Dates before 1900 cannot be stored, so a cell with only a time of day lies on this day.
const DAY_ZERO = Date.UTC(1899, 11, 30);
const MAX_ROWS = 2 ** 20;
const ADDRESS = /\sr\s*=\s*["']([^\d"'<]*)([^"'<]*)([^<>]*)/g;

function cellOf(value: unknown): unknown {
  if (!(value instanceof Date)) return value;
  // The library rounds down, which turns 01:00 into 00:59:59.999.
  const date = value.getUTCMilliseconds() === 999 ? new Date(value.getTime() + 1) : value;
  return Math.floor((date.getTime() - DAY_ZERO) / MILLISECONDS.day) === 0 ? date.toISOString().slice(11, -1) : date;
}

/** The rows and columns that a sheet spans. The library fills that rectangle, however few of its cells hold anything. */
function spanOf(xml: string): [rows: number, columns: number] {
  let [rows, last] = [0, ''];
  for (const [, column, row, rest] of xml.matchAll(ADDRESS)) {
    if (column && rest.endsWith('/')) continue;
    rows = Math.max(rows, Number(row) || 0);
    if (column.length > last.length || (column.length === last.length && column > last)) last = column;
  }
  if (rows > MAX_ROWS) throw new Error(`it is damaged: a sheet has a row ${rows}.`);
  return [rows, [...last].reduce((place, letter) => 26 * place + letter.charCodeAt(0) - 64, 0)];
}

/** The workbook with its parts checked and unpacked, since the library has no limits and checks no checksum. */
async function checked(archive: Buffer): Promise<ArrayBuffer> {
  const parts = await unzip(archive, /\.(xml|rels)$/, LIMITS.markup);
  let [rows, columns] = [0, 0];
  for (const [name, bytes] of parts) {
    if (!bytes.includes('sheetData')) continue;
    const xml = bytes.toString();
    const span = spanOf(xml);
    requireCells((rows += span[0]), (columns = Math.max(columns, span[1], 1)));
    // The library would take a date that is written out, with no zone, for local time.
    if (xml.includes(' t="d"')) parts.set(name, Buffer.from(xml.replace(/(<v>\d{4}-\d\d-\d\dT[\d:.]+)</g, '$1Z<')));
  }
  const { zipSync } = await import('fflate');
  return zipSync(Object.fromEntries(parts), { level: 0 }).buffer as ArrayBuffer;
}

export const xlsx: Format = {
  matches: (start, name) =>
    start.startsWith('PK\x03\x04') && (/\.xls[xm]$/.test(name) || /Content_Types|_rels\/|xl\/|docProps\//.test(start)),

  async open(source, { sheet: wanted, header }) {
    const bytes = await checked(readWhole(source));
    const { default: readWorkbook } = await import('read-excel-file/universal');
    const all = await readWorkbook(bytes).catch((cause: Error) => {
      throw new Error(`it is damaged, or no xlsx workbook (${cause.message}).`, { cause });
    });
    // A sheet that is a chart has no data.
    const sheets = all.map(({ sheet, data = [] }) => ({ sheet, data }));
    if (sheets.length === 0) throw new Error('the file holds no data.');
    const names = (some: typeof sheets): string => some.map(({ sheet }) => `'${sheet}'`).join(', ');
    const tableOf = ({ sheet, data }: (typeof sheets)[number]): Table => {
      const table = tableOfGrid(
        data.map((cells) => cells.map(cellOf)),
        header,
      );
      return { ...table, place: (row) => `sheet '${sheet}', ${table.place(row)}` };
    };
    if (wanted !== undefined) {
      const named = sheets.find(
        ({ sheet }) => typeof wanted === 'string' && sheet.toLowerCase() === wanted.toLowerCase(),
      );
      const chosen = named ?? sheets[Number(wanted) - 1];
      if (!chosen) throw new Error(`there is no sheet '${wanted}'. The sheets are ${names(sheets)}.`);
      return tableOf(chosen);
    }
    const isValue = (cell: unknown): boolean =>
      cell !== null && (typeof cell !== 'string' || /^[-+]?[\d.,]+$/.test(cell));
    const withData = sheets.filter(({ data }) => data.filter((cells) => cells.some(isValue)).length > 1);
    const candidates = withData.length > 0 ? withData : sheets.filter(({ data }) => data.length > 1);
    if (candidates.length > 1)
      throw new Error(`several sheets hold a table: ${names(candidates)}. Choose one with the option sheet.`);
    return tableOf(candidates[0] ?? sheets[0]);
  },
};
