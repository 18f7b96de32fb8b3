// NumPy's .npy format, version 1.0, for float64 arrays. A file is the header and then the rows, so it can be written in parts.
const MAGIC = '\x93NUMPY\x01\x00';
const ALIGNMENT = 64;

/** All that precedes the values of an array of this shape. */
export function npyHeader(shape: readonly number[]): Uint8Array {
  const fields = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  const prefix = MAGIC.length + 2;
  const length = ALIGNMENT * Math.ceil((prefix + fields.length + 1) / ALIGNMENT) - prefix;
  const header = `${MAGIC}${String.fromCharCode(length & 255, length >> 8)}${fields.padEnd(length - 1)}\n`;
  return Uint8Array.from(header, (character) => character.charCodeAt(0));
}

/** A view of `values` as the bytes that stand for them after the header. */
export function npyBytes({ buffer, byteOffset, byteLength }: Float64Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
