// NumPy's .npy: numbers of any width and byte order, dates, text and records, in C or Fortran order.
import { sizeOf } from '@bochner/numerics';
import { arrayFields, isNumericType, room, type Slicer, slicerOf, wholeField } from '../binary.js';
import { MILLISECONDS } from '../dates.js';
import { type Field, tableOfFields } from '../memory-table.js';
import { readWhole, requireBytes } from '../source.js';
import type { Format } from '../table.js';

const { day, hour, minute, second } = MILLISECONDS;
const TICKS: Record<string, number> = { W: 7 * day, D: day, h: hour, m: minute, s: second, ms: 1, us: 1e-3, ns: 1e-6 };
const NOT_A_TIME = -(2 ** 63);

function bytesOf(type: string): number {
  const size = parseInt(type.slice(2));
  if (type[1] === 'U') return 4 * size;
  if (isNumericType(type) || /^.([SV]\d+|M8\[([YMWDhms]|[mun]s)\])$/.test(type)) return size;
  const advice = type[1] === 'O' ? 'Python objects are never unpickled. Save' : 'Save';
  throw new Error(
    `its type '${type}' cannot be read. ${advice} real numbers or text, as with astype(float) or astype(str).`,
  );
}

/** Reads values of one type that lie `stride` bytes apart. */
function slicer(bytes: Buffer, type: string, offset: number, stride: number): Slicer {
  if (isNumericType(type)) return slicerOf(bytes, type, offset, stride);
  if (type[1] === 'M') {
    const unit = type.slice(4, -1);
    const toDate = (ticks: number): number =>
      unit in TICKS ? ticks * TICKS[unit] : Date.UTC(1970, unit === 'Y' ? 12 * ticks : ticks);
    return (...range) =>
      (slicerOf(bytes, `${type[0]}i8`, offset, stride)(...range) as Float64Array).map((ticks) =>
        ticks === NOT_A_TIME ? NaN : toDate(ticks),
      );
  }
  const size = bytesOf(type);
  const textAt = (at: number): string =>
    type[1] === 'U'
      ? Array.from(slicerOf(bytes, `${type[0]}u4`, at)(0, size / 4, 1) as Float64Array, (code) =>
          String.fromCodePoint(code),
        ).join('')
      : bytes.toString('utf8', at, at + size);
  return (first, count, step) =>
    Array.from({ length: count }, (_, index) => textAt(offset + (first + index * step) * stride).replaceAll('\0', ''));
}

/** The same values for an array that is stored with its first axis running fastest. */
function fromFortran(slice: Slicer, shape: number[]): Slicer {
  const [rows, columns] = shape;
  let stored: Float64Array | string[] | undefined;
  return (first, count, step) => {
    if (shape.length === 2 && step === columns) return slice(first * rows, count, 1);
    const all = (stored ??= slice(0, sizeOf(shape), 1));
    const values = Array.isArray(all) ? new Array<string>(count) : room(count);
    for (let index = 0; index < count; index++) {
      let [rest, place] = [first + index * step, 0];
      for (let axis = shape.length - 1; axis >= 0; rest = Math.floor(rest / shape[axis--]))
        place = place * shape[axis] + (rest % shape[axis]);
      values[index] = all[place];
    }
    return values;
  };
}

export interface NpyArray {
  shape: number[];
  isNumeric: boolean;
  /** With `whole`, a matrix is one column with a list in each row. */
  fields(name?: string, whole?: boolean): Field[];
}

export function parseNpy(bytes: Buffer): NpyArray {
  requireBytes(bytes.length, 12, 'its header');
  const start = bytes[6] === 1 ? 10 : 12;
  const offset = start + bytes.readUIntLE(8, start - 8);
  requireBytes(bytes.length, offset, 'its header');
  const header = bytes.toString(bytes[6] > 2 ? 'utf8' : 'latin1', start, offset);
  const [, plain, listed] = /'descr': *(?:'([^']+)'|\[(.*)\])/.exec(header) ?? [];
  const lengths = /'shape': *\(([\d, L]*)\)/.exec(header)?.[1];
  const parts = plain
    ? [['', plain]]
    : [...(listed ?? '').matchAll(/\('([^']*)', *'([^']+)'\)/g)].map((match) => match.slice(1));
  if (lengths === undefined || parts.length === 0)
    throw new Error(`its header, bytes ${start} to ${offset}, is damaged.`);
  if (listed && listed.split("('").length - 1 !== parts.length)
    throw new Error('its records hold arrays or other records. Save flat columns.');
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);
  const stride = parts.reduce((total, [, type]) => total + bytesOf(type), 0);
  if (sizeOf(shape) * stride === 0) throw new Error('the file holds no data.');
  requireBytes(bytes.length, offset + sizeOf(shape) * stride, `its ${shape.join(' × ')} values`);
  const isFortran = /'fortran_order': *True/.test(header) && shape.length > 1;
  return {
    shape,
    isNumeric: plain !== undefined && isNumericType(plain),
    fields(name, whole) {
      let at = offset;
      return parts.flatMap(([part, type]) => {
        const stored = slicer(bytes, type, at, stride);
        at += bytesOf(type);
        if (type[1] === 'V') return [];
        const slice = isFortran ? fromFortran(stored, shape) : stored;
        const fields = whole || part ? [wholeField(part || name, shape, slice)] : arrayFields(name, shape, slice);
        return fields.map((field) => ({ ...field, isDate: type[1] === 'M' }));
      });
    },
  };
}

export const npy: Format = {
  matches: (start) => start.startsWith('\x93NUMPY'),
  open(source, { keepsMatrix }) {
    const { shape, isNumeric, fields } = parseNpy(readWhole(source));
    return tableOfFields(fields(undefined, keepsMatrix && isNumeric && shape[0] > 1));
  },
};
