// NumPy's .npy: numbers of any width and byte order, dates, durations, text and records, in C or Fortran order.
import { allocate, sizeOf } from '@bochner/numerics';
import { arrayFields, isNumericType, type Slicer, slicerOf, unpack, viewOf, wholeField } from '../binary.js';
import { MILLISECONDS } from '../dates.js';
import { type Field, tableOfFields } from '../memory-table.js';
import { LIMITS, readBytes, readShared, requireBytes, requireWithin } from '../source.js';
import { type Format, requireColumns } from '../table.js';
import { type NpyHeader, type NpyPart, readNpyHeader } from './npy-header.js';

const { day, hour, minute, second } = MILLISECONDS;
const TICKS: Record<string, number> = { W: 7 * day, D: day, h: hour, m: minute, s: second, ms: 1, us: 1e-3, ns: 1e-6 };
const TIME = /^.(?:M8\[(\d*)([YM])\]|[Mm]8\[(\d*)([WDhms]|[mun]s)\])$/;
const NOT_A_TIME = -(2 ** 63);
const MAX_TEXTS = 20e6;
const MAX_CODE_POINT = 0x10ffff;

/** With its byte order, which a header may leave out. */
function typeOf({ type }: NpyPart): string {
  if (typeof type !== 'string') throw new Error('its records hold other records. Save flat columns.');
  return type.replace(/^[=|]?(?=\w)/, '<');
}

function bytesOf(type: string): number {
  const size = parseInt(type.slice(2));
  if (isNumericType(type) || TIME.test(type) || /^.[SUV]\d+$/.test(type)) return type[1] === 'U' ? 4 * size : size;
  const advice = type[1] === 'O' ? 'Python objects are never unpickled. Save' : 'Save';
  throw new Error(
    `its type '${type}' cannot be read. ${advice} real numbers or text, as with astype(float) or astype(str).`,
  );
}

/** Dates become milliseconds since 1970, and durations seconds. */
function timeSlicer(bytes: Buffer, type: string, offset: number, stride: number): Slicer {
  const [, multiple, unit] = TIME.exec(type)!.filter((part) => part !== undefined);
  const isDate = type[1] === 'M';
  const length = Number(multiple || 1) * (TICKS[unit] ?? (unit === 'Y' ? 12 : 1));
  const convert = (ticks: number): number =>
    unit in TICKS ? (ticks * length) / (isDate ? 1 : second) : Date.UTC(1970, ticks * length);
  return {
    ...(isDate ? { type: 'date' } : { type: 'number', unit: 's' }),
    slice(first, count, step) {
      const values = unpack(bytes, {
        type: `${type[0]}i8`,
        offset: offset + first * stride,
        count,
        stride: step * stride,
      });
      for (let at = 0; at < count; at++) values[at] = values[at] === NOT_A_TIME ? NaN : convert(values[at]);
      return values;
    },
  };
}

function textSlicer(bytes: Buffer, type: string, offset: number, stride: number): Slicer {
  const [size, view] = [bytesOf(type), viewOf(bytes)];
  const textAt = (start: number): string => {
    if (type[1] === 'S') return bytes.toString('utf8', start, start + size).replaceAll('\0', '');
    let text = '';
    for (let at = start; at < start + size; at += 4) {
      const code = view.getUint32(at, type[0] !== '>');
      if (code > 0) text += code > MAX_CODE_POINT ? '\ufffd' : String.fromCodePoint(code);
    }
    return text;
  };
  return {
    slice: (first, count, step) =>
      Array.from({ length: count }, (_, index) => textAt(offset + (first + index * step) * stride)),
  };
}

/** The same values for an array that is stored with its first axis running fastest. */
function fromFortran({ slice, ...about }: Slicer, shape: number[]): Slicer {
  const [rows, columns] = shape;
  let stored: Float64Array | string[] | undefined;
  const placeOf = (index: number): number => {
    let place = 0;
    for (let axis = shape.length - 1; axis >= 0; index = Math.floor(index / shape[axis--]))
      place = place * shape[axis] + (index % shape[axis]);
    return place;
  };
  // Along the last axis, places lie evenly apart.
  const [run, gap] = [shape.at(-1)!, sizeOf(shape.slice(0, -1))];
  return {
    ...about,
    slice(first, count, step) {
      if (shape.length === 2 && step === columns) return slice(first * rows, count, 1);
      const all = (stored ??= slice(0, sizeOf(shape), 1));
      const values = Array.isArray(all) ? new Array<string>(count) : allocate(count);
      for (let index = 0; index < count;)
        for (let place = placeOf(index), end = Math.min(count, index + run); index < end; place += gap)
          values[index++] = all[place];
      return values;
    },
  };
}

/** The columns of the array whose values are `bytes`. With `isWhole`, a matrix is one column with a list in each row. */
export function npyFields(header: NpyHeader, bytes: Buffer, name: string | undefined, isWhole: boolean): Field[] {
  const { parts, shape, isFortran, offset } = header;
  const stride = parts.reduce((total, part) => total + bytesOf(typeOf(part)) * sizeOf(part.shape), 0);
  if (!(sizeOf(shape) * stride > 0)) throw new Error('the file holds no data.');
  requireBytes(offset + bytes.length, offset + sizeOf(shape) * stride, `its ${shape.join(' × ')} values`);
  requireColumns(parts.reduce((total, part) => total + sizeOf(part.shape), 0));
  let end = 0;
  return parts.flatMap((part) => {
    const [type, count] = [typeOf(part), sizeOf(part.shape)];
    const isText = /^.[SU]/.test(type);
    if (isText && sizeOf(shape) > MAX_TEXTS)
      throw new Error(`it has ${sizeOf(shape)} texts, and the limit is ${MAX_TEXTS / 1e6} million.`);
    // A field that is an array gives a column for each entry.
    return Array.from({ length: count }, (_, entry) => {
      const at = (end += bytesOf(type)) - bytesOf(type);
      if (type[1] === 'V') return [];
      const stored = (isNumericType(type) ? slicerOf : isText ? textSlicer : timeSlicer)(bytes, type, at, stride);
      const slicer = isFortran ? fromFortran(stored, shape) : stored;
      if (part.name) return [wholeField(count > 1 ? `${part.name} ${entry + 1}` : part.name, shape, slicer)];
      return isWhole ? [wholeField(name, shape, slicer)] : arrayFields(name, shape, slicer);
    }).flat();
  });
}

export const npy: Format = {
  matches: (start) => start.startsWith('\x93NUMPY'),

  open({ descriptor, size }, { keepsMatrix }) {
    requireWithin(LIMITS.whole, size);
    const header = readNpyHeader((length) => readBytes(descriptor, 0, length), size);
    const { parts, shape, offset } = header;
    const bytes = readShared(descriptor, offset, size - offset);
    const isWhole = Boolean(keepsMatrix) && shape[0] > 1 && parts.every((part) => isNumericType(typeOf(part)));
    return tableOfFields(npyFields(header, bytes, undefined, isWhole));
  },
};
