// The bytes of CSV and .npy files, in parts, so that a file is never in memory as a whole.
import { NDArray, npyBytes, npyHeader, zeros } from '@bochner/numerics';
import { arrayOf, type Column, columnsOf, matrixColumns } from './columns.js';

// A spreadsheet runs a cell that starts with one of these.
const FORMULA = /^[=+\-@\t\r]/;
const PLAIN = /^\w([\w .-]*\w)?$/;
const [CSV_CELLS, NPY_VALUES] = [2 ** 14, 2 ** 23];

function* linesOf(columns: Column[], textOf: (cell: unknown) => string): Generator<string> {
  const [count, step] = [columns[0]?.[1].length ?? 0, Math.ceil(CSV_CELLS / columns.length)];
  for (let first = 0; first < count; first += step) {
    const rows: unknown[][] = [];
    for (let row = first; row < Math.min(count, first + step); row++)
      rows.push(columns.map((column) => column[1][row]));
    // JSON spells finite numbers the same, in a third of the time.
    const json = rows[0].every((cell) => typeof cell === 'number') ? JSON.stringify(rows) : '"';
    const isNumeric = !/[^\d.,e+[\]-]/.test(json);
    yield `${isNumeric ? json.slice(2, -2).replaceAll('],[', '\n') : rows.map((cells) => cells.map(textOf).join()).join('\n')}\n`;
  }
}

export async function toCsv(value: unknown): Promise<Iterable<string>> {
  const { default: Papa } = await import('papaparse');
  const array = arrayOf(value);
  const columns = array ? matrixColumns('', array) : columnsOf(value);
  const textOf = (cell: unknown): string => {
    // An empty line would be skipped, so a lone missing value is spelt out.
    if (cell === undefined || cell === null || Number.isNaN(cell)) return columns.length > 1 && !array ? '' : 'NaN';
    if (typeof cell === 'number' || (typeof cell === 'string' && PLAIN.test(cell))) return String(cell);
    return Papa.unparse([[cell]], { escapeFormulae: FORMULA, quotes: /^[#%]|[;|\t]/.test(String(cell)) });
  };
  // Without a byte-order mark, Excel takes UTF-8 for the local code page.
  const isForeign = (cell: unknown): boolean => typeof cell === 'string' && /\P{ASCII}/u.test(cell);
  const isMarked = columns.some(([name, cells]) => isForeign(name) || (Array.isArray(cells) && cells.some(isForeign)));
  const header = array ? '' : `${isMarked ? '\ufeff' : ''}${columns.map(([name]) => textOf(name)).join()}\n`;
  return (function* () {
    yield header;
    yield* linesOf(columns, textOf);
  })();
}

function matrixOf(value: unknown): NDArray {
  const columns = columnsOf(value);
  const matrix = zeros([columns[0]?.[1].length ?? 0, columns.length]);
  columns.forEach(([name, values], column) => {
    for (let row = 0; row < values.length; row++) {
      if (typeof values[row] === 'string' || (typeof values[row] === 'object' && values[row] !== null))
        throw new TypeError(
          `${name} holds text, and a .npy file only numbers. Save it as .csv, or save one of its arrays.`,
        );
      matrix.data[row * columns.length + column] = Number(values[row] ?? NaN);
    }
  });
  return matrix;
}

export function toNpy(value: unknown): Uint8Array[] {
  const { kind, values, times, power } = Object(value);
  const own = kind === 'spectrogram' ? power : kind === 'series' && !times ? values : value;
  const { data, shape } = arrayOf(own) ?? matrixOf(value);
  const parts = [npyHeader(shape)];
  for (let at = 0; at < data.length; at += NPY_VALUES) parts.push(npyBytes(data.subarray(at, at + NPY_VALUES)));
  return parts;
}
