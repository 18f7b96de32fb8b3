// Arrays as text, exactly. Jupyter would save each number of a JSON list on a line of its own.
import { npyBytes } from '@bochner/numerics';
import { toBase64 } from '../values.js';

export interface Packed {
  shape: readonly number[];
  /** Little-endian float64 in base64: every entry, or with `codes` every distinct one. */
  values: string;
  /** For an array of at most 256 distinct values, such as pixels: a byte for each entry, in base64. */
  codes?: string;
}

export function fromBase64(text: string): Uint8Array {
  const letters = atob(text);
  return new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
}

export function pack(data: Float64Array, shape: readonly number[]): Packed {
  const distinct = new Set(data);
  if (distinct.size > 256 || 2 * distinct.size > data.length)
    return { shape: [...shape], values: toBase64(npyBytes(data)) };
  const codes = new Map(Array.from(distinct, (value, code) => [value, code]));
  return {
    shape: [...shape],
    values: toBase64(npyBytes(Float64Array.from(distinct))),
    codes: toBase64(Uint8Array.from(data, (value) => codes.get(value)!)),
  };
}

const unpacked = new WeakMap<Packed, Float64Array>();

export function unpack(packed: Packed): Float64Array {
  if (!unpacked.has(packed)) {
    const values = new Float64Array(fromBase64(packed.values).buffer);
    unpacked.set(packed, packed.codes ? Float64Array.from(fromBase64(packed.codes), (code) => values[code]) : values);
  }
  return unpacked.get(packed)!;
}
