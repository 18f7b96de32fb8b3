// The bytes of CSV and .npy files.
import { checkpoint, NDArray, npyBytes, npyHeader, zeros } from '@bochner/numerics';
import { arrayOf, columnsOf, matrixColumns } from './columns.js';

// A spreadsheet runs a cell that starts with one of these.
const FORMULA = /^[=+\-@\t\r]/;
const CHUNK_LENGTH = 2 ** 20;

export async function toCsv(value: unknown): Promise<Buffer> {
  const { default: Papa } = await import('papaparse');
  const array = arrayOf(value);
  const columns = array ? matrixColumns('', array) : columnsOf(value);
  const quoted = new Map<unknown, string>();
  const textOf = (cell: unknown): string => {
    // An empty line would be skipped, so a lone missing value is spelt out.
    if (cell === undefined || cell === null || Number.isNaN(cell)) return columns.length > 1 && !array ? '' : 'NaN';
    if (typeof cell === 'number') return String(cell);
    if (!quoted.has(cell))
      quoted.set(cell, Papa.unparse([[cell]], { escapeFormulae: FORMULA, quotes: /^[#%]|[;|\t]/.test(String(cell)) }));
    return quoted.get(cell)!;
  };
  const chunks: Buffer[] = [];
  let text = array ? '' : `${columns.map(([name]) => textOf(name)).join()}\n`;
  for (let row = 0; row < columns[0]?.[1].length; row++) {
    for (let column = 0; column < columns.length; column++)
      text += textOf(columns[column][1][row]) + (column + 1 < columns.length ? ',' : '\n');
    if (text.length < CHUNK_LENGTH) continue;
    checkpoint();
    chunks.push(Buffer.from(text));
    text = '';
  }
  // Without a byte-order mark, Excel takes UTF-8 for the local code page.
  const mark = [...quoted.values()].some((cell) => /\P{ASCII}/u.test(cell)) ? '\ufeff' : '';
  return Buffer.concat([Buffer.from(mark), ...chunks, Buffer.from(text)]);
}

function matrixOf(value: unknown): NDArray {
  const columns = columnsOf(value);
  const matrix = zeros([columns[0]?.[1].length ?? 0, columns.length]);
  columns.forEach(([name, values], column) => {
    for (let row = 0; row < values.length; row++) {
      if (typeof values[row] === 'string')
        throw new TypeError(
          `${name} holds text, and a .npy file only numbers. Save it as .csv, or save one of its arrays.`,
        );
      matrix.data[row * columns.length + column] = Number(values[row] ?? NaN);
    }
  });
  return matrix;
}

export function toNpy(value: unknown): Buffer {
  const { kind, values, times, power } = Object(value);
  const own = kind === 'spectrogram' ? power : kind === 'series' && !times ? values : value;
  const { data, shape } = arrayOf(own) ?? matrixOf(value);
  return Buffer.concat([npyHeader(shape), npyBytes(data)]);
}
