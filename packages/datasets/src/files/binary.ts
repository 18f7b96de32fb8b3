// Numbers of any binary type as float64, and arrays of them as columns.
import { allocate, requireMemory, sizeOf } from '@bochner/numerics';
import type { Field } from './memory-table.js';
import { requireColumns } from './table.js';

/** Where values lie. `type` is as in NumPy, such as '<i2' or '>f8'. `stride` is in bytes, and defaults to a value's size. */
export interface Packed {
  type: string;
  offset: number;
  count: number;
  stride?: number;
}

type Getter = (view: DataView, at: number, isLittle: boolean) => number;

function halfFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1 + fraction) * 2 ** (exponent - 15)
        : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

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
  u8: (view, at, isLittle) => Number(view.getBigUint64(at, isLittle)),
  i8: (view, at, isLittle) => Number(view.getBigInt64(at, isLittle)),
  f2: (view, at, isLittle) => halfFloat(view.getUint16(at, isLittle)),
  f4: (view, at, isLittle) => view.getFloat32(at, isLittle),
  f8: (view, at, isLittle) => view.getFloat64(at, isLittle),
};

const TYPED_ARRAYS = { u1: Uint8Array, i2: Int16Array, i4: Int32Array, f4: Float32Array, f8: Float64Array };

export function isNumericType(type: string): boolean {
  return Object.hasOwn(GETTERS, type.slice(1));
}

export function room(count: number): Float64Array {
  requireMemory(`reading ${count} values`, count, 'Split the file into parts.');
  return allocate(count);
}

export function unpack(bytes: Uint8Array, { type, offset, count, stride }: Packed, into = room(count)): Float64Array {
  const [code, size, isLittle] = [type.slice(1), Number(type.slice(2)), type[0] !== '>'];
  const [step, start] = [stride ?? size, bytes.byteOffset + offset];
  const Typed = TYPED_ARRAYS[code as keyof typeof TYPED_ARRAYS];
  if (Typed && (isLittle || size === 1) && step === size && start % size === 0) {
    into.set(new Typed(bytes.buffer as ArrayBuffer, start, count));
    return into;
  }
  const [view, get] = [new DataView(bytes.buffer, start, bytes.length - offset), GETTERS[code]];
  for (let index = 0; index < count; index++) into[index] = get(view, index * step, isLittle);
  return into;
}

/** Gives `count` values of an array in row-major order, from `first` on and `step` apart. */
export type Slicer = (first: number, count: number, step: number) => Float64Array | string[];

/** An array with one example a row, as one column. */
export function wholeField(name: string | undefined, [rows, ...rest]: readonly number[], slice: Slicer): Field {
  const size = sizeOf(rest);
  return {
    name,
    shape: size > 1 ? rest : undefined,
    values: (most = rows) => slice(0, Math.min(most, rows) * size, 1),
  };
}

/** The columns of a matrix. A single row counts as a column, and an array of more axes stays whole. */
export function arrayFields(name: string | undefined, shape: readonly number[], slice: Slicer): Field[] {
  const [rows, columns] = shape;
  if (shape.filter((length) => length !== 1).length < 2) return [wholeField(name, [sizeOf(shape)], slice)];
  if (shape.length > 2) return [wholeField(name, shape, slice)];
  requireColumns(columns);
  return Array.from({ length: columns }, (_, column) => ({
    values: (most = rows) => slice(column, Math.min(most, rows), columns),
  }));
}

export function slicerOf(bytes: Uint8Array, type: string, offset: number, size = Number(type.slice(2))): Slicer {
  return (first, count, step) => unpack(bytes, { type, offset: offset + first * size, count, stride: step * size });
}
