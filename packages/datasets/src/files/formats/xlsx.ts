import { tableOfGrid } from '../memory-table.js';
import { LIMITS, readWhole } from '../source.js';
import type { Format, Table } from '../table.js';
import { unzip } from '../zip.js';

// Dates before 1900 cannot be stored, so a cell with only a time of day lies on this day.
const DAY_ZERO = '1899-12-30T';

function cellOf(value: unknown): unknown {
  if (!(value instanceof Date)) return value;
  // The library rounds down, which turns 01:00 into 00:59:59.999.
  const date = new Date(value.getTime() + Number(value.getUTCMilliseconds() === 999));
  return date.toISOString().startsWith(DAY_ZERO) ? date.toISOString().slice(DAY_ZERO.length, -1) : date;
}

export const xlsx: Format = {
  matches: (start, name) =>
    start.startsWith('PK\x03\x04') && (/\.xls[xm]$/.test(name) || /Content_Types|_rels\/|xl\/|docProps\//.test(start)),

  async open(source, { sheet: wanted, header }) {
    const bytes = readWhole(source);
    // The library itself has no limit, and checks no checksum.
    await unzip(bytes, LIMITS.markup);
    const { default: readWorkbook } = await import('read-excel-file/universal');
    const sheets = await readWorkbook(bytes);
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
