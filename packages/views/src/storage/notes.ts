// A saved value is ordinary JSON. What JSON cannot say about it stands apart, in notes that mirror its structure.
import type { Label } from '@bochner/numerics';

export const FORMAT_VERSION = 1;
export const MAX_DEPTH = 200;

export interface Note {
  /** A typed array, 'NDArray', 'Examples', one of `CLASSES`, 'Number' for one that is not finite, or 'Same'. */
  type?: string;
  shape?: readonly number[];
  labels?: readonly Label[];
  /** For 'Same': the keys that lead to where the value was first written. */
  path?: readonly string[];
  /** The notes of those fields or items that need one. */
  of?: Record<string, Note>;
}

export interface Stored {
  /** `wrapped` says that the value is under the key 'value', since it is no record. */
  $bochner: { version: number; wrapped?: boolean; notes?: Note };
  [field: string]: unknown;
}

export const TYPED_ARRAYS = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};

export function placeOf(path: readonly string[]): string {
  return path.length > 0 ? path.join('.') : 'the value';
}
