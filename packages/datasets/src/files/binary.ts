// Numbers of any binary type as float64, and arrays of them as columns.
import { allocate, block, copyInto, type Filling, fillRows, rowsOfTile, sizeOf, type Task } from '@bochner/numerics';
import type { Field } from './memory-table.js';
import { widenInto } from './simd-values.js';
import { requireBytes } from './source.js';
import { requireColumns } from './table.js';

/** Where values lie. `type` is as in NumPy, such as '<i2' or '>f8'. `stride` is in bytes, and defaults to a value's size. */
export interface Packed {
  type: string;
  offset: number;
  count: number;
  stride?: number;
  /** Each value becomes `shift` + `gain` × the stored one. */
  gain?: number;
  shift?: number;
  /** There are so many runs of `count` values each, which start `gap` bytes apart. Default: one. */
  runs?: number;
  gap?: number;
}

type Getter = (view: DataView, at: number, isLittle: boolean) => number;

function halfFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const special = fraction ? NaN : Infinity;
  const size = exponent === 31 ? special : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

/** The nearest double, without the cost of a BigInt. */
const long = (view: DataView, at: number, isLittle: boolean, high: number): number =>
  2 ** 32 * high + view.getUint32(isLittle ? at : at + 4, isLittle);

const GETTERS: Record<string, Getter> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, isLittle) => view.getUint16(at, isLittle),
  i2: (view, at, isLittle) => view.getInt16(at, isLittle),
  i3: (view, at, isLittle) =>
    65536 * view.getInt8(isLittle ? at + 2 : at) + view.getUint16(isLittle ? at : at + 1, isLittle),
  u4: (view, at, isLittle) => view.getUint32(at, isLittle),
  i4: (view, at, isLittle) => view.getInt32(at, isLittle),
  u8: (view, at, isLittle) => long(view, at, isLittle, view.getUint32(isLittle ? at + 4 : at, isLittle)),
  i8: (view, at, isLittle) => long(view, at, isLittle, view.getInt32(isLittle ? at + 4 : at, isLittle)),
  f2: (view, at, isLittle) => halfFloat(view.getUint16(at, isLittle)),
  f4: (view, at, isLittle) => view.getFloat32(at, isLittle),
  f8: (view, at, isLittle) => view.getFloat64(at, isLittle),
};

export function isNumericType(type: string): boolean {
  return Object.hasOwn(GETTERS, type.slice(1));
}

export function viewOf(bytes: ArrayBufferView): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Writes the values to `into`, from its index `to` on. */
export function unpackInto(into: Float64Array, to: number, bytes: Uint8Array, packed: Packed): void {
  // −0 is the one shift that changes no number.
  const { type, offset, count, stride = Number(type[2]), gain = 1, shift = -0, runs = 1, gap = 0 } = packed;
  const whole = { type, offset, count, stride, gain, shift, runs, gap };
  if (widenInto(into, to, bytes, whole)) return;
  for (let run = 0; run < runs; run++) unpackRun(into, to + run * count, bytes, offset + run * gap, whole);
}

function unpackRun(into: Float64Array, to: number, bytes: Uint8Array, offset: number, packed: Required<Packed>): void {
  const { type, count, stride, gain, shift } = packed;
  if (type === '<f8' && stride === 8 && gain === 1 && Object.is(shift, -0)) {
    requireBytes(bytes.length, offset + 8 * count, 'its values');
    const target = new Uint8Array(into.buffer, into.byteOffset + 8 * to, 8 * count);
    return void copyInto(target, bytes.subarray(offset, offset + 8 * count));
  }
  const [view, end] = [viewOf(bytes), to + count];
  // A call through `get` costs several times the rest, so the commonest types have loops of their own.
  if (type === '<f8')
    for (let at = offset; to < end; at += stride) into[to++] = shift + gain * view.getFloat64(at, true);
  else if (type === '<f4')
    for (let at = offset; to < end; at += stride) into[to++] = shift + gain * view.getFloat32(at, true);
  else if (type === '<i8')
    for (let at = offset; to < end; at += stride)
      into[to++] = shift + gain * long(view, at, true, view.getInt32(at + 4, true));
  else {
    const [get, isLittle] = [GETTERS[type.slice(1)], type[0] !== '>'];
    for (let at = offset; to < end; at += stride) into[to++] = shift + gain * get(view, at, isLittle);
  }
}

export const unpackTile: Task<Filling & { bytes: Uint8Array; packed: Packed }> = {
  module: import.meta.url,
  name: 'unpackTile',
  run(input, tile) {
    const [{ into, bytes, packed }, [first, end]] = [input, rowsOfTile(input, tile)];
    const { type, offset, stride = Number(type[2]) } = packed;
    unpackInto(into.data, first, bytes, { ...packed, offset: offset + first * stride, count: end - first });
  },
};

/** Doubles that fill the memory of `bytes` are not copied. */
export function unpack(bytes: Uint8Array, packed: Packed): Float64Array {
  const { type, offset, count, stride = 8, gain } = packed;
  const fillsMemory = bytes.byteOffset + offset === 0 && 8 * count === bytes.buffer.byteLength;
  if (type === '<f8' && stride === 8 && gain === undefined && fillsMemory) return new Float64Array(bytes.buffer);
  const values = allocate(count);
  fillRows(unpackTile, { bytes, packed }, block(count, 1, values), [bytes]);
  return values;
}

/** An array of values of one type. */
export interface Slicer extends Pick<Field, 'type' | 'unit' | 'isRaw'> {
  /** Gives `count` values in row-major order, from `first` on and `step` apart. */
  slice(first: number, count: number, step: number): Float64Array | string[];
}

/** An array with one example a row, as one column. */
export function wholeField(
  name: string | undefined,
  [rows, ...rest]: readonly number[],
  { slice, ...about }: Slicer,
): Field {
  const size = sizeOf(rest);
  return {
    ...about,
    name,
    shape: size > 1 ? rest : undefined,
    values: (most = rows) => slice(0, Math.min(most, rows) * size, 1),
  };
}

/** The columns of a matrix. A single row counts as a column, and an array of more axes stays whole. */
export function arrayFields(name: string | undefined, shape: readonly number[], slicer: Slicer): Field[] {
  const [rows, columns] = shape;
  if (shape.filter((length) => length !== 1).length < 2) return [wholeField(name, [sizeOf(shape)], slicer)];
  if (shape.length > 2) return [wholeField(name, shape, slicer)];
  requireColumns(columns);
  const { slice, ...about } = slicer;
  return Array.from({ length: columns }, (_, column) => ({
    ...about,
    values: (most = rows) => slice(column, Math.min(most, rows), columns),
  }));
}

/** Of numbers that lie `size` bytes apart. */
export function slicerOf(bytes: Uint8Array, type: string, offset: number, size = Number(type[2])): Slicer {
  return {
    type: 'number',
    slice: (first, count, step) => unpack(bytes, { type, offset: offset + first * size, count, stride: step * size }),
  };
}
